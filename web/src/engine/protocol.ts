// The data that passes between the page and the core. Metres and seconds; y is up.

export type Point = [x: number, y: number, z: number];

export interface NamedBytes {
  name: string;
  bytes: Uint8Array;
  /** So a link need not hold it. */
  isFromSite?: boolean;
}

/** As in `pleat run --set`. */
export type Assignment = [path: string, value: unknown];

/** Checked before a file is read into memory. */
export const MAX_FILE_MEGABYTES = 64;

/**
 * A scene with the meshes that it names, or a lone mesh to let fall. `solver` replaces the scene's own. `notice` says which
 * of the files that were chosen with it have no part in it. `looks` are the pictures and MTL files among them.
 */
export type Source = { file: NamedBytes; solver?: Partial<Solver>; assignments?: Assignment[]; notice?: string } & (
  | { kind: "scene"; meshes: NamedBytes[] }
  | { kind: "mesh"; meshes?: NamedBytes[]; drop?: Drop; looks?: NamedBytes[] }
);

/** What the user has chosen for a lone mesh. See `wasm/drop_scene.hpp`. */
export interface Drop {
  use?: "cloth" | "soft" | "rigid" | "obstacle" | "figure";
  fit?: boolean;
  upright?: boolean;
  pins?: number[];
  /** Of a figure. */
  clip?: number;
  garment?: "skirt" | "cape" | "both";
}

export type ExportFormat = "obj" | "pc2" | "glb";

/** In the obstacle's own space; each frame says where that is. */
export type Shape =
  | { type: "plane"; normal: Point }
  | { type: "sphere"; radius: number }
  | { type: "box"; size: Point }
  | { type: "cylinder" | "capsule"; radius: number; length: number }
  /** With `deforms`, the positions are those of the start, and each frame has its own. */
  | { type: "mesh"; positions: number[]; triangles: number[]; deforms?: true };

export interface Body {
  name: string;
  /** A ball is a rigid body that is a true sphere. */
  kind: "cloth" | "cable" | "springs" | "soft" | "rigid" | "ball";
  /** 0xRRGGBB, if the scene gives one. */
  color: number | null;
  /** Of a ball; otherwise of the particles. */
  radius: number;
  firstVertex: number;
  vertexCount: number;
  /** Those in use. Of vertices that are welded, only the first appears here and below. */
  vertices: number[];
  triangles: number[];
  /** Two ends for each. A cable's are in order. */
  lines: number[];
}

export type Role = "response" | "integrator" | "broadPhase" | "narrowPhase" | "untangle";
/** The functions that code may define in the lab. */
export type FunctionName = "force" | "springForce" | "advance" | "findPairs" | "vertexFace" | "edgeEdge" | "correct";
export type OptionValue = boolean | number | string;

/** A scene's `solver`. */
export interface Solver extends Partial<Record<Exclude<Role, "response">, string>> {
  response: string[];
  substeps?: number;
  /** JavaScript whose functions take the place of some of those methods. Only the lab's panes have it. */
  code?: string;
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

export const LAYER_NAMES = [
  "cells",
  "boxes",
  "pairs",
  "contacts",
  "contours",
  "zones",
  "clusters",
  "active",
  "forces",
  "strain",
  "wireframe",
] as const;
export type LayerName = (typeof LAYER_NAMES)[number];
export const ITEM_LENGTH = 7;

export interface Layer {
  /** For each, a box's corners, a segment's ends, or a point and a unit vector; and then a size. */
  items: Float32Array;
  /** How many there are, which may be more than are given. */
  total: number;
}

/** What the methods see at one moment. */
export type Inspection = Partial<Record<LayerName, Layer>>;

/** What stays the same from frame to frame. Vertices are counted through all bodies. */
export interface Layout {
  name: string;
  description: string;
  fps: number;
  vertexCount: number;
  bodies: Body[];
  pins: { name: string; body: number; vertices: number[]; until: number | null }[];
  obstacles: (Shape & { name: string })[];
  /** Their names. */
  joins: string[];
  solver: Solver;
  /** The ids of the methods that run, defaults included. */
  running: string[];
  /** Those that the solver's `code` defines. */
  ownFunctions?: FunctionName[];
  /** Of a lone mesh. */
  dropped?: { use: Drop["use"]; seemsZUp: boolean };
}

export type Command =
  | { type: "grab"; vertex: number; target: Point }
  | { type: "release" }
  | { type: "pose"; name: string; position: Point; quaternion: number[] }
  | { type: "wind"; velocity: Point; gust: number }
  | { type: "friction"; friction: number };

export interface StepReport {
  contacts: number;
  substeps: number;
  unresolved: boolean;
  divergence: string;
  /** Milliseconds by stage. */
  stages: Record<string, number>;
  /** Operations since the run began. */
  counts: Record<string, number>;
  /** In a recorded step, the last that any stage reported. */
  residual: number | null;
}

export interface Measures {
  /** Kinetic, elastic and gravitational. */
  energy: number;
  momentum: Point;
  /** Of the positions' bits, as `pleat run` prints it. */
  hash: string;
}

/** The end of a stage, or of one of its iterations, within a step. See `core/src/base/trace.hpp`. */
export interface TraceEvent {
  stage: string;
  /** From 1; 0 for a stage's result. */
  iteration: number;
  residual: number | null;
  numbers: [name: string, value: number][];
}

export interface TracedContact {
  vertices: number[];
  weights: number[];
  normal: Point;
  strength: number;
}

export interface WholeEvent extends TraceEvent {
  positions: Point[];
  contacts: TracedContact[];
  active: TracedContact[];
  forces: [vertex: number, force: Point][];
  zones: number[][];
  clusters: number[][];
}

export interface Status {
  /** Recent mean time to step one frame. */
  ms: number;
  contacts: number;
  crossings: number;
  warnings: string[];
  /** Why the run cannot go on; empty if it can. */
  divergence: string;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const TRY_AGAIN = "Check the connection, and try again.";

/** The error for a part of the site that did not arrive, or not whole. `failure` says which. */
export function downloadError(failure: string, cause?: unknown): Error {
  return new Error(`${failure}. ${TRY_AGAIN}`, { cause });
}

/** Only an error's message crosses from a worker, so this goes by its words. */
export function isWorthRetrying(message: string | null): boolean {
  return message?.endsWith(TRY_AGAIN) ?? false;
}

/** A browser gives no reason when a worker's script fails to arrive, and a syntax error when it is cut short. */
export function workerStartError({ message }: ErrorEvent): Error {
  return message && !message.includes("SyntaxError")
    ? new Error(message)
    : downloadError("The simulation could not be started, because its worker did not download");
}
