// What a lesson that names a scene asks of `scene.ts`. docs/lesson-files.md describes it as a lecturer writes it.
import type { Assignment } from "../../../engine/protocol.ts";

/** The name of the experiment, and of the setting that holds its recipe as JSON. */
export const SCENE = "scene";

export const QUANTITIES = [
  "energy",
  "momentum",
  "crossings",
  "contacts",
  "residual",
  "milliseconds",
  "count",
  "stretch",
  "x",
  "y",
  "z",
  "vx",
  "vy",
  "vz",
  "speed",
] as const;

export interface Measure {
  of: (typeof QUANTITIES)[number];
  label: string;
  /** Whose position or velocity it is; by default the mean of all. A negative number counts from the last. */
  particle?: number;
  /** Which of the solver's counts it is. */
  name?: string;
  /** Measured from its value at the start. */
  change: boolean;
  times: number;
  log: boolean;
}

export interface Recipe {
  /** The scene, if the lesson's file holds it. */
  text?: string;
  seconds: number;
  set: Assignment[];
  /** By knob: the paths that take its value, or what each of its choices sets. */
  bindings: Record<string, { paths: string[] } | { choices: Record<string, Assignment[]> }>;
  /** Side by side. What one sets has the last word. */
  runs: { name: string; set: Assignment[] }[];
  measures: Record<string, Measure>;
  plot: string;
}

/** What ends the names of a run's values: nothing for the first, `_2` for the second. */
export function suffixOf(run: number): string {
  return run > 0 ? `_${run + 1}` : "";
}

/** For a measure `sag`, `sag` is its last value, and `sag_min` and `sag_max` are its extremes. */
export function valueNamesOf({ runs, measures }: Recipe): string[] {
  return runs.flatMap((_, run) => [
    ...Object.keys(measures).flatMap((key) => ["", "_min", "_max"].map((end) => key + suffixOf(run) + end)),
    `diverged${suffixOf(run)}`,
  ]);
}
