// The package's public types. Metres, seconds and kilograms; y is up.
import type { Scene as SceneFile } from "./scene.js";

/** As in a scene file, but `version` may be left out, and any `mesh` may be a Three.js mesh. */
export type Scene = Omit<SceneFile, "version"> & { version?: 1 };

/** What can be added to a running scene. */
export type Parts = Partial<Pick<Scene, "bodies" | "obstacles" | "joins">>;

export type Pin = NonNullable<Scene["bodies"][number]["pins"]>[number];

/** The names of the parts that were added, given or made up. */
export interface Added {
  bodies: string[];
  obstacles: string[];
  joins: string[];
}

export type Vector = [x: number, y: number, z: number];
export type Point = Readonly<Vector> | { x: number; y: number; z: number };
export type Orientation =
  readonly [x: number, y: number, z: number, w: number] | { x: number; y: number; z: number; w: number };

/** In world space. */
export interface Pose {
  position: Point;
  quaternion?: Orientation;
}

/** A turn about the world's origin, and then a translation. */
export interface Move {
  translation?: Point;
  quaternion?: Orientation;
}

/** A body's name, or its place in `Simulation.bodies`. */
export type BodyName = string | number;

/** Every step rewrites the same arrays, which stay valid while other bodies come and go. */
export interface Body {
  readonly name: string;
  /** x, y and z of each vertex in world space, in the input's order. */
  readonly positions: Float32Array;
  readonly velocities: Float32Array;
  /** Three of its own vertices for each. Of vertices that are welded, only the first appears. */
  readonly triangles: readonly number[];
  /** Two for each link of a cable, or each spring. */
  readonly segments: readonly number[];
  /** Its range among the vertices of all bodies. */
  readonly firstVertex: number;
  readonly vertexCount: number;
  /** Of a rigid body: where the scene's `position` and `rotation` for it have got to. */
  readonly pose: { readonly position: Readonly<Vector>; readonly quaternion: readonly [...Vector, w: number] } | null;
}

/** In newtons, by name: what the bodies put on each, over the last frame. */
export interface Forces {
  pins: Record<string, Vector>;
  obstacles: Record<string, Vector>;
}

export interface Contact {
  body: string;
  /** The name of a body, which may be the same one, or of an obstacle. */
  other: string;
  position: Vector;
  /** From the other towards the body. */
  normal: Vector;
}

export interface FileOptions {
  /** The mesh files that the scene names, by their paths in it. */
  files?: Record<string, Uint8Array | ArrayBuffer | string>;
}

export interface LoadOptions extends FileOptions {
  /** The most threads that it may use, in a page that is cross-origin isolated. By default up to four, by the cores. */
  threads?: number;
}
