// What an exercise's checks find as globals; see docs/lesson-files.md. `exercises/marking.ts` runs them.
import { describe, faultInVectors, host, isVector, located, seed } from "./runtime.js";
import { norm, subtract } from "./vectors.js";
import { decode, encode } from "./wire.js";

class Failure extends Error {}

const checks = [];
/** The case that is being tried. It is shown if the check ends there. */
let figure;
/** The functions that have been passed to the student's code in this call. */
let lent = [];

function expect(condition, message) {
  if (!condition) throw new Failure(typeof message === "function" ? message() : message);
}

const random = (low = 0, high = 1) => low + (high - low) * Math.random();

function callStudent(name, values) {
  lent = [];
  return decode(host(encode([name, values], (own) => lent.push(own) - 1)));
}

Object.assign(globalThis, {
  check: (name, body) => void checks.push({ name: String(name), body }),
  student: new Proxy(
    {},
    {
      get:
        (_, name) =>
        (...values) =>
          callStudent(name, values),
    },
  ),
  expect,
  describe,
  random,
  randomVector: (size = 1) => [random(-size, size), random(-size, size), random(-size, size)],
  times: (count, make) => Array.from({ length: count }, (_, i) => make(i)),
  near: (a, b, tolerance = 1e-9) => (Array.isArray(b) ? norm(subtract(a, b)) : Math.abs(a - b)) <= tolerance,
  expectVector(value, what) {
    expect(isVector(value), () => `${what} must be three finite numbers, and is ${describe(value)}.`);
    return value;
  },
  expectVectors(value, count, what) {
    const fault = faultInVectors(value, count, what);
    expect(!fault, `${fault}.`);
    return value;
  },
  work(action) {
    const before = Number(host(""));
    action();
    return Number(host("")) - before;
  },
  picture(caption) {
    figure = { caption, marks: [] };
  },
  draw(kind, tone, points, label) {
    figure ??= { caption: "", marks: [] };
    figure.marks.push({ kind, tone, points: points.map((point) => [...point]), label });
  },
  plot(x, y, curves) {
    const series = Object.entries(curves).map(([name, points]) => ({ name, points }));
    figure = { caption: figure?.caption ?? "", marks: [], chart: { x: { label: x }, y: { label: y }, series } };
  },
});

export const load = located((make) => {
  make();
  return JSON.stringify(checks.map(({ name }) => name));
});

/** Gives the message of a check that fails, and nothing for one that passes. */
export const run = located((index) => {
  seed(Number(index));
  figure = undefined;
  try {
    checks[index].body();
    return "";
  } catch (error) {
    if (error instanceof Failure) return error.message || "The check has failed.";
    throw error;
  }
});

export const lastFigure = () => JSON.stringify(figure ?? null);

export const answer = located((text) => {
  const [number, values] = decode(text);
  return encode(lent[number](...values));
});
