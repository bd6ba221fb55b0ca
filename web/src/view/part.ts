import { type Object3D, type Raycaster, Vector3 } from "three";
import type { Picture } from "../engine/picture.ts";
import type { Body } from "../engine/protocol.ts";
import type { Colours } from "./palette.ts";

export type ColouredBody = Body & { colours: Colours };

export interface Hit {
  /** Along the ray, in metres. */
  distance: number;
  vertex: number;
}

/** Draws one or more bodies of a kind. `positions` holds xyz for every vertex of the scene. */
export interface Part {
  readonly object: Object3D;
  update(picture: Picture): void;
  /** Thin things also count if the ray misses them by an angle under `spread`. */
  pick(raycaster: Raycaster, positions: Float32Array, spread: number): Hit | null;
}

export function pointAt(positions: Float32Array, vertex: number, target = new Vector3()): Vector3 {
  return target.fromArray(positions, 3 * vertex);
}

/** The vertex for which `score` is highest. */
export function bestVertex(vertices: number[], positions: Float32Array, score: (point: Vector3) => number): number {
  const point = new Vector3();
  let [best, highest] = [vertices[0], -Infinity];
  for (const vertex of vertices) {
    const value = score(pointAt(positions, vertex, point));
    if (value > highest) [best, highest] = [vertex, value];
  }
  return best;
}

/** Where the ray first meets `object`, with the nearest of `vertices`: by default, the corners of that face. */
export function pickSurface(
  raycaster: Raycaster,
  object: Object3D,
  positions: Float32Array,
  vertices?: number[],
): Hit | null {
  const [hit] = raycaster.intersectObject(object, false);
  if (!hit?.face) return null;
  const among = vertices ?? [hit.face.a, hit.face.b, hit.face.c];
  return { distance: hit.distance, vertex: bestVertex(among, positions, (point) => -point.distanceTo(hit.point)) };
}
