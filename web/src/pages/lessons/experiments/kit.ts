// Small bodies and shapes that several experiments use.

import type { Engine } from "../../../engine/engine.ts";
import type { Point, WholeEvent } from "../../../engine/protocol.ts";
import type { XY } from "../../../lib/chart.ts";
import type { Mark, Tone } from "./outcome.ts";

export const GRAVITY = [0, -10, 0];
export const FLOOR = { type: "plane" };

export function times<Item>(count: number, item: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => item(index));
}

export function mark(kind: Mark["kind"], tone: Tone, points: XY[], more: Partial<Mark> = {}): Mark {
  return { kind, tone, points, ...more };
}

export function label(text: string, at: XY, tone: Tone = "ink"): Mark {
  return mark("text", tone, [at], { text });
}

/** A closed outline. */
export function rectangle(left: number, bottom: number, right: number, top: number): XY[] {
  return [
    [left, bottom],
    [right, bottom],
    [right, top],
    [left, top],
    [left, bottom],
  ];
}

export function zigzag([x0, y0]: XY, [x1, y1]: XY, halfWidth: number, turns = 12): XY[] {
  const length = Math.hypot(x1 - x0, y1 - y0) || 1;
  return times(turns + 3, (i) => {
    const along = i / (turns + 2);
    const aside = i <= 1 || i > turns ? 0 : ((i % 2 === 0 ? 1 : -1) * halfWidth) / length;
    return [x0 + along * (x1 - x0) - aside * (y1 - y0), y0 + along * (y1 - y0) + aside * (x1 - x0)];
  });
}

export function ball(position: Point, velocity: Point, radius: number, mass = 1): object {
  return { type: "springs", radius, particles: [{ position, velocity, mass }], springs: [] };
}

/** A pinned particle, and then `count` masses along x on springs 10 m long, with the last moved out by `offset`. */
export function chain(count: number, mass: number, stiffness: number, offset = 0): Chain {
  return {
    type: "springs",
    pins: [{ vertices: [0] }],
    particles: times(count + 1, (i) => ({ mass, position: [SPACING * i + (i === count ? offset : 0), 0, 0] })),
    springs: times(count, (i) => ({ ends: [i, i + 1], stiffness, length: SPACING })),
  };
}

const SPACING = 10;

interface Chain {
  type: "springs";
  pins: { vertices: number[] }[];
  particles: object[];
  springs: object[];
}

/** How far each particle of a `chain` is from its place at rest. */
export function displacements(engine: Engine): number[] {
  return engine.state().positions.map(([x], i) => x - SPACING * i);
}

/** One step, with what was recorded inside it. Throws if it diverges. */
export function recorded(engine: Engine): { events: WholeEvent[]; unresolved: boolean } {
  const { divergence, unresolved } = engine.record(true);
  if (divergence) throw new Error(`The simulation has stopped: ${divergence}`);
  return { events: engine.wholeEvents(), unresolved };
}

export function numbersOf(events: WholeEvent[], name: string): number[] {
  return events.flatMap(({ numbers }) => numbers.filter(([own]) => own === name).map(([, value]) => value));
}

/** The threads of a grid of `side` × `side` vertices. */
export function threads(points: XY[], side: number, tone: Tone): Mark[] {
  return times(side, (i) => [
    mark(
      "thin",
      tone,
      times(side, (j) => points[i * side + j]),
    ),
    mark(
      "thin",
      tone,
      times(side, (j) => points[j * side + i]),
    ),
  ]).flat();
}
