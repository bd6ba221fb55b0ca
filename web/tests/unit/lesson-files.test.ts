// Lessons as a lecturer writes them, with a scene in place of one of the site's experiments.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadModule } from "../../src/engine/engine.ts";
import { viewPicture } from "../../src/engine/picture.ts";
import { parseExercise } from "../../src/pages/exercises/exercise-file.ts";
import { mark } from "../../src/pages/exercises/marking.ts";
import { runExperiment } from "../../src/pages/lessons/experiments/index.ts";
import type { Outcome, Settings } from "../../src/pages/lessons/experiments/outcome.ts";
import { parseLesson } from "../../src/pages/lessons/lesson-file.ts";
import { toHtml } from "../../src/pages/lessons/markdown.ts";
import { frozen } from "../support/frozen.ts";
import { shippedSource } from "../support/scenes.ts";

const module = await loadModule();

function run(text: string, knobs: Settings = {}): Outcome {
  const { experiment, given, states, sceneName } = parseLesson("own.md", text);
  const files = sceneName ? shippedSource(sceneName) : undefined;
  return runExperiment(module, experiment, { ...given, ...states[0].set, ...knobs }, files);
}

/** Two masses of 1 kg on a spring of rest length 1 m fall for ten steps of 0.1 s. */
const FALL = `---
title: T
scene:
  version: 1
  fps: 10
  solver: { response: none, integrator: symplectic-euler, substeps: 1 }
  gravity: [0, -10, 0]
  bodies:
    - type: springs
      particles: [{ position: [0, 0, 0], mass: 1 }, { position: [1, 0, 0], mass: 1 }]
      springs: [{ ends: [0, 1], stiffness: 1 }]
seconds: 1
knobs:
  g: { label: G, path: gravity.1, min: -20, max: 0, step: 1 }
measures:
  m: { of: y }
states: [{ set: { g: -10 }, say: S }]
---
Setting
## Predict
Which?
- [x] This
## Result
{{m}}
## Why
W
`;

// Symplectic Euler falls by g Δt² n (n + 1) / 2 in n steps, and loses ½ m g² Δt² in each.
test.each([
  ["of: y", -5.5],
  ["of: y, times: -100", 550],
  ["of: x", 0.5],
  ["of: x, particle: -1", 1],
  ["of: x, particle: 1, change: true", 0],
  ["of: vy", -10],
  ["of: speed", 10],
  ["of: momentum", 20],
  ["of: energy, change: true", -10],
  ["of: stretch", 0],
  ["of: crossings", 0],
  ["of: contacts", 0],
])("the measure { %s } of a free fall is %d", (keys, wanted) => {
  expect(run(FALL.replace("of: y", keys)).values.m).toBeCloseTo(wanted, 6);
});

test("the stretch is that of the edge, and a count and the residual are the solver's", () => {
  const pulled = FALL.replace("stiffness: 1 ", "stiffness: 1, length: 2 ").replace("seconds: 1", "seconds: 0.1");
  // A force of 1 N moves each end by Δt² in one step.
  expect(run(pulled.replace("of: y", "of: stretch")).values.m).toBeCloseTo(0.02, 6);
  const implicit = pulled.replace("symplectic", "implicit");
  expect(run(implicit.replace("of: y", "of: count, name: integratorIterations")).values.m).toBe(1);
  expect(run(implicit.replace("of: y", "of: residual")).values.m).toBeLessThan(1e-6);
});

test("a run overrides a knob, which overrides `set`, and each run has its film, curve and values", () => {
  const runs = "set: { gravity.1: -1 }\nruns: { Turned: , Fixed: { gravity.1: -2 } }\nseconds:";
  const { values, films = [], chart } = run(FALL.replace("seconds:", runs), { g: -20 });
  expect([values.m, values.m_2, values.m_2_max]).toEqual([expect.closeTo(-11, 6), expect.closeTo(-1.1, 6), 0]);
  expect(films.map(({ name, frames }) => `${name} ${frames.length}`)).toEqual(["Turned 11", "Fixed 11"]);
  expect(chart.series.map(({ name, points }) => `${name} ${points.length}`)).toEqual(["Turned 11", "Fixed 11"]);
});

test("a run that diverges keeps its frames and its first view, and says why", () => {
  const { values, frames, films = [] } = run(FALL.replace("stiffness: 1 ", "stiffness: 1e9, length: 2 "));
  expect([...viewPicture(films[0].frames[0], films[0].layout).bounds]).toEqual([0, 0, 0, 1, 0, 0]);
  expect([values.diverged, frames.at(-1)?.caption]).toEqual([1, expect.stringContaining("has stopped")]);
});

test("in lesson 0.2, XPBD ends where implicit Euler does, and PBD is the same at any stiffness", () => {
  const text = readFileSync(join(import.meta.dirname, "../../lessons/0.2-position-based.md"), "utf8");
  const implicit = run(text.replace("solver.integrator: xpbd", "solver.integrator: implicit-euler"), { sweeps: 1 });
  expect(run(text).values.sag_2).toBeCloseTo(Number(implicit.values.sag_2), 1);
  expect(run(text, { sweeps: 1, k: 24 }).values.sag).toBe(implicit.values.sag);
});

test.each([
  ["seconds: 1", "secs: 1", /^line 12: secs: unknown key/],
  ["seconds: 1", "seconds: [1", /^line 1[23]: /],
  ["of: y", "of: height", /^line 16: measures\.m\.of: must be .*"energy"/],
  ["path: gravity.1, ", "", /^knobs\.g: give it a "path"/],
  ["  g: {", "  step: {", /^knobs\.step: the page's address uses this name/],
  ["min: -20", "min: 20", /^knobs\.g: a slider needs a "min" below/],
  ["min: -20", "choices: [1], min: -20", /^knobs\.g: give it either/],
  ["g: -10", "g: 10", /^states\.0\.set: g must be from -20 to 0, and is 10/],
  ["{{m}}", "{{mm:2}}", /^Result: \{\{mm\}\} has no value\. These have: g, m, m_min, m_max, diverged/],
  ["Setting", "{{m}}", /^Before Predict: \{\{m\}\} has no value/],
  ["{{m}}", "$\\frak{$", /^the formula \\frak\{ cannot be read: (?!.*report)/s],
  ["path: gravity.1", "path: gravitty", /gravitty.*gravity/],
  ["of: y", "of: y, particle: 2", /^measures\.m\.particle: the scene has 2/],
  ["of: y", "of: count, name: nothing", /^measures\.m\.name: this solver counts/],
  ["seconds: 1", "seconds: 1e9", /^seconds: so long a run/],
])("a lesson with %j changed to %j is refused with the place and the cause", (from, to, message) => {
  expect(FALL).toContain(from);
  expect(() => run(FALL.replace(from, to))).toThrow(message);
});

test.each([
  "<img src=x onerror=alert(1)>",
  "a <script>alert(1)</script> b <code><img src=x></code>",
  "<div>\n<iframe src=x></iframe>\n</div>",
  "[a](javascript:alert(1)) <javascript:alert(1)>",
  "![a](https://example.org/a.png)",
  "$\\text{<img src=x>}$",
])("in a lesson, %j stays text", (text) => {
  expect(toHtml(text).replace(/<\/?(p|math|mtext)>/g, "")).not.toContain("<");
});

test("the manual's lesson and exercise work, as do those of 0.2", async () => {
  const manual = readFileSync(join(import.meta.dirname, "../../../docs/lesson-files.md"), "utf8");
  const [lesson, exercise] = [...manual.matchAll(/^(`{3,})markdown\n(.*?)^\1$/gms)].map(([, , text]) => text);
  for (const text of new Set([lesson, frozen("lesson.md")])) {
    expect(run(text, { k: 15 }).values.drop).toBeGreaterThan(Number(run(text).values.drop) + 1);
  }
  for (const text of new Set([exercise, frozen("exercise.md")])) {
    const own = parseExercise("exercise.md", text);
    const failureOf = async (code: string): Promise<string | null> => (await mark(own, code)).verdicts[0].failure;
    expect([await failureOf(own.starter), await failureOf(frozen("work.js"))]).toEqual([
      "The force is [0, 0, 0].",
      null,
    ]);
  }
});
