// What the page and the worker say to each other. Metres and seconds; y is up.

export type Point = [x: number, y: number, z: number];

export interface NamedBytes {
  name: string;
  bytes: Uint8Array;
}

/** A scene with the meshes that it names, or a lone mesh to let fall. */
export type Source = { kind: "scene"; file: NamedBytes; meshes: NamedBytes[] } | { kind: "mesh"; file: NamedBytes };

/** In the obstacle's own space; each frame says where that is. */
export type Shape =
  | { type: "plane"; normal: Point }
  | { type: "sphere"; radius: number }
  | { type: "box"; size: Point }
  | { type: "cylinder" | "capsule"; radius: number; length: number }
  | { type: "mesh"; positions: number[]; triangles: number[] };

/** What stays the same while a scene runs. Vertices are counted through all bodies. */
export interface Layout {
  name: string;
  description: string;
  fps: number;
  vertexCount: number;
  bodies: { triangles: number[] }[];
  pins: { vertices: number[]; until: number | null }[];
  obstacles: Shape[];
}

export type Command = { type: "grab"; vertex: number; target: Point } | { type: "release" };

export interface Status {
  /** Recent mean time to step one frame. */
  ms: number;
  contacts: number;
  crossings: number;
  warnings: string[];
  /** Why the run cannot go on; empty if it can. */
  divergence: string;
}

export type Control =
  | { type: "advance"; frames: number }
  | { type: "pause" }
  | { type: "step" }
  | { type: "reset" }
  | { type: "command"; command: Command };

export type ToWorker = { type: "load"; source: Source; share: boolean } | Control;

export type FromWorker =
  | { type: "loaded"; layout: Layout; start: Float32Array; status: Status; shared: SharedArrayBuffer | null }
  | { type: "frame"; data: Float32Array }
  | { type: "status"; status: Status }
  | { type: "failed"; message: string };

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
