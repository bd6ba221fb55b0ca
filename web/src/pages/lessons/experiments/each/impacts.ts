import type { XY } from "../../../../lib/chart.ts";
import { formatNumber } from "../../../../lib/format.ts";
import { ball, mark, numbersOf, recorded, times } from "../kit.ts";
import type { Findings, Open, Scene2D } from "../outcome.ts";

interface Settings {
  method: string;
  restitution: number;
}

const RADIUS = 0.05; // m
/** A hair under two radii, so that neighbours touch. */
const APART = 2 * RADIUS * (1 - 1e-9);
const SETTLED = 1e-6; // m/s
const MAX_PASSES = 1000;
const SOLVERS: Record<string, object> = {
  simultaneous: { response: "huh-clusters" },
  pairwise: { response: "bridson", options: { bridson: { stiffness: 0 } } },
  averaging: { response: "average-zones" },
  triangle: { response: "huh-clusters" },
};

export function run(open: Open, { method, restitution }: Settings): Findings {
  const rise = (APART * Math.sqrt(3)) / 2;
  const places: XY[] =
    method === "triangle"
      ? [
          [-rise, 0],
          [0, APART / 2],
          [0, -APART / 2],
        ]
      : [
          [-APART, 0],
          [0, 0],
          [APART, 0],
        ];
  const engine = open({
    // A zone is found only if the step is long enough for its particles to meet.
    fps: method === "averaging" ? 6 : method === "pairwise" ? 1e4 : 100,
    contact: { restitution, friction: 0 },
    solver: SOLVERS[method],
    bodies: places.map(([x, y], i) => ball([x, y, 0], [i === 0 ? 1 : 0, 0, 0], RADIUS)),
  });
  const before = { ...engine.state(), ...engine.measure() };
  const { events } = recorded(engine);
  // One pass over the pairs can leave the first closing again, so it goes on until they are all done.
  const isClosing = (): boolean => {
    const [a, b, c] = engine.state().velocities.map(([x]) => x);
    return Math.max(a - b, b - c) > SETTLED;
  };
  for (let pass = 0; method === "pairwise" && pass < MAX_PASSES && isClosing(); pass++) engine.step();
  const after = { ...engine.state(), ...engine.measure() };
  const links = events
    .flatMap(({ contacts }) => contacts)
    .map(({ vertices }): XY[] => [places[vertices[0]], places[vertices[3]]]);

  // Before and after the impact, the balls are in free flight.
  const moments = times(61, (i) => (i - 20) / 160);
  const stateAt = (time: number): typeof before => (time <= 0 ? before : after);
  const frames = moments.map((time): Scene2D => {
    const { velocities } = stateAt(time);
    const now = places.map(([x, y], i): XY => [x + time * velocities[i][0], y + time * velocities[i][1]]);
    const arrows = now.flatMap(([x, y], i): XY[] => [
      [x, y],
      [x + 0.09 * velocities[i][0], y + 0.09 * velocities[i][1]],
    ]);
    const graph =
      time > 0 ? [mark("rings", "faint", places, { radius: RADIUS }), mark("segments", "green", links.flat())] : [];
    return {
      caption: time <= 0 ? "Before the impact." : "After it. Lines join the pairs that collided.",
      at: time,
      marks: [...graph, mark("dots", "blue", now, { radius: RADIUS, shade: 0.35 }), mark("arrows", "ink", arrows)],
    };
  });
  const [first, second, third] = after.velocities.map(([x, y]) => Math.sign(x) * Math.hypot(x, y));
  return {
    values: {
      first,
      second,
      third,
      rebounds: Number(first < -5e-4),
      momentum: after.momentum[0],
      energy: after.energy / before.energy,
      impulses:
        numbersOf(events, "impulse")
          .map((impulse) => formatNumber(impulse, 4))
          .join(", ") || "not solved for",
    },
    view: [-0.3, -0.22, 0.46, 0.22],
    still: [],
    frames,
    chart: {
      x: { label: "Time, s" },
      y: { label: "Share of the start", range: [0, 1.2] },
      series: [
        { name: "momentum", points: moments.map((time) => [time, stateAt(time).momentum[0] / before.momentum[0]]) },
        { name: "energy", points: moments.map((time) => [time, stateAt(time).energy / before.energy]) },
      ],
    },
  };
}
