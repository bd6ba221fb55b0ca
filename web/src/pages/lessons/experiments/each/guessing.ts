import type { Point } from "../../../../engine/protocol.ts";
import type { XY } from "../../../../lib/chart.ts";
import { label, mark, rectangle, times } from "../kit.ts";
import type { Findings, Open, Scene2D } from "../outcome.ts";

interface Settings {
  radius: number;
  apart: number;
  samples: number;
  tracking: boolean;
}

const SEGMENTS = 50;
const LENGTH = 0.04; // m
const CROSSING = 25;
const STEPS = 20;
const TRIALS = 40;

export function run(open: Open, { radius, apart, samples, tracking }: Settings): Findings {
  const along = times(SEGMENTS + 1, (i) => (i - CROSSING - 0.5) * LENGTH);
  const tubes = (places: number[]): ReturnType<Open> => {
    const tube = { type: "cable", radius, material: { density: 1 / LENGTH } };
    const bodies = [
      { ...tube, path: places.map((x) => [x, 0, 0]), velocity: [0, 0.5, 0] },
      { ...tube, path: places.map((z) => [0, apart, z]), velocity: [0, -0.5, 0] },
    ];
    return open({ fps: 1000, solver: { response: "segment-correction" }, bodies });
  };
  const engine = tubes(along);
  const descend = (pairs: XY[]): { distance: number; next: XY; tests: number }[] =>
    engine
      .probe("descend", { pairs: pairs.map(([a, b]) => [a, SEGMENTS + b]) })
      .map(({ next: [a, b], ...rest }) => ({ ...rest, next: [a, b - SEGMENTS] }));

  const walk: XY[] = [[15, 18]];
  let mostTests = 0;
  while (walk.length <= SEGMENTS) {
    const [{ next, tests }] = descend(walk.slice(-1));
    if (next.join() === walk[walk.length - 1].join()) break;
    walk.push(next);
    mostTests = Math.max(mostTests, tests);
  }

  // Without tracking, each step has only its own guesses: a new tracker, with another seed.
  const look = (seed: number, steps: number): number[] =>
    engine.probe("detect", { method: "closest-pairs", options: { samples, seed, range: 10 }, steps }).found;
  const trials = times(TRIALS, (trial) =>
    tracking ? look(trial, STEPS) : times(STEPS, (step) => look(trial * STEPS + step, 1)[0]),
  );
  const shareOfRuns = (holds: (found: number[], step: number) => boolean): XY[] =>
    times(STEPS, (step) => [step + 1, (100 * trials.filter((found) => holds(found, step)).length) / TRIALS]);
  const missed = shareOfRuns((found, step) => found[step] === 0);
  const never = shareOfRuns((found, step) => found.slice(0, step + 1).every((count) => count === 0));

  let seed = 7;
  const guess = (): number => {
    seed = (seed * 16807) % 2147483647;
    return seed % SEGMENTS;
  };
  let held: XY[] = [];
  const frames = times(STEPS + 1, (step): Scene2D => {
    if (step > 0)
      held = descend([...(tracking ? held : []), ...times(samples, (): XY => [guess(), guess()])]).map(
        ({ next }) => next,
      );
    const own = walk.slice(0, tracking ? step + 1 : Math.min(step + 1, 2));
    const marks = [
      mark("dots", "blue", held, { radius: 0.5 }),
      mark("line", "red", own),
      mark("rings", "red", own.slice(-1)),
    ];
    return {
      caption: `Step ${step}. Darker is nearer; the ring is pair (${own[own.length - 1].join(", ")}).`,
      at: step,
      marks,
    };
  });
  const places = times(17 * 17, (i): XY => [1 + 3 * (i % 17), 1 + 3 * Math.floor(i / 17)]);
  const map = descend(places).map(({ distance }, i) => {
    const [a, b] = places[i];
    return mark("area", "ink", rectangle(a - 1.5, b - 1.5, a + 1.5, b + 1.5), {
      shade: 0.5 * Math.exp(-2.5 * distance),
    });
  });

  // The pair that was found, by itself.
  const pair = tubes(along.slice(CROSSING, CROSSING + 2));
  pair.step();
  const { positions, velocities } = pair.state();
  const across = ([a, b, c, d]: Point[]): number => (c[1] + d[1] - a[1] - b[1]) / 2;
  return {
    values: {
      updates: walk.length - 1,
      arrival: `(${walk[walk.length - 1].join(", ")})`,
      mostTests,
      missed: missed[STEPS - 1][1],
      never: never[STEPS - 1][1],
      steps: STEPS,
      gap: across(positions),
      closing: across(velocities),
    },
    view: [-2, -6, 52, 51],
    still: [...map, label("Segment of one tube →", [25, -3.7])],
    frames,
    chart: {
      x: { label: "Step" },
      y: { label: "Contact missed, % of runs", range: [0, 100] },
      series: [
        { name: "in this step", points: missed },
        { name: "in every step so far", points: never },
      ],
    },
  };
}
