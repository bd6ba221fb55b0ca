// Reads `lessons/NN-id.md`. docs/teaching.md describes the format.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { parse } from "yaml";
import type { Knob, Lesson } from "../src/lessons/lesson.ts";
import { sectionsOf, toHtml } from "./markdown.ts";

const FOLDER = join(import.meta.dirname, "../lessons");

const value = v.union([v.number(), v.string(), v.boolean()]);
const settings = v.record(v.string(), value);
const only = v.optional(v.record(v.string(), v.array(value)));
const Head = v.strictObject({
  title: v.string(),
  lecture: v.string(),
  source: v.string(),
  experiment: v.optional(v.string()),
  given: v.optional(settings, {}),
  knobs: v.pipe(
    v.record(
      v.string(),
      v.union([
        v.strictObject({ label: v.string(), only, choices: v.union([v.array(value), settings]) }),
        v.strictObject({
          label: v.string(),
          only,
          min: v.number(),
          max: v.number(),
          step: v.number(),
          mark: v.optional(v.string()),
        }),
      ]),
    ),
    v.maxEntries(2, "a lesson has at most two knobs"),
  ),
  states: v.pipe(
    v.array(
      v.strictObject({ set: settings, say: v.string(), expect: v.optional(v.record(v.string(), v.string()), {}) }),
    ),
    v.minLength(1),
  ),
  checks: v.optional(v.array(v.strictObject({ set: settings, expect: v.record(v.string(), v.string()) })), []),
  lab: v.strictObject({
    scene: v.string(),
    solvers: v.optional(v.array(v.nullable(v.looseObject({})))),
    layers: v.optional(v.array(v.string())),
  }),
});

function knobOf(knob: v.InferOutput<typeof Head>["knobs"][string]): Knob {
  if (!("choices" in knob)) return knob;
  const pairs = Array.isArray(knob.choices)
    ? knob.choices.map((own) => [String(own), own] as const)
    : Object.entries(knob.choices);
  return { ...knob, choices: pairs.map(([label, own]) => ({ label, value: own })) };
}

/** Throws with the place and the cause of a fault. */
export function parseLesson(name: string, text: string): Lesson {
  const [, number, id] = /^(\d+)-([\w-]+)\.md$/.exec(name) ?? [];
  const [, front, body] = /^\uFEFF?---\n(.*?)\n---\n(.*)$/s.exec(text.replace(/\r\n?/g, "\n")) ?? [];
  if (!id) throw new Error("its name must be a number and an id, as in 19-wind.md");
  if (!front) throw new Error("it must start with settings between two lines of ---");
  const read = v.safeParse(Head, parse(front));
  if (!read.success) throw new Error(`${v.getDotPath(read.issues[0])}: ${read.issues[0].message}`);
  const head = read.output;

  const sections = sectionsOf(body);
  const section = (title: string): string => {
    if (!sections[title]?.trim()) throw new Error(`it needs a section "## ${title}"`);
    return sections[title];
  };
  const answers = [...section("Predict").matchAll(/^- \[([ x])\] (.*)$/gm)].map(([, tick, own]) => ({
    text: own,
    right: tick === "x",
  }));
  if (answers.filter(({ right }) => right).length !== 1)
    throw new Error('Predict: mark exactly one answer with "- [x]"');

  for (const [key, { only = {} }] of Object.entries(head.knobs)) {
    const odd = Object.keys(only).find((other) => other === key || !(other in head.knobs));
    if (odd) throw new Error(`knobs.${key}.only: ${odd} is not the other knob`);
  }

  // A state keeps the knobs that it does not set.
  let set = {};
  const states = head.states.map((state, index) => {
    set = { ...set, ...state.set };
    const odd = [...Object.keys(set), ...Object.keys(head.knobs)].find((key) => !(key in set && key in head.knobs));
    if (odd) throw new Error(`states.${index}.set: ${odd} ${odd in set ? "is not a knob" : "has no value"}`);
    return { set, say: toHtml(state.say), expect: state.expect };
  });
  return {
    ...head,
    id,
    number: Number(number),
    experiment: head.experiment ?? id,
    knobs: Object.fromEntries(Object.entries(head.knobs).map(([key, knob]) => [key, knobOf(knob)])),
    states,
    setting: toHtml(sections[""] ?? ""),
    question: section("Predict").split(/^- \[/m)[0].trim(),
    answers,
    result: toHtml(section("Result")),
    why: toHtml(section("Why")),
    further: toHtml(section("Further")),
  };
}

export function readLessons(watch: (path: string) => void = () => {}): Lesson[] {
  const lessons = readdirSync(FOLDER)
    .filter((name) => name.endsWith(".md"))
    .map((name) => {
      watch(join(FOLDER, name));
      try {
        return parseLesson(name, readFileSync(join(FOLDER, name), "utf8"));
      } catch (cause) {
        throw new Error(`lessons/${name}: ${cause instanceof Error ? cause.message : cause}`);
      }
    });
  return lessons.sort((a, b) => a.number - b.number);
}
