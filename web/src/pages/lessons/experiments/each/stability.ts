import type { XY } from "../../../../lib/chart.ts";
import { formatNumber } from "../../../../lib/format.ts";
import { chain, displacements, label, mark } from "../kit.ts";
import type { Findings, Open, Scene2D } from "../outcome.ts";

interface Settings {
  count: number;
  mass: number;
  stiffness: number;
  nudge: number;
  integrator: string;
  /** In milliseconds. */
  dt: number;
}

/** The greatest ωΔt at which each is stable. */
const BOUNDS: Record<string, number | undefined> = { "symplectic-euler": 2, rk4: 2 * Math.SQRT2 };
const EXPLODED = 1; // m

export function run(open: Open, { count, mass, stiffness, nudge, integrator, dt }: Settings): Findings {
  const engine = open({ fps: 1000 / dt, solver: { integrator }, bodies: [chain(count, mass, stiffness, nudge)] });
  const { omega, mode } = open({ bodies: [chain(count, mass, stiffness)] }).probe("spectrum", {});
  const bound = BOUNDS[integrator];
  const sizes: XY[] = [];
  const frames: Scene2D[] = [];
  for (let step = 0; step <= 200; step++) {
    const moved = displacements(engine);
    const size = Math.max(...moved.map(Math.abs));
    const scale = 4 / Math.max(size, 1.3 * nudge);
    const tips = moved.map((value, i): XY => [i, value * scale]);
    sizes.push([step, size]);
    frames.push({
      caption:
        size > EXPLODED
          ? `Step ${step}: past ${EXPLODED} m. It has exploded.`
          : `Step ${step}. Displacements, up to ${formatNumber(1000 * size, 2)} mm.`,
      at: step,
      marks: [
        mark(
          "segments",
          "blue",
          tips.flatMap(([i, y]): XY[] => [
            [i, 0],
            [i, y],
          ]),
        ),
        mark("dots", "red", tips),
      ],
    });
    if (size > EXPLODED) break;
    engine.step();
  }
  return {
    values: {
      omega,
      limit: bound ? (1000 * bound) / omega : "∞",
      product: (omega * dt) / 1000,
      worst: Math.max(...sizes.map(([, size]) => size)),
    },
    view: [-1, -9.5, count + 1, 4.6],
    still: [
      mark("thin", "faint", [
        [0, 0],
        [count, 0],
      ]),
      mark(
        "line",
        "green",
        mode.map(([x], i) => [i, -6.5 + 1.3 * x]),
      ),
      label("The fastest mode", [count / 2, -9], "green"),
    ],
    frames,
    chart: {
      x: { label: "Step", range: [0, 200] },
      y: { label: "Displacement, m", log: true, range: [1e-7, 100] },
      series: [{ name: integrator, points: sizes }],
    },
  };
}
