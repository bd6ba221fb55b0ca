// Leads obstacles to where the pointer wants them. A pointer jumps, and several frames may pass between two of its events,
// so an obstacle that followed it exactly would strike the cloth in jerks.
import type { Command, Point } from "./protocol.ts";

/** The time constant with which an obstacle closes on its goal, in seconds. */
const EASING_TIME = 0.07;

export interface Steer {
  /** Of the obstacle. */
  name: string;
  /** Where the point that is steered stands, if this is the first of it. */
  from: Point;
  to: Point;
  /** The most, in m/s. */
  speed: number;
  /**
   * An obstacle that keeps its `quaternion` is steered by its centre. A shaft along y slides through a `port`, and is steered
   * by its tip, which is `reach` metres below its centre.
   */
  mount: { quaternion: number[] } | { port: Point; reach: number };
  /** A vertex that is pulled along, at this offset from the point. */
  holds?: { vertex: number; offset: Point };
}

const plus = (a: Point, b: Point, times = 1): Point => [a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]];

export class Steering {
  readonly #steered = new Map<string, { steer: Steer; at: Point }>();

  aim(steer: Steer): void {
    this.#steered.set(steer.name, { steer, at: this.#steered.get(steer.name)?.at ?? steer.from });
  }

  clear(): void {
    this.#steered.clear();
  }

  /** The commands for a step of this length. */
  advance(seconds: number): Command[] {
    return [...this.#steered.values()].flatMap((steered): Command[] => {
      const { name, to, speed, mount, holds } = steered.steer;
      const way = plus(to, steered.at, -1);
      const distance = Math.hypot(...way);
      // An obstacle that has arrived gets no more keyframes, and so counts as still.
      const moves = distance > 1e-3 * speed * seconds;
      if (moves)
        steered.at = plus(
          steered.at,
          way,
          Math.min(1 - Math.exp(-seconds / EASING_TIME), (speed * seconds) / distance),
        );
      return [
        ...(moves ? [{ type: "pose" as const, name, ...poseOf(mount, steered.at) }] : []),
        ...(holds ? [{ type: "grab" as const, vertex: holds.vertex, target: plus(steered.at, holds.offset) }] : []),
      ];
    });
  }
}

function poseOf(mount: Steer["mount"], point: Point): { position: Point; quaternion: number[] } {
  if ("quaternion" in mount) return { position: point, quaternion: mount.quaternion };
  const shaft = plus(mount.port, point, -1);
  const length = Math.hypot(...shaft);
  // The shortest turn from y to the shaft s is (y × s, |s| + y · s); the core makes it a unit.
  return {
    position: plus(point, shaft, mount.reach / length),
    quaternion: [shaft[2], 0, -shaft[0], length + shaft[1]],
  };
}
