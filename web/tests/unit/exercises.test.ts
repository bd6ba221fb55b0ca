import { describe, expect, test } from "vitest";
import { parseExercise } from "../../src/pages/exercises/exercise-file.ts";
import { mark } from "../../src/pages/exercises/marking.ts";
import { readExercises } from "../../tools/exercises.ts";
import { solutionOf } from "../support/solutions.ts";

const exercises = readExercises();
const failuresOf = async (exercise, code) => (await mark(exercise, code)).verdicts.filter(({ failure }) => failure);

/** For each exercise: what the starter is told, and usual mistakes as edits of the solution with what they are told. */
const MISTAKES = {
  "spring-force": [
    /force is zero, though the spring is stretched/,
    ["(length - spring.length)", "(spring.length - length)", /wrong sign: a stretched spring pulls/],
    ["scale(along, 1 / length)", "along", /unit vector/],
    ["(length - spring.length)", "length", /Subtract the rest length/],
    [/const damper = .*/, "const damper = scale(subtract(vb, va), spring.damping);", /Damp only the relative speed/],
    [/if \(length === 0\).*/, "", /three finite numbers, and is \[NaN/],
  ],
  "symplectic-euler": [
    /velocity has not changed/,
    ["x[i], newV,", "x[i], v[i],", /old velocity, which is explicit Euler/],
    [" * step.inverseMass[i]", "", /Multiply by the inverse mass/],
    ["* step.inverseMass[i]", "/ step.mass[i]", /moved a pinned particle/],
    ["f[i]", "step.forces(x, v)[i]", /Find all forces before moving/],
  ],
  "implicit-euler": [
    /explicit step, which overshoots/,
    ["v, -dt * dt, 0", "v, 0, 0", /lacks the term −Δt²·K·v/],
    ["iteration < 1000", "iteration < 10", /iterate until the residual is small/],
    ["return filtered(sum)", "return sum", /pinned particle has changed its velocity/],
    ["Math.max(0, 1 - spring.length / length)", "1 - spring.length / length", /Leave that term out under compression/],
    ["dt * dt, dt)", "dt * dt, 0)", /Is Δt·D in the matrix/],
  ],
  "position-based": [
    /no constraint has been projected/,
    ["w[a] / (w[a] + w[b])", "0.5", /Share the error by inverse mass/],
    [/v: p\.map.*\)\)/, "v: freeV", /Set it to \(p − x\) \/ Δt/],
    ["sweep < 20", "sweep < 1", /sweep 20 times/],
    [/if \(w\[a\].*/, "", /three finite numbers for particle 0/],
  ],
  "spatial-hash": [
    /overlap, and are missing/,
    ["cellOf(box.max)", "cellOf(box.min)", /each box in every cell that it touches/],
    ["!tried.has(i) && ", "", /listed twice/],
    [" && overlap(boxes[i], box)", "", /Sharing a cell is not enough/],
    ["Math.floor(value / size)", "0 * value", /size the cells by the boxes/],
  ],
  "vertex-face": [
    /is missed/,
    ["if (isInside(low)) return", "return", /not inside the triangle/],
    ["[0, ...turns, 1]", "[0, 1]", /two roots between/],
    ["subtract(end[i], point), t)", "subtract(end[i], point), i === 0 ? t : 0)", /The triangle moves too/],
    ["if (isInside(low)) return low", "return isInside(low) ? low : null", /Go on to the next root/],
  ],
  friction: [
    /No impulse has been given/,
    ["if (approach <= 0) continue;", "", /only if the features approach/],
    ["Math.min(friction * push, speed / inverseMass)", "friction * push", /thrown the vertex backwards/],
    ["weights[k] ** 2", "Math.abs(weights[k])", /squares of the weights/],
    ["(1 + restitution)", "1", /normal impulse is wrong/],
  ],
  "impact-zones": [
    /belong in one zone/,
    ["grown ||= a !== b;", "", /Detect again after each round/],
    ["(isHeld(i) ? 1 : step.mass[i])", "1", /Weight the mean by mass/],
    ["step.inverseMass[i] === 0", "false", /is pinned, and its velocity has changed/],
    ["[rootOf(i), rootOf(vertices[0])]", "[rootOf(i), rootOf(0)]", /over this zone alone/],
  ],
};

test("there are eight exercises, each with its starter and three mistakes here", () => {
  expect(exercises.map(({ id }) => id)).toEqual(Object.keys(MISTAKES));
  expect(Math.min(...Object.values(MISTAKES).map(({ length }) => length))).toBeGreaterThanOrEqual(1 + 3);
});

describe.each(exercises)("exercise $id", (exercise) => {
  const [toStarter, ...mistakes] = MISTAKES[exercise.id];
  const solution = solutionOf(exercise.id);

  async function expectToldOf(code, message) {
    const failures = await failuresOf(exercise, code);
    expect(failures.map(({ failure }) => failure).join("\n")).toMatch(message);
    for (const { figure } of failures)
      expect(figure.marks.length + (figure.chart?.series.length ?? 0)).toBeGreaterThan(0);
  }

  test("passes a right solution", async () => expect(await failuresOf(exercise, solution)).toEqual([]));

  test("fails its starter, with a picture", () => expectToldOf(exercise.starter, toStarter));

  test.each(mistakes)("says what is wrong when %s becomes %s", (from, to, message) => {
    expect(solution).toMatch(from);
    return expectToldOf(solution.replace(from, to), message);
  });
});

describe("a student's code", () => {
  const file = (checks) =>
    `---\ntitle: T\n---\nTask\n## Starter\n\`\`\`js\n//\n\`\`\`\n## Checks\n\`\`\`js\n${checks}\n\`\`\`\n`;
  const echo = parseExercise("echo.md", file('check("One", () => expect(false, describe(student.f())));'));
  const outcomeOf = async (code) => (await failuresOf(echo, code))[0].failure;

  test.each([
    ["a syntax error", "function f() {\n  return 1 +* 2;\n}", /^line 2: SyntaxError/],
    ["a missing brace", "function f() {\n  return 1;\n", /^line 2: SyntaxError/],
    ["a thrown Error", "function f() {\n\n  throw new RangeError('too far');\n}", /^line 3: RangeError: too far/],
    ["a thrown string", "function f() {\n  const a = 1;\n  if (a) throw 'oops';\n}", /^line 3: Error: oops/],
    ["a wrong argument to a helper", "function f() {\n  return add([1, 2, 3]);\n}", /^line 2: TypeError/],
    ["a misspelt variable", "function f() {\n  totl = 1;\n}", /^line 2: ReferenceError.*totl/],
    ["a throw outside any function", "\nnull.x;\nfunction f() {}", /^line 2: TypeError/],
    ["an endless loop", "function f() {\n  for (;;) try { for (;;); } catch {}\n}", /^line \d: .*loop that never ends/],
    ["endless recursion", "function f() {\n  return 1 + f();\n}", /^line 2: .*stack overflow/],
    ["a hoard of memory", "function f() {\n  for (const all = []; ; ) all.push(new Float64Array(1e6));\n}", /128 MB/],
    ["a function of another name", "function g() {}", /must have a function called f/],
  ])("with %s is told so", async (_, code, message) => expect(await outcomeOf(code)).toMatch(message));

  test("finds only the language and the vector functions", async () => {
    const names = "fetch XMLHttpRequest WebSocket importScripts postMessage self window document localStorage";
    const more = "indexedDB process require std os setTimeout Date WebAssembly host check expect";
    const code = `function f() { return "${names} ${more} add".split(" ").filter((name) => name in globalThis); }`;
    expect(await outcomeOf(code)).toBe("[add]");
  });

  test("cannot change the checks, and gets the same random numbers in every run", async () => {
    const code = "function f() { globalThis.describe = Number.prototype.toPrecision = null; return Math.random(); }";
    const first = await outcomeOf(code);
    expect([first, await outcomeOf("const f = () => Math.random();")]).toEqual([
      expect.stringMatching(/^0\.\d+$/),
      first,
    ]);
  });

  test("can print", async () => {
    const { printed } = await mark(
      echo,
      "function f() { for (let i = 0; i < 999; i++) console.log('v', [1 / 3, NaN]); }",
    );
    expect([printed.length, printed[0]]).toEqual([100, "v [0.33333, NaN]"]);
  });

  test("is not blamed for a fault in the checks, which is given at its line in the exercise's file", async () => {
    await expect(mark(parseExercise("x.md", file("check(")), "")).rejects.toThrow(
      /checks are at fault: line 11: Syntax/,
    );
    const [{ failure }] = await failuresOf(parseExercise("x.md", file('check("One", () =>\nnull.x);')), "");
    expect(failure).toMatch(/^The check could not go on, at its own line 12: TypeError/);
  });
});
