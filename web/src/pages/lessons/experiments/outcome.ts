// What an experiment takes and gives. It runs in a worker, and every result comes from the core.

import type { Engine } from "../../../engine/engine.ts";
import type { Layout } from "../../../engine/protocol.ts";
import type { Chart, XY } from "../../../lib/chart.ts";

/** A lesson's `given`, with its knobs as they stand. */
export type Settings = Record<string, number | string | boolean>;

export type Tone = "blue" | "red" | "green" | "ink" | "faint";

/** Something to draw. `segments` and `arrows` take their points two by two, and the user can drag a `handle`. */
export interface Mark {
  kind: "line" | "thin" | "dashed" | "segments" | "arrows" | "area" | "dots" | "rings" | "text" | "handle";
  points: XY[];
  tone: Tone;
  text?: string;
  /** Of an area, from 0 to 1. */
  shade?: number;
  /** Of dots and rings, in the picture's units; by default a few pixels. */
  radius?: number;
}

export interface Scene2D {
  caption: string;
  marks: Mark[];
  /** Where this is on the chart's x axis. */
  at?: number;
}

/** One run of a scene, for the 3D view. */
export interface Film {
  name: string;
  layout: Layout;
  /** Each is a picture's data. */
  frames: Float32Array[];
}

export interface Findings {
  /** For the lesson's `{{placeholders}}` and its tests. */
  values: Record<string, number | string>;
  /** Left, bottom, right and top of the picture. */
  view: [number, number, number, number];
  /** Drawn beneath every frame. */
  still: Mark[];
  /** The first is seen before the prediction, so it must not give the answer away. */
  frames: Scene2D[];
  /** Shown in place of the marks, at the time that is a frame's `at`. */
  films?: Film[];
  chart: Chart;
}

export interface Outcome extends Findings {
  /** The time that it took, per frame of the picture. */
  ms: number;
  /** At the end of the first scene that it opened. */
  crossings: number;
}

/** Loads a scene, which has no gravity, no response and one step a frame unless it says otherwise. */
export type Open = (scene: { solver?: object; [field: string]: unknown }) => Engine;
