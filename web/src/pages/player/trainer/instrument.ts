import { MathUtils, type Object3D, Raycaster, Vector3 } from "three";
import type { Point } from "../../../engine/protocol.ts";
import type { Steer } from "../../../engine/steering.ts";
import type { Stage } from "../../../view/stage.ts";

/** m/s, of a surgeon's unhurried hand. */
const SPEED = 0.35;
/** How far a tip stays within its port, in metres. */
const MIN_DEPTH = 0.04;
/** The room that a tip leaves before the cavity's wall, in metres, so that it cannot crush the intestine against it. */
const CLEARANCE = 0.06;
/** The sine of the shallowest angle at which a shaft may point downwards. */
const MIN_DIP = 0.2;

/** A capsule of the scene that slides through a port and pivots there, as a laparoscopic instrument does. */
export class Instrument {
  readonly number: number;
  readonly port: Vector3;
  /** From its centre to its tip, in metres. */
  readonly reach: number;
  /** Where its tip is wanted. */
  readonly goal: Vector3;
  readonly #name: string;
  readonly #start: Vector3;

  constructor(name: string, port: Point, stage: Stage) {
    this.#name = name;
    this.number = stage.layout.obstacles.findIndex((obstacle) => obstacle.name === name);
    const shape = stage.layout.obstacles[this.number];
    this.reach = "length" in shape ? shape.length / 2 : 0;
    this.port = new Vector3(...port);
    const pose = stage.start.poses.subarray(16 * this.number);
    this.#start = new Vector3().fromArray(pose, 12).addScaledVector(new Vector3().fromArray(pose, 4), -this.reach);
    this.goal = this.#start.clone();
  }

  /** It carries what is drawn of the instrument, in the capsule's own space. */
  posedOn({ obstacles }: Stage): Object3D {
    return obstacles.group.children[this.number];
  }

  tipOn(stage: Stage): Vector3 {
    return this.posedOn(stage).localToWorld(new Vector3(0, -this.reach, 0));
  }

  /** From the port towards the goal. */
  get direction(): Vector3 {
    return this.goal.clone().sub(this.port).normalize();
  }

  /** In degrees from where it started. */
  turnOn(stage: Stage): number {
    return MathUtils.radToDeg(this.tipOn(stage).sub(this.port).angleTo(this.#start.clone().sub(this.port)));
  }

  /** Takes the goal as near to `wanted` as the port, the shaft's length and the `walls` allow. */
  aim(wanted: Vector3, walls: Object3D[], floorHeight: number): void {
    const direction = wanted.clone().sub(this.port);
    const depth = direction.length();
    direction.normalize();
    direction.setY(Math.min(direction.y, -MIN_DIP)).normalize();
    const toFloor = (floorHeight - this.port.y) / direction.y;
    const toWall = new Raycaster(this.port, direction).intersectObjects(walls, false)[0]?.distance ?? toFloor;
    const deepest = Math.min(2 * this.reach - MIN_DEPTH, toWall - CLEARANCE);
    this.goal.copy(this.port).addScaledVector(direction, MathUtils.clamp(depth, MIN_DEPTH, deepest));
  }

  steer(holds?: Steer["holds"]): Steer {
    const mount = { port: this.port.toArray(), reach: this.reach };
    return { name: this.#name, from: this.#start.toArray(), to: this.goal.toArray(), speed: SPEED, mount, holds };
  }
}
