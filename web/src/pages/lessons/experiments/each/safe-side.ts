import type { Point } from "../../../../engine/protocol.ts";
import type { XY } from "../../../../lib/chart.ts";
import { formatNumber } from "../../../../lib/format.ts";
import { ball, label, mark, recorded, times } from "../kit.ts";
import type { Findings, Open } from "../outcome.ts";

interface Settings {
  gap: number;
  thickness: number;
  method: string;
  rho: number;
}

/** Later iterates only crawl. */
const PLOTTED = 60;

export function run(open: Open, { gap, thickness, method, rho }: Settings): Findings {
  const options: Record<string, object> = {
    barrier: { rho, reach: 1000, tolerance: 1e-7, descent: "gradient", maxIterations: 500 },
    "augmented-lagrangian": { rho, stepSize: 0.04, maxIterations: 500, tolerance: 0, maxRounds: 1 },
  };
  // In one second, each would take the other's place.
  const engine = open({
    fps: 1,
    solver: { response: method, options: { [method]: options[method] ?? {} } },
    bodies: [-1, 1].map((side) => ball([(side * gap) / 2, 0, 0], [-side * gap, 0, 0], thickness / 2)),
  });
  const { events, unresolved } = recorded(engine);
  const pairOf = (positions: Point[]): XY => [positions[0][0], positions[1][0]];
  const [safe, wanted]: XY[] = [
    [-gap / 2, gap / 2],
    [gap / 2, -gap / 2],
  ];
  const iterates = events.filter(({ stage }) => stage === "descent").map(({ positions }) => pairOf(positions));
  // A frozen zone has no iterates: the prediction is never a state of it.
  const path =
    iterates.length > 0 ? [method === "barrier" ? safe : wanted, ...iterates] : [pairOf(engine.state().positions)];
  const gaps = path.map(([a, b], i): XY => [i, b - a]);

  // Every iterate at first, and fewer once they crawl.
  const shown = [...new Set(times(60, (i) => Math.round(path.length ** (i / 59)) - 1))];
  // A strong barrier throws them far apart.
  const edge = Math.max(0.85 * gap, 1.15 * Math.max(...path.flat().map(Math.abs)));
  const plotted = Math.max(1, Math.min(PLOTTED, path.length - 1));
  return {
    values: {
      end: engine.state().positions[1][0] - engine.state().positions[0][0],
      least: Math.min(...gaps.map(([, own]) => own)),
      iterations: iterates.length,
      multiplier: events.findLast(({ active }) => active.length > 0)?.active[0].strength ?? "none",
      verdict: unresolved ? "It reports that it has failed." : "",
    },
    view: [-1.3 * edge, -edge, 1.3 * edge, edge],
    still: [
      mark(
        "area",
        "red",
        [
          [-edge, -edge],
          [1.3 * edge, -edge],
          [1.3 * edge, edge],
          [edge, edge],
        ],
        { shade: 0.13 },
      ),
      mark("dashed", "faint", [
        [-edge - thickness, -edge],
        [edge - thickness, edge],
      ]),
      mark("rings", "ink", [safe, wanted]),
      label("Start", [safe[0], safe[1] + 0.2 * edge]),
      label("Predicted", [wanted[0], wanted[1] - 0.2 * edge]),
      label("Crossed", [0.85 * edge, 0.12 * edge], "red"),
    ],
    frames: [
      { caption: "Across: the first mass's place. Up: the second's.", marks: [] },
      ...shown.map((at) => ({
        caption: `${iterates.length > 0 ? `Iterate ${at}` : "Frozen"}: the gap is ${formatNumber(gaps[at][1])} m.`,
        at,
        marks: [
          mark("thin", "blue", path.slice(0, at + 1)),
          mark(
            "dots",
            "blue",
            shown.filter((k) => k < at).map((k) => path[k]),
            { radius: 0.018 * edge },
          ),
          mark("dots", "blue", [path[at]]),
        ],
      })),
    ],
    chart: {
      x: { label: path.length - 1 > PLOTTED ? `Iteration, the first ${PLOTTED}` : "Iteration", range: [0, plotted] },
      y: { label: "Signed gap, m" },
      series: [
        { name: method, points: gaps },
        {
          name: "touching",
          style: "guide",
          points: [
            [0, 0],
            [plotted, 0],
          ],
        },
      ],
    },
  };
}
