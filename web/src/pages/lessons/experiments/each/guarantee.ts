import type { XY } from "../../../../lib/chart.ts";
import { formatNumber } from "../../../../lib/format.ts";
import { ball, FLOOR, mark, numbersOf, recorded, rectangle } from "../kit.ts";
import type { Findings, Open } from "../outcome.ts";

interface Settings {
  height: number;
  thickness: number;
  stiffness: number;
  dt: number;
  speed: number;
  cap: number;
}

export function run(open: Open, { height, thickness, stiffness, dt, speed, cap }: Settings): Findings {
  const engine = open({
    fps: 1 / dt,
    solver: { response: "stiffening-springs", options: { "stiffening-springs": { stiffness, maxDoublings: cap } } },
    bodies: [ball([0, height, 0], [0, -speed, 0], thickness)],
    obstacles: [FLOOR],
  });
  const { events, unresolved } = recorded(engine);
  const trials = events.filter(({ stage }) => stage === "trials");
  const ends = trials.map(({ positions }, i): XY => [0.008 * (i + 1.5), positions[0][1]]);
  const stiffnesses = numbersOf(trials, "stiffness");
  const last = stiffnesses[stiffnesses.length - 1];
  const isAccepted = (i: number): boolean => !unresolved && i === trials.length - 1;
  const right = 0.008 * Math.max(13, trials.length + 2);
  const start = mark("dots", "ink", [[0, height]]);
  const bottom = Math.min(-0.04, ends[0][1] - 0.005);
  const { positions, velocities } = engine.state();
  return {
    values: {
      doublings: Math.log2(last / stiffness),
      last,
      velocity: velocities[0][1],
      moved: positions[0][1] - height,
      short: 1000 * (thickness / 2 - ends[ends.length - 1][1]),
      verdict: unresolved ? "refused, and the mass stays where it was" : "accepted",
    },
    view: [-0.008, bottom, right, height + 0.012],
    still: [
      mark("area", "ink", rectangle(-0.008, bottom, right, 0), { shade: 0.12 }),
      mark("dashed", "red", [
        [-0.008, thickness / 2],
        [right, thickness / 2],
      ]),
      start,
    ],
    frames: [
      {
        caption: "A step must end above the dashed line.",
        marks: [
          mark("arrows", "ink", [
            [0, height],
            [0, height - speed * dt],
          ]),
        ],
      },
      ...trials.map((_, i) => ({
        caption: `Trial ${i + 1}, ${i === 0 ? "with no spring" : `k = ${formatNumber(stiffnesses[i])} N/m`}: ${isAccepted(i) ? "accepted" : "rejected"}.`,
        at: i + 1,
        marks: ends.slice(0, i + 1).flatMap(([x, y], k) => [
          mark("thin", "faint", [
            [x, height],
            [x, y],
          ]),
          isAccepted(k) ? mark("dots", "green", [[x, y]]) : mark("rings", "red", [[x, y]]),
        ]),
      })),
    ],
    chart: {
      x: { label: "Trial" },
      y: { label: "Stiffness, N/m", log: true },
      series: [
        { name: "the contact's spring", style: "marked", points: stiffnesses.map((k, i): XY => [i + 1, k]).slice(1) },
      ],
    },
  };
}
