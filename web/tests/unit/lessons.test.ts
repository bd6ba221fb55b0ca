import { describe, expect, test } from "vitest";
import { Engine, loadModule } from "../../src/engine/engine.ts";
import { freshState } from "../../src/pages/lab/link.ts";
import { runExperiment } from "../../src/pages/lessons/experiments/index.ts";
import { filled, isIdle, knobsFrom, PLACEHOLDER } from "../../src/pages/lessons/lesson.ts";
import { parseLesson } from "../../src/pages/lessons/lesson-file.ts";
import { readLessons } from "../../tools/lessons.ts";
import { CLAIMS } from "../support/lesson-claims.ts";
import { shippedSource } from "../support/scenes.ts";

const module = await loadModule();
const lessons = readLessons();

const textOf = (html) =>
  html
    .replace(/<[^>]*>/g, "")
    .replace(/\s+/g, " ")
    .trim();

/** A number matches to the digits given, unless it has a tolerance or is a bound. Anything else is text. */
function meets(value, wanted) {
  const [, sign, bound] = /^([<>]) (.*)/.exec(wanted) ?? [];
  if (typeof value !== "number") return value === wanted;
  if (sign) return sign === "<" ? value < Number(bound) : value > Number(bound);
  const [centre, tolerance = 0.5 * 10 ** -(centre.split(".")[1]?.length ?? 0)] = wanted.split(" ± ");
  return Math.abs(value - Number(centre)) <= Number(tolerance);
}

test("an expected value can fail in each of its forms", () => {
  const forms = ["2.70", "2.7 ± 0.01", "< 2.71", "> 2.69"];
  expect(forms.map((form) => meets(2.704, form))).toEqual([true, true, true, true]);
  expect([2.706, 2.72, 2.71, 2.69].map((value, i) => meets(value, forms[i]))).toEqual([false, false, false, false]);
  expect([meets(undefined, "0"), meets(Number.NaN, "0"), meets(0, "none")]).toEqual([false, false, false]);
});

describe.each(lessons)("lesson $number, $id,", (lesson) => {
  const first = lesson.states[0].set;
  const outcomes = new Map();
  const outcomeAt = (set) => {
    const key = JSON.stringify({ ...first, ...set });
    if (!outcomes.has(key))
      outcomes.set(key, runExperiment(module, lesson.experiment, { ...lesson.given, ...first, ...set }));
    return outcomes.get(key);
  };
  // Every choice of a list, and both ends of a slider.
  const settings = Object.entries(lesson.knobs).reduce(
    (sets, [name, knob]) =>
      sets.flatMap((set) =>
        (knob.choices?.map(({ value }) => value) ?? [knob.min, knob.max]).map((value) => ({ ...set, [name]: value })),
      ),
    [{}],
  );

  test("gives its expected values, and a value for each placeholder", () => {
    for (const { set, say = "", expect: wanted } of [...lesson.states, ...lesson.checks]) {
      const { values } = outcomeAt(set);
      for (const [name, form] of Object.entries(wanted)) {
        expect
          .soft(meets(values[name], form), `${JSON.stringify(set)}: ${name} is ${values[name]}, not ${form}`)
          .toBe(true);
      }
      const named = [...(say + lesson.result + lesson.why + lesson.further).matchAll(PLACEHOLDER)].map(
        ([, name]) => name,
      );
      expect(Object.keys({ ...lesson.given, ...first, ...values })).toEqual(expect.arrayContaining(named));
    }
    expect(filled(lesson.setting, { ...lesson.given, ...first })).not.toContain("…");
  });

  test("keeps its picture and its plot in their frames, at the ends of its knobs", { tags: "slow" }, () => {
    const within = (value, low, high) => value >= low - 1e-6 && value <= high + 1e-6;
    for (const set of settings) {
      const { view, still, frames, chart } = outcomeAt(set);
      // Faint marks are the surroundings, which a close-up may cut off.
      const marks = [...still, ...frames.flatMap((frame) => frame.marks)].filter(({ tone }) => tone !== "faint");
      const isOutside = ([x, y]) => !within(x, view[0], view[2]) || !within(y, view[1], view[3]);
      expect(
        marks.find(({ points }) => points.some(isOutside)),
        JSON.stringify(set),
      ).toBeUndefined();
      const [low, high] = chart.y.range ?? [-Infinity, Infinity];
      const plotted = chart.series.flatMap(({ points }) => points.map(([, y]) => y));
      expect(
        plotted.find((y) => !within(y, low, high)),
        JSON.stringify(set),
      ).toBeUndefined();
    }
  });

  test("says nothing that its numbers or its picture contradict, at the ends of its knobs", { tags: "slow" }, () => {
    for (const set of settings) {
      const outcome = outcomeAt(set);
      const values = { ...lesson.given, ...set, ...outcome.values };
      const [setting, result] = [
        filled(lesson.setting, { ...lesson.given, ...set }),
        filled(lesson.result, values),
      ].map(textOf);
      const words = [setting, result, ...outcome.frames.map(({ caption }) => caption)].join(" ");
      expect(words).not.toMatch(/[{}…∞]|NaN|undefined|Infinity|= ?none|: ?[.,]|(?<![\d.,])1 (?!holds)[a-z]{3,}s\b/);
      expect(
        CLAIMS[lesson.id]?.({ ...outcome, ...values, setting, result }) ?? true,
        `${JSON.stringify(values)} ${words.slice(0, 600)}`,
      ).toBe(true);
    }
  });

  test("disables a knob just where it does nothing", { tags: "slow" }, () => {
    for (const [name, knob] of Object.entries(lesson.knobs)) {
      const others = (set) => JSON.stringify({ ...set, [name]: undefined });
      for (const group of Map.groupBy(settings, others).values()) {
        const shown = group
          .map(outcomeAt)
          .map(({ values, chart, frames }) => [values, chart, frames.map(({ caption }) => caption)]);
        const rounded = (_, value) => (typeof value === "number" ? Math.round(1e9 * value) : value);
        const results = new Set(shown.map((own) => JSON.stringify(own, rounded)));
        expect(results.size === 1, `${name} at ${others(group[0])}`).toBe(isIdle(knob, group[0]));
      }
    }
  });

  test("ends with a scene that the lab can open", () => {
    const { scene, solvers } = freshState(lesson.lab);
    for (const solver of solvers) new Engine(module, { ...shippedSource(scene), solver: solver ?? undefined }).close();
  });
});

test("lesson 4 counts one particle in the singular", () => {
  const { given, states } = lessons.find(({ id }) => id === "cable");
  const { frames } = runExperiment(module, "cable", { ...given, ...states[0].set });
  const captions = frames.map(({ caption }) => caption).join(" ");
  expect(captions).toMatch(/: 1 particle moving.*: 2 particles moving/);
});

test("lesson 6's smaller cells make fewer tests and more entries, as it says", () => {
  const runs = [0.5, 1, 4].map((cell) => runExperiment(module, "culling", { method: "spatial-hash", cell }).values);
  for (const [small, large] of [runs.slice(0, 2), runs.slice(1)]) {
    expect([small.tests < large.tests, small.clothEntries > large.clothEntries]).toEqual([true, true]);
  }
});

test("in the lab scene of lesson 10, the bar that is pushed out stays near the slab", () => {
  const { scene, solvers } = lessons.find(({ id }) => id === "way-out").lab;
  const [nearest, consistent] = solvers.map((solver) => {
    const engine = new Engine(module, { ...shippedSource(scene), solver });
    const lowest = Array.from({ length: 120 }, () => {
      engine.step();
      return Math.min(...engine.state().positions.map(([, y]) => y));
    });
    engine.close();
    return Math.max(...lowest);
  });
  // The slab's top is at 0.6 m, and the bar is 0.36 m long.
  expect([nearest < 0.5, consistent > 0.59, consistent < 0.6 + 0.36]).toEqual([true, true, true]);
});

test("the lab scene of lesson 14 runs the paper's swept test in both panes", () => {
  const { scene, solvers } = lessons.find(({ id }) => id === "impacts").lab;
  const engines = solvers.map((solver) => new Engine(module, { ...shippedSource(scene), solver }));
  expect(engines.map(({ layout }) => layout.running.includes("swept"))).toEqual([true, true]);
  for (const engine of engines) engine.close();
});

describe("a lesson's file", () => {
  const text = `---
title: T
lecture: L
source: S
knobs: { a: { label: A, min: 0, max: 1, step: 0.1 } }
states: [{ set: { a: 1 }, say: Hello }]
lab: { scene: napkin }
---
Setting
## Predict
Which?
- [x] This
## Result
$x = {{a:2}}^{ {{a}} }$
## Why
W
## Further
F
`;

  test("reads the same as Windows saves it", () => {
    expect(parseLesson("19-t.md", `\uFEFF${text.replaceAll("\n", "\r\n")}`)).toEqual(parseLesson("19-t.md", text));
  });

  test("has live numbers in its formulas, and values stay text", () => {
    const { result } = parseLesson("19-t.md", text);
    expect(filled(result, { a: -0.5 })).toMatch(/<mn>−0\.50<\/mn>.*<mn>−0\.5<\/mn>/);
    expect(filled(result, { a: "<b>" })).not.toContain("<b>");
  });

  test.each([
    [{ a: 1, b: "x" }, "one: 1 pass"],
    [{ a: 2, b: "y" }, "one: 2 passes"],
    [{ a: 0, b: "x" }, "one"],
    [{ a: 1, b: "z" }, "other"],
  ])("with %j has the sections and plurals that fit", (values, wanted) => {
    const sections = "{{#b=x|y}}\n\none{{#a}}: {{a pass}}{{/a}}\n\n{{/b}}\n\n{{^b=x|y}}other{{/b}}";
    expect(textOf(filled(parseLesson("19-t.md", text.replace("W\n", `${sections}\n`)).why, values))).toBe(wanted);
  });

  test.each([
    ["label: A", "label: A, only: { b: [1] }", /knobs\.a\.only: b is not the other knob/],
    ["source: S", "sauce: S", /line 4: sauce: unknown key/],
    ["a: 1 }", "b: 1 }", /states\.0\.set: b is not a knob/],
    ["[x]", "[ ]", /exactly one answer/],
    ["## Why", "## How", /"## Why"/],
  ])("with %s changed to %s is refused with the cause", (from, to, message) => {
    expect(() => parseLesson("19-t.md", text.replace(from, to))).toThrow(message);
  });

  test("takes its knobs from a link only within their range", () => {
    const from = (query) => knobsFrom(parseLesson("19-t.md", text), new URLSearchParams(query), { a: 1 });
    expect([from("a=0.5"), from("")]).toEqual([{ a: 0.5 }, { a: 1 }]);
    for (const bad of ["a=2", "a=", "a=half", "dragX=x"]) expect(() => from(bad)).toThrow(/damaged/);
  });
});
