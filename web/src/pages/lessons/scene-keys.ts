// The keys with which a lesson's file names a scene, in place of one of the site's experiments.
import * as v from "valibot";
import { QUANTITIES, type Recipe } from "./experiments/recipe.ts";

const MAX_RUNS = 4;

/** Values by their paths in the scene, as in `pleat run --set`. */
export const Assignments = v.record(v.string(), v.unknown());
export const Name = v.pipe(v.string(), v.regex(/^[a-zA-Z]\w*$/, "a name must be a letter, then letters or digits"));

const Measure = v.strictObject({
  of: v.picklist(QUANTITIES),
  label: v.optional(v.string()),
  particle: v.optional(v.pipe(v.number(), v.integer("must be a whole number"))),
  name: v.optional(v.string()),
  change: v.optional(v.boolean(), false),
  times: v.optional(v.pipe(v.number(), v.finite()), 1),
  log: v.optional(v.boolean(), false),
});

export const SCENE_KEYS = {
  scene: v.optional(v.union([v.string(), v.looseObject({})])),
  seconds: v.optional(v.pipe(v.number(), v.gtValue(0, "must be above 0"), v.finite())),
  set: v.optional(Assignments),
  runs: v.optional(
    v.pipe(
      v.record(v.string(), v.nullable(Assignments)),
      v.minEntries(1, "name at least one"),
      v.maxEntries(MAX_RUNS, `at most ${MAX_RUNS} fit side by side`),
    ),
  ),
  measures: v.optional(v.record(Name, Measure)),
  plot: v.optional(v.string()),
  wireframe: v.optional(v.boolean()),
};

type SceneKeys = v.InferOutput<v.ObjectSchema<typeof SCENE_KEYS, undefined>>;

/** Of a knob, what ties it to the scene. */
interface Binding {
  path?: string | string[];
  sets?: Record<string, Record<string, unknown>>;
}

const LABELS: Record<(typeof QUANTITIES)[number], string> = {
  energy: "Energy, J",
  momentum: "Momentum, kg·m/s",
  crossings: "Crossings",
  contacts: "Contacts",
  residual: "Residual",
  milliseconds: "Time per frame, ms",
  count: "Count",
  stretch: "Greatest stretch",
  x: "x, m",
  y: "y, m",
  z: "z, m",
  vx: "Velocity along x, m/s",
  vy: "Velocity along y, m/s",
  vz: "Velocity along z, m/s",
  speed: "Speed, m/s",
};

/** Null for a lesson that names no scene. Throws with the key and the cause of a fault. */
export function recipeOf(head: SceneKeys, knobs: Record<string, Binding>): Recipe | null {
  const { scene, seconds = 3, set = {}, runs = { "": null } } = head;
  if (scene === undefined) {
    const bound = Object.keys(knobs).find((key) => knobs[key].path || knobs[key].sets);
    const odd = Object.keys(SCENE_KEYS).find((key) => key in head) ?? (bound && `knobs.${bound}`);
    if (odd) throw new Error(`${odd}: this is about a scene, and the lesson has no "scene"`);
    return null;
  }

  // A quantity can be plotted by its own name, with nothing under `measures`.
  const plot = head.plot ?? Object.keys(head.measures ?? {})[0] ?? "energy";
  const given = { ...head.measures };
  if (!Object.hasOwn(given, plot)) {
    if (!v.is(Measure.entries.of, plot))
      throw new Error(`plot: ${plot} is not under measures, nor one of ${QUANTITIES.join(", ")}`);
    given[plot] = v.parse(Measure, { of: plot });
  }
  const measures = Object.entries(given).map(([key, measure]) => {
    if (key in knobs) throw new Error(`measures.${key}: a knob has this name too`);
    return [key, { ...measure, label: measure.label ?? measure.name ?? LABELS[measure.of] }];
  });

  const bindings = Object.entries(knobs).map(([key, { path, sets }]) => {
    if (path) return [key, { paths: [path].flat() }];
    if (!sets) throw new Error(`knobs.${key}: give it a "path" in the scene, or it turns nothing`);
    return [
      key,
      { choices: Object.fromEntries(Object.entries(sets).map(([label, own]) => [label, Object.entries(own)])) },
    ];
  });
  return {
    text: typeof scene === "string" ? undefined : JSON.stringify(scene, null, 2),
    seconds,
    set: Object.entries(set),
    bindings: Object.fromEntries(bindings),
    runs: Object.entries(runs).map(([name, own]) => ({ name, set: Object.entries(own ?? {}) })),
    measures: Object.fromEntries(measures),
    plot,
  };
}
