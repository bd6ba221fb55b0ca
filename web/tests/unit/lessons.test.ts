import { describe, expect, test } from "vitest";
import { runExperiment } from "../../src/experiments/index.ts";
import { freshState } from "../../src/lab/link.ts";
import { filled, knobsFrom, PLACEHOLDER } from "../../src/lessons/lesson.ts";
import { Engine, loadModule } from "../../src/sim/engine.ts";
import { parseLesson, readLessons } from "../../tools/lessons.ts";
import { shippedSource } from "../support/scenes.ts";

const module = await loadModule();
const lessons = readLessons();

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
  const outcomeAt = (set) => runExperiment(module, lesson.experiment, { ...lesson.given, ...first, ...set });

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

  test("draws a finite picture with its knobs at their ends", () => {
    const ends = Object.entries(lesson.knobs).map(([name, knob]) =>
      (knob.choices ? [knob.choices[0].value, knob.choices.at(-1).value] : [knob.min, knob.max]).map((value) => ({
        [name]: value,
      })),
    );
    for (const set of ends[0].flatMap((one) => ends[1].map((other) => ({ ...one, ...other })))) {
      const { view, still, frames } = outcomeAt(set);
      const marks = [...still, ...frames.flatMap((frame) => frame.marks)];
      expect([view, ...marks.flatMap(({ points }) => points)].flat().every(Number.isFinite), JSON.stringify(set)).toBe(
        true,
      );
    }
  });

  test("ends with a scene that the lab can open", () => {
    const { scene, solvers } = freshState(lesson.lab);
    for (const solver of solvers) new Engine(module, { ...shippedSource(scene), solver: solver ?? undefined }).close();
  });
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
    ["source: S", "sauce: S", /source/],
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
