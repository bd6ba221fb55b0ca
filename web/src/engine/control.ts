// What changes a running scene, and what is read from it. The other side is `wasm/control.cpp`.

import type { Point } from "./protocol.ts";

/** A name, or the number of a body. */
export type BodyRef = string | number;

export type Quaternion = [x: number, y: number, z: number, w: number];

/** Written as in a scene file. Times in them count from the call. */
export interface Parts {
  bodies?: object[];
  obstacles?: object[];
  joins?: object[];
}

/** The names of the parts that were added, whether given or made up. */
export interface Added {
  bodies: string[];
  obstacles: string[];
  joins: string[];
}

/** A turn about the world's origin, and then a shift. */
export interface Move {
  translation?: Point;
  quaternion?: Quaternion;
}

/** Where a body rests on a body, perhaps itself, or on an obstacle. */
export interface Contact {
  body: number;
  /** The number of a body, or of an obstacle. */
  other: number;
  otherIsObstacle: boolean;
  position: Point;
  /** From `other` to `body`. */
  normal: Point;
}
