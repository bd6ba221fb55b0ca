import type { XY } from "../../../../lib/chart.ts";
import { formatNumber } from "../../../../lib/format.ts";
import { FLOOR, GRAVITY, mark, recorded, rectangle, times } from "../kit.ts";
import type { Findings, Open } from "../outcome.ts";

interface Settings {
  height: number;
  thickness: number;
  dt: number;
  velocity: number;
  method: string;
}

export function run(open: Open, { height, thickness, dt, velocity, method }: Settings): Findings {
  // The impulse method is for cables, so the mass is one end of a level cable of two particles.
  const drop = (speed: number): ReturnType<Open> =>
    open({
      fps: 1 / dt,
      gravity: GRAVITY,
      solver: { response: method, options: { "qp-collide": { regularisation: 0 } } },
      bodies: [
        {
          type: "cable",
          path: [
            [0, height, 0],
            [1, height, 0],
          ],
          radius: thickness,
          velocity: [0, speed, 0],
          material: { density: 2 },
        },
      ],
      obstacles: [FLOOR],
    });
  const stepOf = (engine: ReturnType<Open>): { y: number; change: number; multiplier: number } => {
    const before = engine.state().velocities[0][1];
    const active = recorded(engine).events.flatMap((event) => event.active);
    const { positions, velocities } = engine.state();
    const multiplier = active.find(({ vertices }) => vertices[0] === 0)?.strength ?? 0;
    return { y: positions[0][1], change: velocities[0][1] - before, multiplier };
  };
  const engine = drop(velocity);
  const steps = [{ y: height, change: 0, multiplier: 0 }, ...times(5, () => stepOf(engine))];
  const trail = steps.map(({ y }, step): XY => [0.022 * step, y]);
  const hasMultipliers = method === "qp-collide";
  const sweep = times(25, (i) => -3 + i / 4).map((speed) => ({ speed, ...stepOf(drop(speed)) }));
  return {
    values: {
      change: steps[1].change,
      multiplier: hasMultipliers ? steps[1].multiplier : "none",
      after: velocity + steps[1].change,
      gap: steps[1].y - thickness,
    },
    view: [-0.016, -0.012, 0.126, Math.max(0.075, ...steps.map(({ y }) => y + 1.3 * thickness))],
    still: [mark("area", "ink", rectangle(-0.016, -0.012, 0.126, 0), { shade: 0.3 })],
    frames: steps.map(({ multiplier }, step) => ({
      caption:
        step === 0
          ? "The start."
          : `Step ${step}.${hasMultipliers ? ` The contact is ${multiplier > 0 ? `active, λ = ${formatNumber(multiplier)}` : "not active"}.` : ""}`,
      at: velocity,
      marks: [
        mark("rings", "blue", trail.slice(0, step), { radius: thickness }),
        mark("dots", "blue", [trail[step]], { radius: thickness, shade: 0.35 }),
        mark(
          "arrows",
          "red",
          steps.slice(0, step + 1).flatMap((own, k): XY[] => [
            [trail[k][0], 0],
            [trail[k][0], 0.03 * own.multiplier],
          ]),
        ),
        ...(step === 0 ? [mark("arrows", "ink", [trail[0], [0, height + velocity * dt]])] : []),
      ],
    })),
    chart: {
      x: { label: "Velocity at the start, m/s" },
      y: { label: "In the first step" },
      series: [
        { name: "Δv, m/s", points: sweep.map(({ speed, change }) => [speed, change]) },
        ...(hasMultipliers
          ? [{ name: "λ, N·s", points: sweep.map(({ speed, multiplier }): XY => [speed, multiplier]) }]
          : []),
      ],
    },
  };
}
