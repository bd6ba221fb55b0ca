import type { XY } from "../../../../lib/chart.ts";
import { formatNumber, thinned } from "../../../../lib/format.ts";
import { GRAVITY, label, mark, numbersOf, recorded, rectangle, times } from "../kit.ts";
import type { Findings, Mark, Open, Scene2D } from "../outcome.ts";

interface Settings {
  count: number;
  mass: number;
  stiffness: number;
  length: number;
  dt: number;
  method: string;
  /** In per cent. */
  limit: number;
}

/** The jolt with which the chain reaches its limit is cut off here. */
const LONGEST_BAR = 1.45;
const PROJECTING = { integrator: "verlet", options: { verlet: { project: true } } };
const SOLVERS: Record<string, object> = {
  springs: {},
  projection: PROJECTING,
  programme: { response: "qp-collide", options: { "qp-collide": { regularisation: 0 } } },
};

/** How far one projection moves masses of 1 and 3 kg whose spring is 0.2 m too long. */
function projectPair(open: Open): number[] {
  const particles = [
    { position: [0, 0, 0], mass: 1 },
    { position: [1.2, 0, 0], mass: 3 },
  ];
  const engine = open({
    solver: PROJECTING,
    bodies: [{ type: "springs", particles, springs: [{ ends: [0, 1], length: 1 }] }],
  });
  engine.step();
  return engine.state().positions.map(([x], i) => Math.abs(x - particles[i].position[0]));
}

export function run(open: Open, { count, mass, stiffness, length, dt, method, limit }: Settings): Findings {
  const strainLimit = method === "programme" ? limit / 100 : undefined;
  const cable = {
    type: "cable",
    path: times(count + 1, (i) => [0, -i * length, 0]),
    material: { density: mass / length, springStiffness: stiffness, bend: 0, drag: 4, strainLimit },
    points: [{ vertices: [count], mass: mass / 2 }], // An end has only half a segment's mass.
    pins: [{ vertices: [0] }],
  };
  const engine = open({ fps: 1 / dt, gravity: GRAVITY, solver: SOLVERS[method], bodies: [cable] });
  const lengths: XY[] = [];
  const frames: Scene2D[] = [];
  let [strains, forces]: number[][] = [[], []];
  for (let step = 0; step <= 250; step++) {
    if (step > 0) forces = numbersOf(recorded(engine).events, "strain force");
    const heights = engine.state().positions.map(([, y]) => y);
    strains = times(count, (i) => (heights[i] - heights[i + 1]) / length - 1);
    lengths.push([step * dt, -heights[count]]);
    const bars = (sizes: number[], from: number, tone: "red" | "green"): Mark[] =>
      sizes.map((size, i) =>
        mark("area", tone, rectangle(from, heights[i + 1] + 0.015, from + size, heights[i] - 0.015), { shade: 0.7 }),
      );
    frames.push({
      caption: `${(step * dt).toFixed(2)} s. The top is stretched by ${formatNumber(100 * strains[0], 0)}%.`,
      at: step * dt,
      marks: [
        ...bars(
          strains.map((strain) => 0.45 * strain),
          0.12,
          "red",
        ),
        ...bars(
          forces.map((force) => -Math.min(0.11 * force, LONGEST_BAR)),
          -0.12,
          "green",
        ),
        mark(
          "line",
          "ink",
          heights.map((y) => [0, y]),
        ),
        mark(
          "dots",
          "blue",
          heights.slice(1).map((y) => [0, y]),
          { radius: 0.048 },
        ),
      ],
    });
  }
  const [light, heavy] = projectPair(open);
  return {
    values: {
      total: lengths[lengths.length - 1][1],
      topStrain: 100 * strains[0],
      forces: forces.map((force) => formatNumber(force, 1)).join(", ") || "none",
      light,
      heavy,
    },
    view: [-1.6, -2.6, 1.6, 0.35],
    still: [
      mark("line", "ink", [
        [-0.3, 0],
        [0.3, 0],
      ]),
      label("Strain", [0.85, 0.17], "red"),
      ...(method === "programme" ? [label("Limit's force", [-0.85, 0.17], "green")] : []),
    ],
    frames: thinned(frames, 126),
    chart: {
      x: { label: "Time, s" },
      y: { label: "Length, m", range: [0, 3] },
      series: [{ name: method, points: lengths }],
    },
  };
}
