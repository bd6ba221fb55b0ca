import type { XY } from "../../../../lib/chart.ts";
import { chain, displacements, label, mark, times, zigzag } from "../kit.ts";
import type { Findings, Open } from "../outcome.ts";

interface Settings {
  mass: number;
  stiffness: number;
  extension: number;
  integrator: string;
  dt: number;
}

export function run(open: Open, { mass, stiffness, extension, integrator, dt }: Settings): Findings {
  const engine = open({ fps: 1 / dt, solver: { integrator }, bodies: [chain(1, mass, stiffness, extension)] });
  const omega = engine.probe("spectrum", {}).omega;
  const start = engine.measure().energy;
  // In units of the start, so that the true orbit is the unit circle.
  const orbit: XY[] = [];
  const energies: XY[] = [];
  for (let step = 0; step <= 200; step++) {
    orbit.push([displacements(engine)[1] / extension, engine.state().velocities[1][0] / (omega * extension)]);
    energies.push([step, engine.measure().energy / start]);
    engine.step();
  }
  const ratios = energies.map(([, ratio]) => ratio);
  while (ratios.length <= 10_000 && !engine.step().divergence) ratios.push(engine.measure().energy / start);

  const reach = Math.max(1.5, ...orbit.map((point) => Math.hypot(...point)));
  const scaled = orbit.map(([x, v]): XY => [x / reach, v / reach]);
  const field = times(81, (i): XY => [((i % 9) - 4) / 4, (Math.floor(i / 9) - 4) / 4])
    .filter(([x, v]) => Math.hypot(x, v) > 0 && Math.hypot(x, v) < 1.1)
    .flatMap(([x, v]): XY[] => [
      [x, v],
      [x + 0.14 * v, v - 0.14 * x],
    ]);
  return {
    values: {
      ratio: ratios[100],
      least: Math.min(...ratios),
      most: Math.max(...ratios),
      steps: ratios.length - 1,
      factor: 1 + (omega * dt) ** 2,
      lower: 1 / (1 + (omega * dt) / 2),
      upper: 1 / (1 - (omega * dt) / 2),
    },
    view: [-1.5, -1.15, 1.5, 1.55],
    still: [
      mark("arrows", "faint", field),
      mark(
        "dashed",
        "ink",
        times(65, (i) => [Math.cos((i * Math.PI) / 32) / reach, Math.sin((i * Math.PI) / 32) / reach]),
      ),
      mark("line", "ink", [
        [-1.4, 1.2],
        [-1.4, 1.5],
      ]),
      label("x →", [1.3, -0.2]),
      label("v ↑", [-1.25, 0.75]),
    ],
    frames: scaled.map(([x, v], step) => ({
      caption: `Step ${step}. The true orbit is dashed.`,
      at: step,
      marks: [
        mark("line", "blue", scaled.slice(0, step + 1)),
        mark("line", "ink", zigzag([-1.4, 1.35], [x, 1.35], 0.07)),
        mark("dots", "red", [[x, v]]),
        mark("dots", "red", [[x, 1.35]], { radius: 0.11 }),
      ],
    })),
    chart: { x: { label: "Step" }, y: { label: "Energy ÷ start" }, series: [{ name: integrator, points: energies }] },
  };
}
