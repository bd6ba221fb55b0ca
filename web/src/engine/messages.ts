// What the front page and the worker that plays its scene say to each other.
import type { Edit } from "./edits.ts";
import type { Command, Layout, Status } from "./protocol.ts";
import type { Steer } from "./steering.ts";

/** A worker's name says what it is for. One that rewinds, by copying its module's memory, cannot have threads. */
export type WorkerName = "services" | "playback" | "threaded playback";

export type Control =
  | { type: "advance"; frames: number }
  | { type: "pause" }
  | { type: "step" }
  | { type: "command"; command: Command }
  | { type: "steer"; steer: Steer };

/** In order, as far as the first that is refused. */
export interface Request {
  /** Goes back to the scene as it was loaded, before the edits. */
  reset?: boolean;
  edits: Edit[];
}

export interface Reply {
  /** The JSON of what has been built. */
  scene: string;
  refusal: string | null;
}

/** All that is needed to draw a run, until a body, a pin or an obstacle comes or goes. */
export interface Arrangement {
  layout: Layout;
  /** A picture with each body as it first appeared, and one of the present. */
  start: Float32Array;
  now: Float32Array;
  shared: SharedArrayBuffer | null;
}

export interface Started extends Arrangement {
  status: Status;
  threads: number;
  /** The JSON of the scene as it was loaded. */
  scene: string;
}

/** What the worker says unasked. */
export type News =
  | ({ type: "rearranged" } & Arrangement)
  | { type: "frame"; data: Float32Array }
  | { type: "crossed"; ends: number[] }
  | { type: "status"; status: Status }
  | { type: "failed"; message: string };

export type Send = (news: News, transfer?: Transferable[]) => void;
