// The keys with which a lesson's file describes its knobs.
import * as v from "valibot";
import type { Settings } from "./experiments/outcome.ts";
import type { Knob } from "./lesson.ts";
import { Assignments, Name } from "./scene-keys.ts";

/** A knob is kept in the address under its name, where these have other meanings. */
const RESERVED = ["step", "frame", "predicted", "projector", "embed", "src", "file", "scene", "dragX", "dragY"];

const Value = v.union([v.number(), v.string(), v.boolean()]);
export const Values = v.record(v.string(), Value);
const finite = v.pipe(v.number(), v.finite());

const KnobKeys = v.strictObject({
  label: v.string(),
  only: v.optional(v.record(v.string(), v.array(Value))),
  path: v.optional(v.union([v.string(), v.array(v.string())])),
  sets: v.optional(v.record(v.string(), Assignments)),
  choices: v.optional(v.union([v.array(Value), Values])),
  min: v.optional(finite),
  max: v.optional(finite),
  step: v.optional(finite),
  mark: v.optional(v.string()),
});

export const Knobs = v.pipe(v.record(Name, KnobKeys), v.maxEntries(2, "a lesson has at most two knobs"));

/** Throws with the key and the cause of a fault. */
export function knobsOf(written: v.InferOutput<typeof Knobs>): Record<string, Knob> {
  const knobs = Object.entries(written).map(([name, keys]): [string, Knob] => {
    const fail = (cause: string): never => {
      throw new Error(`knobs.${name}${cause}`);
    };
    const { label, only, path, sets, choices, min, max, step, mark } = keys;
    if (RESERVED.includes(name)) fail(": the page's address uses this name, so choose another");
    const odd = Object.keys(only ?? {}).find((other) => other === name || !Object.hasOwn(written, other));
    if (odd) fail(`.only: ${odd} is not the other knob`);
    if ([sets, choices, min ?? max ?? step].filter((kind) => kind !== undefined).length !== 1)
      fail(': give it either "choices", or "sets", or "min", "max" and "step"');
    if (sets && path) fail('.path: "sets" names its own paths');

    const listed = sets ? Object.keys(sets) : choices;
    if (listed) {
      const pairs = Array.isArray(listed) ? listed.map((own) => [String(own), own] as const) : Object.entries(listed);
      if (pairs.length === 0) fail(": it has nothing to choose");
      return [name, { label, only, choices: pairs.map(([text, value]) => ({ label: text, value })) }];
    }
    if (min === undefined || max === undefined || step === undefined || min >= max || step <= 0)
      return fail(': a slider needs a "min" below its "max", and a "step" above 0');
    return [name, { label, only, min, max, step, mark }];
  });
  return Object.fromEntries(knobs);
}

/** Why the knobs cannot stand as `set` says, or null if they can. */
export function faultInSetting(knobs: Record<string, Knob>, set: Settings): string | null {
  const odd = Object.keys(set).find((name) => !Object.hasOwn(knobs, name));
  if (odd) return `${odd} is not a knob`;
  for (const [name, knob] of Object.entries(knobs)) {
    if (!Object.hasOwn(set, name)) return `${name} has no value`;
    const value = set[name];
    if ("choices" in knob) {
      const values = knob.choices.map((choice) => choice.value);
      if (!values.includes(value)) return `${name} must be one of ${values.join(", ")}, and is ${value}`;
    } else if (typeof value !== "number" || value < knob.min || value > knob.max) {
      return `${name} must be from ${knob.min} to ${knob.max}, and is ${value}`;
    }
  }
  return null;
}
