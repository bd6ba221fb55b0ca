// The first thing that runs in a sandbox. The files of this folder run only there, under QuickJS.
import * as vectors from "./vectors.js";

/** The only way out: it takes and gives a string or an ArrayBuffer. See `sandbox.ts`. */
export const { host } = globalThis;
const { print } = globalThis;
delete globalThis.host;
delete globalThis.print;

/** A value as a message shows it. */
export function describe(value) {
  if (typeof value === "number") return String(Number(value.toPrecision(5)));
  if (Array.isArray(value)) return `[${value.slice(0, 8).map(describe).join(", ")}${value.length > 8 ? ", …" : ""}]`;
  if (typeof value !== "object" || value === null) return String(value);
  const entries = Object.entries(value).slice(0, 8);
  return `{ ${entries.map(([key, own]) => `${key}: ${describe(own)}`).join(", ")} }`;
}

const log = (...values) => print(values.map(describe).join(" "));
Object.assign(globalThis, vectors, { console: { log, info: log, warn: log, error: log } });

export function isVector(value) {
  return value?.length === 3 && Number.isFinite(value[0]) && Number.isFinite(value[1]) && Number.isFinite(value[2]);
}

/** Why `value` is not `count` finite vectors, or null if it is. */
export function faultInVectors(value, count, what) {
  if (!Array.isArray(value) || value.length !== count)
    return `${what} must be a list of ${count} vectors, one for each particle, and is ${describe(value)}`;
  const odd = value.findIndex((own) => !isVector(own));
  return odd < 0 ? null : `${what} must hold three finite numbers for particle ${odd}, and has ${describe(value[odd])}`;
}

/** Marsaglia's xorshift takes the place of Math.random, so that every run repeats. */
export function seed(number) {
  let state = Math.imul(number + 1, 0x9e3779b1);
  Math.random = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}
seed(0);

// Only an Error knows where it was thrown, so `Sandbox.load` sends every `throw` through this setter.
let lastThrow;
Object.defineProperty(globalThis, "thrownHere", {
  set(value) {
    lastThrow = { value, stack: new Error().stack };
  },
});

/** `action`, but whatever it throws has a stack. */
export function located(action) {
  return (message) => {
    try {
      return action(message);
    } catch (error) {
      if (error instanceof Error || !lastThrow || lastThrow.value !== error) throw error;
      throw Object.assign(new Error(describe(error)), { stack: lastThrow.stack });
    }
  };
}
