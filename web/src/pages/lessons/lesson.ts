// A lesson as `lesson-file.ts` reads it from its file. Texts are HTML, with `{{placeholders}}` left in.

import type { Source } from "../../engine/protocol.ts";
import { formatNumber } from "../../lib/format.ts";
import type { Settings } from "./experiments/outcome.ts";

export type Knob = {
  label: string;
  /** The values of the other knob under which this one has an effect; by default all. */
  only?: Record<string, Settings[string][]>;
} & (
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
  number?: number;
  lecture: string;
  title: string;
  source: string;
  experiment: string;
  given: Settings;
  /** The scene that it runs, unless its own file holds that. */
  sceneName?: string;
  /** The 3D view draws the meshes' edges. */
  wireframe?: boolean;
  /** That scene with its meshes, if it lies beside a lecturer's own file. */
  files?: Source;
  /** Of a lecturer's own file: the query that opens it at `#/lesson`. */
  address?: Record<string, string>;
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
  lab?: {
    scene: string;
    text?: string;
    binaries?: Record<string, string>;
    solvers?: (object | null)[];
    layers?: string[];
  };
}

/** `{{name}}`, or `{{name:3}}` for three decimals. */
export const PLACEHOLDER = /\{\{([a-zA-Z]\w*)(?::(\d+))?\}\}/g;

/** The name in any kind of tag. */
export const NAMED = /\{\{[#^/]?([a-zA-Z]\w*)/g;

/** `{{name particle}}` is "1 particle" or "2 particles". */
const COUNT = /\{\{([a-zA-Z]\w*) ([a-z]+)\}\}/g;
/** Markdown makes a paragraph of a tag that has a line to itself. */
const LONE_TAG = /<p>(\{\{[#^/][^}]*\}\})<\/p>/g;
/** Mustache's sections, `{{#name}}…{{/name}}` and `{{^name}}…{{/name}}`, in which `name=a|b` tests for a value. */
const SECTION = /\{\{([#^])(\w+)(?:=([^}]*))?\}\}(.*?)\{\{\/\2\}\}/gs;

function withSections(html: string, values: Settings): string {
  return html.replace(SECTION, (_, sign: string, name: string, wanted: string | undefined, inside: string) => {
    const holds = wanted === undefined ? Boolean(values[name]) : wanted.split("|").includes(String(values[name]));
    return holds === (sign === "#") ? withSections(inside, values) : "";
  });
}

/** As it stands before the title: "7. " or "0.2 ". */
export function numberOf({ number }: Lesson): string {
  return number === undefined ? "" : `${number}${Number.isInteger(number) ? "." : ""} `;
}

export function isIdle({ only = {} }: Knob, knobs: Settings): boolean {
  return Object.entries(only).some(([name, values]) => !values.includes(knobs[name]));
}

/** Whether the knobs give what those of `state` give. */
export function isAsPrepared(lesson: Lesson, state: PreparedState, knobs: Settings): boolean {
  const counts = (name: string): boolean => !(name in lesson.knobs && isIdle(lesson.knobs[name], knobs));
  return Object.entries(knobs).every(([name, value]) => state.set[name] === value || !counts(name));
}

export function filled(html: string, values: Settings): string {
  const chosen = withSections(html.replace(LONE_TAG, "$1"), values).replace(COUNT, (_, name: string, noun: string) => {
    const plural = noun + (/(s|sh|ch|x)$/.test(noun) ? "es" : "s");
    return `{{${name}}} ${values[name] === 1 ? noun : plural}`;
  });
  return chosen.replace(PLACEHOLDER, (_, name: string, decimals?: string) => {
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
