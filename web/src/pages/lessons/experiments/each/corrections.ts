import type { XY } from "../../../../lib/chart.ts";
import { formatNumber } from "../../../../lib/format.ts";
import { ball, FLOOR, label, mark, rectangle, times } from "../kit.ts";
import type { Findings, Open } from "../outcome.ts";

interface Settings {
  dt: number;
  corrected: string;
  integrator: string;
}

const RADIUS = 0.01; // m
const OVERLAP = 0.001; // m
const STEPS = 10;

export function run(open: Open, { dt, corrected, integrator }: Settings): Findings {
  const gaps = Object.fromEntries(
    ["position", "speed", "acceleration"].map((name) => [`${name}Gap`, name === corrected ? 1 : 0]),
  );
  const options = { "volino-global": { ...gaps, pull: true, asPrinted: true, regularisation: 0, tolerance: 1e-12 } };
  const engine = open({
    fps: 1 / dt,
    solver: { response: "volino-global", integrator, options },
    bodies: [ball([0, RADIUS - OVERLAP, 0], [0, 0, 0], RADIUS)],
    obstacles: [FLOOR],
  });
  const errors = times(STEPS + 1, (step): XY => {
    if (step > 0) engine.step();
    return [step, 1000 * (engine.state().positions[0][1] - RADIUS)];
  });
  const trail = errors.map(([step, error]): XY => [step, 3 * error]);
  return {
    values: { first: errors[1][1], second: errors[2][1], third: errors[3][1], lasting: Math.abs(errors[STEPS][1]) },
    view: [-1, -4.4, STEPS + 1, 2.6],
    still: [
      mark("area", "red", rectangle(-1, -4.4, STEPS + 1, 0), { shade: 0.1 }),
      mark("dashed", "ink", [
        [-1, 0],
        [STEPS + 1, 0],
      ]),
      label("Too near", [8.5, -3.7], "red"),
    ],
    frames: errors.map(([step, error]) => ({
      caption: `Step ${step}: ${formatNumber(error, 3)} mm from the target.`,
      at: step,
      marks: [
        mark("thin", "blue", trail.slice(0, step + 1)),
        mark("rings", "blue", trail.slice(0, step), { radius: 0.3 }),
        mark("dots", "blue", [trail[step]], { radius: 0.3 }),
      ],
    })),
    chart: {
      x: { label: "Step" },
      y: { label: "Gap error, mm", range: [-1, 0.5] },
      series: [{ name: corrected === "acceleration" ? integrator : corrected, style: "marked", points: errors }],
    },
  };
}
