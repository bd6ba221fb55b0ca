// A lesson as `tools/lessons.ts` reads it from its file. Texts are HTML, with `{{placeholders}}` left in.
import type { Settings } from "../experiments/outcome.ts";
import { formatNumber } from "../parts/format.ts";

export type Knob = { label: string } & (
  | { choices: { value: Settings[string]; label: string }[] }
  | { min: number; max: number; step: number; mark?: string }
);

export interface PreparedState {
  /** Every knob. */
  set: Settings;
  say: string;
  /** What the tests require of the experiment's values here. */
  expect: Record<string, string>;
}

export interface Lesson {
  id: string;
  number: number;
  lecture: string;
  title: string;
  source: string;
  experiment: string;
  given: Settings;
  knobs: Record<string, Knob>;
  setting: string;
  question: string;
  answers: { text: string; right: boolean }[];
  states: PreparedState[];
  /** Further cases for the tests alone. Each starts from the first state. */
  checks: Omit<PreparedState, "say">[];
  result: string;
  why: string;
  further: string;
  /** The larger scene, as the lab's state. */
  lab: { scene: string; solvers?: (object | null)[]; layers?: string[] };
}

/** `{{name}}`, or `{{name:3}}` for three decimals. */
export const PLACEHOLDER = /\{\{([a-zA-Z]\w*)(?::(\d+))?\}\}/g;

export function filled(html: string, values: Settings): string {
  return html.replace(PLACEHOLDER, (_, name: string, decimals?: string) => {
    const value = values[name] ?? "…";
    const text =
      typeof value === "number" ? formatNumber(value, decimals ? Number(decimals) : undefined) : String(value);
    return text.replace(/[&<>"]/g, (letter) => `&#${letter.charCodeAt(0)};`);
  });
}

/** Knobs as an address gives them. One that is absent stays as in `fallback`; one out of range throws. */
export function knobsFrom(lesson: Lesson, query: URLSearchParams, fallback: Settings): Settings {
  const knobs = { ...fallback };
  const refuse = (name: string): never => {
    throw new Error(
      `This link is damaged: ${name} cannot be ${query.get(name)}. The lesson starts from the beginning.`,
    );
  };
  for (const [name, knob] of Object.entries(lesson.knobs)) {
    const text = query.get(name);
    if (text === null) continue;
    if ("choices" in knob)
      knobs[name] = knob.choices.find(({ value }) => String(value) === text)?.value ?? refuse(name);
    else
      knobs[name] = text !== "" && Number(text) >= knob.min && Number(text) <= knob.max ? Number(text) : refuse(name);
  }
  for (const name of ["dragX", "dragY"].filter((own) => query.has(own))) {
    knobs[name] = Math.abs(Number(query.get(name))) <= 1e3 ? Number(query.get(name)) : refuse(name);
  }
  return knobs;
}
