// Students' code in the lab's pipeline.
import { describe, expect, test } from "vitest";
import { Engine, loadModule } from "../../src/engine/engine.ts";
import { Timeline } from "../../src/engine/timeline.ts";
import { attachCode } from "../../src/script/attach.ts";
import { readExercises } from "../../tools/exercises.ts";
import { shippedSource } from "../support/scenes.ts";
import { solutionOf } from "../support/solutions.ts";

const exercises = Object.fromEntries(readExercises().map((exercise) => [exercise.id, exercise]));
const SPRINGS = { scene: "spring-grid", solver: { response: ["none"], integrator: "symplectic-euler" } };

async function open({ scene, text, solver }, code) {
  const module = await loadModule();
  const file = { name: scene, bytes: new TextEncoder().encode(text) };
  const engine = new Engine(module, { ...(text ? { kind: "scene", file } : shippedSource(scene)), solver });
  if (code) await attachCode(engine, module, code);
  return engine;
}

async function run(lab, code, frames) {
  const engine = await open(lab, code);
  let [crossings, contacts] = [0, 0];
  for (let frame = 0; frame < frames; frame++) {
    const report = engine.step();
    expect(report.divergence).toBe("");
    crossings += engine.countCrossings();
    contacts += report.contacts;
  }
  return { engine, crossings, contacts, positions: engine.state().positions };
}

const furthest = (a, b) => Math.max(...a.positions.flat().map((value, i) => Math.abs(value - b.positions.flat()[i])));

describe("in its exercise's scene, beside the built-in method,", () => {
  // Most agree to rounding. The built-in implicit Euler also has the drag in its matrix, which is 1% of a fall of
  // 0.1 m; and the built-in cubic and friction act at a distance, so they may differ by about the thickness.
  test.each([
    ["spring-force", 8, 1e-9],
    ["symplectic-euler", 8, 1e-9],
    ["implicit-euler", 8, 2e-3],
    ["spatial-hash", 25, 1e-9],
    ["vertex-face", 40, 1e-3],
    ["friction", 40, 5e-3],
  ])("a right %s moves the cloth alike, and the starter does not", { tags: "slow" }, async (id, frames, tolerance) => {
    const { lab, starter } = exercises[id];
    const builtIn = await run(lab, null, frames);
    expect(furthest(await run(lab, solutionOf(id), frames), builtIn)).toBeLessThan(tolerance);
    const engine = await open(lab, starter);
    for (let frame = 0; frame < frames; frame++) engine.step();
    // Planes need no broad phase, so what the starter lacks there is the cloth's pairs with itself.
    if (id === "spatial-hash") expect(engine.step().counts.narrowPhaseTests).toBe(0);
    else expect(furthest(engine.state(), builtIn)).toBeGreaterThan(0.01);
  });

  test("position-based constraints stretch less than springs, and the lab can stop at each sweep", async () => {
    const { lab } = exercises["position-based"];
    const [own, builtIn] = [await run(lab, solutionOf("position-based"), 15), await run(lab, null, 15)];
    const topEdge = ({ positions }) => Math.hypot(...positions[0].map((value, axis) => value - positions[12][axis]));
    expect(topEdge(own)).toBeLessThan(topEdge(builtIn));
    own.engine.record(true);
    expect(own.engine.events().filter(({ stage }) => stage === "your integrator")).toHaveLength(2 * 20);
  });

  test("impact zones leave no crossing, where the starter leaves many, and the overlay draws them", async () => {
    const { lab, starter } = exercises["impact-zones"];
    const own = await run(lab, solutionOf("impact-zones"), 25);
    expect([own.crossings, own.contacts > 0]).toEqual([0, true]);
    own.engine.record(true);
    expect(own.engine.inspect(["zones"]).zones.total).toBeGreaterThan(0);
    expect((await run(lab, starter, 25)).crossings).toBeGreaterThan(0);
  });
});

test.each([
  ["a built-in integrator", ""],
  ["the student's own", solutionOf("symplectic-euler") + solutionOf("spring-force")],
])("a force that cancels gravity holds the cloth still, under %s", async (_, more) => {
  const code = `const force = (step) => step.mass.map((mass) => [0, 9.81 * mass, 0]);\n${more}`;
  expect(furthest(await run(SPRINGS, code, 5), await run(SPRINGS, null, 0))).toBeLessThan(1e-9);
});

test("a frame has the same bits after a rewind, though the code counts its calls and draws random numbers", async () => {
  const code = "let calls = 0; const force = (step, x) => x.map(() => [1e-4 * ++calls * Math.random(), 0, 0]);";
  const timeline = new Timeline(await open({ ...SPRINGS, scene: "spring" }, code));
  const at = (frame) => {
    for (;;) {
      const sight = timeline.visit({ frame, event: null, layers: [] });
      if (sight.arrived) return sight.data;
    }
  };
  const first = at(6);
  expect(at(2)).not.toEqual(first);
  expect(at(6)).toEqual(first);
});

test.each([
  ["a throw", "function advance(step, x, v) {\n  return v.nothing.here;\n}", /^line 2: TypeError/],
  ["an endless loop", "function advance() {\n  while (true);\n}", /^line \d: .*loop that never ends/],
  [
    "a NaN",
    "const advance = (step, x, v) => ({ x: x.map(() => [0, NaN, 0]), v });",
    /particle 0, and has \[0, NaN, 0\]/,
  ],
  ["no result", "function advance() {}", /x that advance returns must be a list of 144 vectors/],
  ["a wrong question", "function advance(step, x) {\n  step.forces(x);\n}", /^line 2: TypeError: v in step.forces/],
])("%s stops the run on its last good frame, and says why", async (_, code, message) => {
  const engine = await open(SPRINGS, code);
  const start = engine.measure().hash;
  expect(engine.step().divergence).toMatch(message);
  expect(engine.measure().hash).toBe(start);
});

test.each([
  ["function advance() {\n  let let;\n}", {}, /^line 2: SyntaxError/],
  ["function integrate() {}", {}, /must define one of these functions: force, /],
  ["function correct() {}", {}, /nothing looks for collisions, so correct would never run/],
  ["function force() {}", { integrator: "rk4" }, /"rk4" needs the forces more often/],
  ["function advance() {}", { response: ["qp-collide"], integrator: undefined }, /integrates by itself/],
  ["function advance() {}", { response: ["realtime"], integrator: undefined }, /no parts that code can replace/],
])("the code %j with %j is refused, and not left unused", (code, change, message) =>
  expect(open({ ...SPRINGS, solver: { ...SPRINGS.solver, ...change } }, code)).rejects.toThrow(message),
);

test("a scene with a rigid body is stopped, since one inverse mass for each vertex would move it wrongly", async () => {
  const text = JSON.stringify({ version: 1, bodies: [{ type: "rigid", box: [1, 1, 1] }] });
  const engine = await open({ ...SPRINGS, text }, solutionOf("symplectic-euler"));
  expect(engine.step().divergence).toMatch(/not rigid bodies/);
});
