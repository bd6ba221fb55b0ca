import type { XY } from "../../../../lib/chart.ts";
import { thinned } from "../../../../lib/format.ts";
import { FLOOR, label, mark, rectangle, times } from "../kit.ts";
import type { Findings, Mark, Open } from "../outcome.ts";

interface Settings {
  friction: number;
  kept: number;
  angle: number;
  dt: number;
}

const SECONDS = 1.6;
const STILL = 1e-4; // m, in the whole run.
const NAMES = ["Volino", "Huh"];

export function run(open: Open, { friction, kept, angle, dt }: Settings): Findings {
  const [sine, cosine] = [Math.sin, Math.cos].map((of) => of((angle * Math.PI) / 180));
  const steps = Math.round(SECONDS / dt);
  // The floor stays level, and gravity leans.
  const runs = [
    { response: "volino-global" },
    { response: "huh-clusters", options: { "huh-clusters": { slidingKept: kept } } },
  ].map((solver) => {
    const engine = open({
      fps: 1 / dt,
      gravity: [10 * sine, -10 * cosine, 0],
      contact: { friction },
      solver,
      bodies: [{ type: "cloth", grid: { size: [0.2, 0.2], vertices: [3, 3] }, position: [0, 0.002, 0] }],
      obstacles: [FLOOR],
    });
    return times(steps + 1, (step) => {
      if (step > 0) engine.step();
      const { positions, velocities } = engine.state();
      return { slid: positions[4][0], speed: velocities[4][0] };
    });
  });

  const reach = Math.max(1, ...runs.map((states) => states[steps].slid));
  const onSlope = (lane: number, along: number, above: number): XY => [
    1.15 * lane + along * cosine + above * sine,
    -along * sine + above * cosine,
  ];
  const patch = (lane: number, slid: number): Mark[] => {
    const along = 0.15 + (0.75 * slid) / reach;
    const [x, y] = onSlope(lane, along, 0);
    const cone = [
      onSlope(lane, along, 0),
      onSlope(lane, along - 0.3 * friction, 0.3),
      onSlope(lane, along + 0.3 * friction, 0.3),
    ];
    return [
      ...(lane === 0 ? [mark("area", "green", cone)] : []),
      mark(
        "area",
        lane === 0 ? "blue" : "red",
        rectangle(along - 0.1, 0, along + 0.1, 0.035).map(([u, v]) => onSlope(lane, u, v)),
        { shade: 1 },
      ),
      mark("arrows", "ink", [
        [x, y + 0.36],
        [x, y + 0.04],
      ]),
    ];
  };
  const [volino, huh] = runs;
  const half = steps >> 1;
  return {
    values: {
      acceleration: (volino[steps].speed - volino[half].speed) / ((steps - half) * dt),
      slid: volino[steps].slid,
      slides: Number(volino[steps].slid > STILL),
      creep: huh[steps].speed,
      steepest: (Math.atan(friction) * 180) / Math.PI,
    },
    view: [-0.1, -0.9, 2.3, 0.4],
    still: NAMES.flatMap((name, lane) => [
      mark("area", "ink", [onSlope(lane, 0, 0), onSlope(lane, 1.05, 0), [1.15 * lane, -1.05 * sine]], { shade: 0.12 }),
      label(name, [1.15 * lane + 0.4, -0.82], lane === 0 ? "blue" : "red"),
    ]),
    frames: thinned(
      times(steps + 1, (step) => step),
      81,
    ).map((step) => ({
      caption: `${(step * dt).toFixed(2)} s. The arrow is weight; the cone, what friction can hold.`,
      at: step * dt,
      marks: runs.flatMap((states, lane) => patch(lane, states[step].slid)),
    })),
    chart: {
      x: { label: "Time, s" },
      y: { label: "Speed, m/s" },
      series: runs.map((states, lane) => ({
        name: NAMES[lane],
        points: states.map(({ speed }, step) => [step * dt, speed]),
      })),
    },
  };
}
