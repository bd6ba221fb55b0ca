import type { XY } from "../../../../lib/chart.ts";
import { counted } from "../../../../lib/format.ts";
import { chain, label, mark, recorded, rectangle } from "../kit.ts";
import type { Findings, Open, Scene2D } from "../outcome.ts";

interface Settings {
  count: number;
  mass: number;
  stiffness: number;
  dt: number;
  pull: number;
  solver: string;
  cap: number;
}

const TETHER = 1000; // m

export function run(open: Open, { count, mass, stiffness, dt, pull, solver, cap }: Settings): Findings {
  // A very slack spring, stretched very far, is a constant force.
  const body = chain(count, mass, stiffness);
  const pattern = open({ bodies: [body] }).probe("spectrum", {}).blocks;
  body.particles.push({ position: [10 * count + TETHER + 1, 0, 0] });
  body.springs.push({ ends: [count, count + 1], stiffness: pull / TETHER, length: 1 });
  body.pins.push({ vertices: [count + 1] });
  const stepWith = (integrator: string): ReturnType<typeof recorded> & { speeds: number[] } => {
    const options = { "implicit-euler": { maxIterations: cap, precondition: false, tolerance: 1e-9 } };
    const engine = open({ fps: 1 / dt, solver: { integrator, options }, bodies: [body] });
    return {
      ...recorded(engine),
      speeds: engine
        .state()
        .velocities.slice(0, count + 1)
        .map(([x]) => x),
    };
  };
  const exact = stepWith("implicit-banded").speeds;
  const { events, speeds } = stepWith(solver);
  const iterations = events.filter(({ iteration }) => iteration > 0);

  const frameOf = (caption: string, at: number, moving: number[]): Scene2D => {
    const points = moving.map((speed, i): XY => [i / count, (0.55 * speed) / exact[count]]);
    return {
      caption,
      at,
      marks: [
        mark("line", "blue", points),
        mark(
          "segments",
          "red",
          points.flatMap(([x], i): XY[] =>
            moving[i] === 0
              ? []
              : [
                  [x, -0.04],
                  [x, -0.1],
                ],
          ),
        ),
      ],
    };
  };
  const reached = (moving: number[]): number => moving.filter((speed) => speed !== 0).length;
  const between = iterations.map(({ iteration, positions }) => {
    const moving = positions.slice(0, count + 1).map(([x], i) => (x - 10 * i) / dt);
    return frameOf(`Iteration ${iteration}: ${counted(reached(moving), "particle")} moving.`, iteration, moving);
  });
  return {
    values: {
      reached: reached(speeds),
      residual: iterations.at(-1)?.residual ?? "none",
      tip: speeds[count],
      exact: exact[count],
    },
    view: [-0.04, -0.22, 1.1, 0.72],
    still: [
      mark(
        "dots",
        "ink",
        pattern.map(([i, j]) => [0.03 + (0.3 * j) / count, 0.68 - (0.3 * i) / count]),
        { radius: 0.003 },
      ),
      mark("thin", "faint", rectangle(0.02, 0.37, 0.34, 0.69)),
      label("Matrix", [0.47, 0.63]),
      mark(
        "dashed",
        "faint",
        exact.map((speed, i) => [i / count, (0.55 * speed) / exact[count]]),
      ),
      mark("thin", "ink", [
        [0, -0.07],
        [1, -0.07],
      ]),
      mark("arrows", "ink", [
        [1, -0.07],
        [1.09, -0.07],
      ]),
      label("Anchor", [0.1, -0.18]),
      label("Tip", [0.97, -0.18]),
    ],
    frames: [
      frameOf(
        "Speed along the cable. The answer is dashed.",
        0,
        speeds.map(() => 0),
      ),
      ...(between.length > 0 ? between : [frameOf("One sweep down the cable, and one back.", 1, speeds)]),
    ],
    chart: {
      x: { label: "Iteration" },
      y: { label: "Relative residual", log: true },
      series: [
        {
          name: iterations.length > 0 ? "conjugate gradients" : "block LU does not iterate",
          points: iterations.map(({ iteration, residual }) => [iteration, residual ?? 0]),
        },
      ],
    },
  };
}
