// What the page and the worker say to each other. Metres and seconds; y is up.

export type Point = [x: number, y: number, z: number];

export interface NamedBytes {
  name: string;
  bytes: Uint8Array;
}

/** A scene with the meshes that it names, or a lone mesh to let fall. `solver` replaces the scene's own. */
export type Source = { file: NamedBytes; solver?: Solver } & (
  | { kind: "scene"; meshes: NamedBytes[] }
  | { kind: "mesh" }
);

/** In the obstacle's own space; each frame says where that is. */
export type Shape =
  | { type: "plane"; normal: Point }
  | { type: "sphere"; radius: number }
  | { type: "box"; size: Point }
  | { type: "cylinder" | "capsule"; radius: number; length: number }
  | { type: "mesh"; positions: number[]; triangles: number[] };

export interface Body {
  /** A ball is a rigid body that is a true sphere. */
  kind: "cloth" | "cable" | "springs" | "soft" | "rigid" | "ball";
  /** 0xRRGGBB, if the scene gives one. */
  color: number | null;
  /** Of a ball; otherwise of the particles. */
  radius: number;
  /** Those in use. Of vertices that are welded, only the first appears here and below. */
  vertices: number[];
  triangles: number[];
  /** Two ends for each. A cable's are in order. */
  lines: number[];
}

export type Role = "response" | "integrator" | "broadPhase" | "narrowPhase";
export type OptionValue = boolean | number | string;

/** A scene's `solver`. */
export interface Solver extends Partial<Record<Exclude<Role, "response">, string>> {
  response: string[];
  substeps?: number;
  options: Record<string, Record<string, OptionValue | undefined> | undefined>;
}

export type Parameter = { name: string; help: string } & (
  | { type: "boolean"; default: boolean }
  | { type: "choice"; default: string; choices: string[] }
  | { type: "integer" | "number"; default: number; min: number; max: number; unit: string }
);

/** One entry of `pleat list --json`. */
export interface Method {
  id: string;
  role: Role;
  source: string;
  summary: string;
  parameters: Parameter[];
}

export type LayerName = "cells" | "boxes" | "pairs" | "contacts" | "contours";

export interface Layer {
  /** Six numbers for each: a box's corners, a segment's ends, or a contact's point and normal. */
  items: Float32Array;
  /** How many there are, which may be more than are given. */
  total: number;
}

/** What collision detection sees in one frame. */
export type Inspection = Partial<Record<LayerName, Layer>>;

/** What stays the same while a scene runs. Vertices are counted through all bodies. */
export interface Layout {
  name: string;
  description: string;
  fps: number;
  vertexCount: number;
  bodies: Body[];
  pins: { vertices: number[]; until: number | null }[];
  obstacles: Shape[];
  solver: Solver;
  /** The ids of the methods that run, defaults included. */
  running: string[];
}

export type Command = { type: "grab"; vertex: number; target: Point } | { type: "release" };

export interface Status {
  /** Recent mean time to step one frame. */
  ms: number;
  contacts: number;
  substeps: number;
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
  | { type: "inspect"; layers: LayerName[] }
  | { type: "command"; command: Command };

export type ToWorker = { type: "load"; source: Source; share: boolean } | Control;

export type FromWorker =
  | {
      type: "loaded";
      layout: Layout;
      catalogue: Method[];
      start: Float32Array;
      status: Status;
      shared: SharedArrayBuffer | null;
    }
  | { type: "frame"; data: Float32Array }
  | { type: "inspection"; inspection: Inspection }
  | { type: "status"; status: Status }
  | { type: "failed"; message: string };

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
