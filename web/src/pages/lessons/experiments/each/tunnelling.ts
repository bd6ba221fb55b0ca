import type { Point } from "../../../../engine/protocol.ts";
import type { XY } from "../../../../lib/chart.ts";
import { ball, mark, rectangle, times } from "../kit.ts";
import type { Findings, Mark, Open } from "../outcome.ts";

interface Settings {
  thickness: number;
  dt: number;
  speed: number;
  method: string;
}

const PHASES = 1000;
const SPEEDS = [0.1, 0.2, 0.25, 0.5, 1, 2, 5, 10];
const WALL: Point[] = [
  [0, -1, -1],
  [0, 1, -1],
  [0, 0, 1],
];

export function run(open: Open, { thickness, dt, speed, method }: Settings): Findings {
  const engine = open({ bodies: [ball([0, 0, 0], [0, 0, 0], 0.001)] });
  /** For each start, whether the step before the wall's middle or the step across it reports a hit. */
  const catches = (travel: number, count: number): boolean[] => {
    const motions = times(2 * count, (i): [Point[], Point[]] => {
      const from = travel * ((i % 2) - 1 - ((i >> 1) + 0.5) / count);
      return [
        [[from, 0, 0], ...WALL],
        [[from + travel, 0, 0], ...WALL],
      ];
    });
    const answers = engine.probe("narrow", { method, features: "vertex-face", thickness: thickness / 2, motions });
    return times(count, (i) => answers[2 * i].time !== null || answers[2 * i + 1].time !== null);
  };
  const share = (list: boolean[]): number => list.filter(Boolean).length / list.length;
  const theory = (v: number): number => Math.min(1, thickness / (v * dt));

  const travel = speed * dt;
  const rows = catches(travel, 40);
  const strobe = (step: number): Mark[] =>
    rows.flatMap((caught, row) => {
      const places = times(
        step + 1,
        (k) => (travel * (k - 2 - (row + 0.5) / rows.length)) / Math.max(travel, 2 * thickness),
      );
      const y = 1.6 - (3.2 * row) / (rows.length - 1);
      const stopsAt = places.findIndex((x) => x * Math.max(travel, 2 * thickness) >= -thickness / 2);
      const isStopped = caught && stopsAt >= 0;
      const trail = (isStopped ? places.slice(0, stopsAt) : places).map((x): XY => [x, y]);
      return [mark("dots", "blue", trail, { radius: 0.025 }), ...(isStopped ? [mark("rings", "red", [[0, y]])] : [])];
    });
  const halfWall = thickness / 2 / Math.max(travel, 2 * thickness);
  return {
    values: {
      caught: Math.round(PHASES * share(catches(travel, PHASES))),
      phases: PHASES,
      travel,
      theory: theory(speed),
    },
    view: [-3.1, -1.8, 2.1, 1.8],
    still: [mark("area", "ink", rectangle(-halfWall, -1.75, halfWall, 1.75), { shade: 0.45 })],
    frames: times(5, (step) => ({
      caption: `Step ${step}. Each row is a particle, and a ring a catch.`,
      at: speed,
      marks: strobe(step),
    })),
    chart: {
      x: { label: "Speed, m/s", log: true, range: [0.1, 10] },
      y: { label: "Caught, %", range: [0, 100] },
      series: [
        { name: method, style: "marked", points: SPEEDS.map((v) => [v, 100 * share(catches(v * dt, 80))]) },
        {
          name: "discrete, in theory",
          style: "guide",
          points: times(41, (i) => 10 ** (i / 20 - 1)).map((v) => [v, 100 * theory(v)]),
        },
      ],
    },
  };
}
