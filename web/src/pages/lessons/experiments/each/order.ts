import type { XY } from "../../../../lib/chart.ts";
import { thinned } from "../../../../lib/format.ts";
import { chain, displacements, label, mark, times } from "../kit.ts";
import type { Findings, Open } from "../outcome.ts";

interface Settings {
  mass: number;
  stiffness: number;
  extension: number;
  integrator: string;
  startUp: boolean;
}

const STEP_COUNTS = [500, 1000, 2000];
const TONES = ["red", "green", "blue"] as const;

export function run(open: Open, { mass, stiffness, extension, integrator, startUp }: Settings): Findings {
  const exact = (time: number): number => extension * Math.cos(Math.sqrt(stiffness / mass) * time);
  const errors = STEP_COUNTS.map((steps) => {
    const solver = { integrator, options: { verlet: { startUp } } };
    const engine = open({ fps: steps, solver, bodies: [chain(1, mass, stiffness, extension)] });
    return times(steps, (i): XY => {
      engine.step();
      return [(i + 1) / steps, displacements(engine)[1] - exact((i + 1) / steps)];
    });
  });
  const worst = errors.map((curve) => Math.max(...curve.map(([, error]) => Math.abs(error))));
  const curves = errors.map((curve) =>
    thinned(curve, 101).map(([time, error]): XY => [time, (0.25 * error) / worst[0]]),
  );
  const guide = (order: number): XY[] => STEP_COUNTS.map((steps) => [1000 / steps, worst[0] * (500 / steps) ** order]);
  return {
    values: { order: Math.log2(worst[0] / worst[2]) / 2, gain: worst[1] / worst[2], coarse: worst[0], fine: worst[2] },
    view: [-0.02, -0.36, 1.02, 0.62],
    still: [
      mark("thin", "faint", [
        [0, 0],
        [1, 0],
      ]),
      mark(
        "line",
        "faint",
        times(101, (i) => [i / 100, 0.45 + (0.12 * exact(i / 100)) / extension]),
      ),
      ...STEP_COUNTS.map((steps, k) => label(`${1000 / steps} ms`, [0.17 + 0.33 * k, -0.33], TONES[k])),
    ],
    frames: times(101, (i) => ({
      caption: `${(i / 100).toFixed(2)} s. The motion, and each step's error.`,
      marks: [
        mark("dots", "ink", [[i / 100, 0.45 + (0.12 * exact(i / 100)) / extension]]),
        ...curves.map((curve, k) => mark(k === 1 ? "dashed" : "line", TONES[k], curve.slice(0, i + 1))),
      ],
    })),
    chart: {
      x: { label: "Step, ms", log: true, range: [0.4, 2.2] },
      y: { label: "Worst error, m", log: true },
      series: [
        { name: integrator, style: "marked", points: STEP_COUNTS.map((steps, k) => [1000 / steps, worst[k]]) },
        ...[1, 2, 4].map((order) => ({ name: `order ${order}`, style: "guide" as const, points: guide(order) })),
      ],
    },
  };
}
