// Turns the core's calls, which are flat lists of numbers, into calls of a student's functions.
// `wasm/script_methods.cpp` is the other side, and `wasm/script_call.hpp` numbers the roles and questions.
import { describe, faultInVectors, host, isVector, located, seed } from "./runtime.js";
import { add, addScaled, subtract } from "./vectors.js";

const [FORCES, EXTERNAL_FORCES, PROXIMITIES, IMPACTS, ITERATION, ZONE] = [0, 1, 2, 3, 4, 5];

let makeFunctions;
let own;

export const load = located((make) => {
  makeFunctions = make;
  own = make();
  return Object.keys(own)
    .filter((name) => typeof own[name] === "function")
    .join(" ");
});

/** The code starts afresh in each frame, so that a frame does not depend on how it was reached. */
export const beginFrame = located((frame) => {
  seed(Number(frame));
  own = makeFunctions();
});

class Reader {
  constructor(buffer) {
    this.numbers = new Float64Array(buffer);
    this.at = 0;
  }
  number() {
    return this.numbers[this.at++];
  }
  vector() {
    const { numbers, at } = this;
    this.at += 3;
    return [numbers[at], numbers[at + 1], numbers[at + 2]];
  }
  four(read) {
    return [read.call(this), read.call(this), read.call(this), read.call(this)];
  }
  /** As many as are left. */
  list(read) {
    const items = [];
    while (this.at < this.numbers.length) items.push(read.call(this));
    return items;
  }
}

/** Each part is a number, or a list of numbers or of short lists. Plain loops are much the fastest under QuickJS. */
function pack(...parts) {
  const numbers = [];
  for (const part of parts) {
    if (typeof part !== "object") numbers.push(part);
    else for (let i = 0; i < part.length; i++) pushAll(numbers, part[i]);
  }
  return new Float64Array(numbers).buffer;
}

function pushAll(numbers, item) {
  if (typeof item !== "object") numbers.push(item);
  else if (item.length === 3) numbers.push(item[0], item[1], item[2]);
  else numbers.push(item[0], item[1]);
}

const ask = (...parts) => new Reader(host(pack(...parts)));

function checked(vectors, step, what) {
  const fault = faultInVectors(vectors, step.mass.length, what);
  if (fault) throw new TypeError(fault);
  return vectors;
}

function readSprings({ numbers: n, at }) {
  const springs = [];
  for (let i = at; i < n.length; i += 5)
    springs.push({ a: n[i], b: n[i + 1], length: n[i + 2], stiffness: n[i + 3], damping: n[i + 4] });
  return springs;
}

function readStep(input) {
  const step = { dt: input.number(), mass: [], inverseMass: [] };
  const [x, v] = [[], []];
  for (let left = input.number(); left > 0; left--) {
    step.mass.push(input.number());
    step.inverseMass.push(input.number());
    x.push(input.vector());
    v.push(input.vector());
  }
  // Many methods never look at the springs, which outnumber the particles.
  let springs;
  Object.defineProperty(step, "springs", { enumerable: true, get: () => (springs ??= readSprings(input)) });
  step.iteration = (at, residual = 0) => void ask(ITERATION, checked(at, step, "x in step.iteration"), residual);
  return { step, x, v };
}

/** Adds to `f` what the student's `force` gives and, `withSprings`, what their `springForce` does. */
function addOwnForces(f, step, x, v, withSprings) {
  for (const spring of withSprings && own.springForce ? step.springs : []) {
    const { a, b } = spring;
    const force = own.springForce(spring, x[a], x[b], v[a], v[b]);
    if (!isVector(force)) throw new TypeError(`springForce must return three finite numbers, not ${describe(force)}`);
    f[a] = add(f[a], force);
    f[b] = subtract(f[b], force);
  }
  if (!own.force) return f;
  return checked(own.force(step, x, v), step, "What force returns").map((force, i) => add(force, f[i]));
}

function forces(input) {
  const { step, x, v } = readStep(input);
  const zeros = x.map(() => [0, 0, 0]);
  return pack(addOwnForces(zeros, step, x, v, true));
}

function advance(input) {
  const { step, x, v } = readStep(input);
  const forcesAt = (name, withSprings) => (at, velocities) => {
    const question = withSprings && !own.springForce ? FORCES : EXTERNAL_FORCES;
    const answer = ask(question, checked(at, step, `x in ${name}`), checked(velocities, step, `v in ${name}`));
    return addOwnForces(answer.list(answer.vector), step, at, velocities, withSprings);
  };
  step.forces = forcesAt("step.forces", true);
  step.externalForces = forcesAt("step.externalForces", false);
  const end = own.advance(step, x, v);
  return pack(checked(end?.x, step, "The x that advance returns"), checked(end?.v, step, "The v that advance returns"));
}

function findPairs(input) {
  const boxes = input.list(() => {
    const [[x0, x1, y0], [y1, z0, z1]] = [input.vector(), input.vector()];
    return { min: [x0, y0, z0], max: [x1, y1, z1] };
  });
  const count = boxes.length;
  const pairs = own.findPairs(boxes);
  if (!Array.isArray(pairs)) throw new TypeError(`findPairs must return a list of pairs, not ${describe(pairs)}`);
  const isBox = (i) => Number.isInteger(i) && i >= 0 && i < count;
  // The core wants each pair once.
  const keys = new Set();
  for (const pair of pairs) {
    if (!isBox(pair?.[0]) || !isBox(pair[1]) || pair[0] === pair[1])
      throw new TypeError(`findPairs must give the numbers of two different boxes, not ${describe(pair)}`);
    keys.add(Math.min(pair[0], pair[1]) * count + Math.max(pair[0], pair[1]));
  }
  return pack([...keys].map((key) => [Math.floor(key / count), key % count]));
}

const narrowPhase = (name) => (input) => {
  const time = own[name](input.four(input.vector), input.four(input.vector), input.number());
  if (time === null) return pack();
  if (typeof time === "number" && time >= 0 && time <= 1) return pack(time);
  throw new TypeError(`${name} must return a time from 0 to 1, or null, not ${describe(time)}`);
};

function readContacts(input) {
  return input.list(() => ({
    vertices: input.four(input.number),
    weights: input.four(input.number),
    normal: input.vector(),
    thickness: input.number(),
    friction: input.number(),
    restitution: input.number(),
    time: input.number(),
  }));
}

function correct(input) {
  const { step, x, v } = readStep(input);
  step.zone = (vertices) => void ask(ZONE, [...vertices]);
  const detector = {
    proximities: (at) => readContacts(ask(PROXIMITIES, checked(at, step, "x in detector.proximities"))),
    impacts(from, velocities, keep = 0.5) {
      checked(from, step, "x in detector.impacts");
      checked(velocities, step, "v in detector.impacts");
      const to = from.map((start, i) => addScaled(start, velocities[i], step.dt));
      return readContacts(ask(IMPACTS, from, to, Math.min(Math.max(keep, 0), 1) || 0));
    },
  };
  return pack(checked(own.correct(step, detector, x, v), step, "What correct returns"));
}

const ROLES = [forces, advance, findPairs, narrowPhase("vertexFace"), narrowPhase("edgeEdge"), correct];

export const run = located((buffer) => {
  const input = new Reader(buffer);
  return ROLES[input.number()](input);
});
