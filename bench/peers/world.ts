// A benchmark scene as the other engines are given it. Only what drape, ribbon, pile and twist use is read.
import { readFileSync } from "node:fs";
import { readSheets, type Sheet, type Triple } from "../obj.ts";

interface Keyframe {
  time: number;
  translation?: Triple;
  rotation?: Triple;
}

interface SceneFile {
  duration: number;
  fps: number;
  gravity?: Triple;
  contact: { thickness: number; friction: number };
  bodies: {
    grid: { size: [number, number] };
    material: { density: number };
    pins?: { box: [Triple, Triple]; keyframes: Keyframe[] }[];
  }[];
  obstacles?: { type: string; radius: number; position: Triple }[];
}

export interface Cloth extends Sheet {
  /** kg */
  vertexMass: number;
  /** Where each pinned vertex is at a time. */
  pins: Map<number, (seconds: number) => Triple>;
}

export interface World {
  frames: number;
  fps: number;
  gravity: Triple;
  thickness: number;
  friction: number;
  hasFloor: boolean;
  balls: { radius: number; position: Triple }[];
  cloths: Cloth[];
}

export interface Peer {
  /** Advances by one substep, which ends at `seconds`. */
  step(seconds: number): void;
  /** Per cloth. */
  positions(): Triple[][];
}

export type Settings = Record<string, number>;

/** `dt` is the substep, in seconds. */
export type MakePeer = (world: World, settings: Settings, dt: number) => Promise<Peer>;

/** The benchmarks' pins turn about the z axis and move along it. */
function follow([x, y, z]: Triple, keyframes: Keyframe[], seconds: number): Triple {
  const found = keyframes.findIndex((keyframe) => keyframe.time >= seconds);
  const next = found < 0 ? keyframes.length - 1 : Math.max(found, 1);
  const [from, to] = [keyframes[next - 1], keyframes[next]];
  const share = (seconds - from.time) / (to.time - from.time);
  const alongZ = (key: "translation" | "rotation"): number =>
    (1 - share) * (from[key]?.[2] ?? 0) + share * (to[key]?.[2] ?? 0);
  const angle = (alongZ("rotation") * Math.PI) / 180;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return [cos * x - sin * y, sin * x + cos * y, z + alongZ("translation")];
}

/** `startPath` is Pleat's first frame, so that every engine has the very same mesh. */
export function readWorld(scenePath: string, startPath: string): World {
  const scene: SceneFile = JSON.parse(readFileSync(scenePath, "utf8"));
  const cloths = readSheets(startPath).map((sheet, k): Cloth => {
    const { grid, material, pins = [] } = scene.bodies[k];
    const paths: Cloth["pins"] = new Map();
    for (const [i, point] of sheet.points.entries()) {
      const pin = pins.find(({ box }) => point.every((x, axis) => x >= box[0][axis] && x <= box[1][axis]));
      if (pin) paths.set(i, (seconds) => follow(point, pin.keyframes, seconds));
    }
    return {
      ...sheet,
      pins: paths,
      vertexMass: (material.density * grid.size[0] * grid.size[1]) / sheet.points.length,
    };
  });
  const obstacles = scene.obstacles ?? [];
  return {
    ...scene.contact,
    frames: Math.round(scene.duration * scene.fps),
    fps: scene.fps,
    gravity: scene.gravity ?? [0, -9.81, 0],
    hasFloor: obstacles.some(({ type }) => type === "plane"),
    balls: obstacles.filter(({ type }) => type === "sphere"),
    cloths,
  };
}

export function inTriples(numbers: ArrayLike<number>): Triple[] {
  return Array.from({ length: numbers.length / 3 }, (_, i) => [numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]]);
}
