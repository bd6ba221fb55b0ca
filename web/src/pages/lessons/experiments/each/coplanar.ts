import type { Point } from "../../../../engine/protocol.ts";
import type { XY } from "../../../../lib/chart.ts";
import { formatNumber } from "../../../../lib/format.ts";
import { ball, mark, times } from "../kit.ts";
import type { Findings, Open, Scene2D } from "../outcome.ts";

interface Settings {
  example: string;
  fallbacks: boolean;
  /** Where the handle has been dragged to, in the picture. */
  dragX?: number;
  dragY?: number;
}

interface Example {
  features: "vertex-face" | "edge-edge";
  start: Point[];
  /** Of each point along `axis`, or in full. */
  speeds: number[] | Point[];
  /** Which is drawn upwards; by default y. */
  axis?: number;
  dt?: number;
}

// The worked examples of Raghupathi 2006, chapter 4, with their misprints corrected, and one with two roots.
// biome-ignore format: a table
const SHAPES: Record<string, Point[]> = {
  point: [[0.1, -0.0076, -0.1], [-0.2, -0.05, -0.2], [0.2, 0, 0.2], [0.2, 0, -0.2]],
  chase: [[0.03, 0.248, 0.15], [0, 0.238, 0.1], [0, 0.238, 0.2], [0.1, 0.238, 0.1]],
  edges: [[0, 1, 0], [1, 1, 0], [0.5, 1.06, -0.3], [0.5, 1.06, 0.5]],
  raised: [[0, 1.144, 0], [1, 1.144, 0], [0.5, 1.204, -0.3], [0.5, 1.204, 0.5]],
  flat: [[0.5, 1, 0], [1.5, 1, 0], [0, 1, 0.014], [1, 1, -0.036]],
  line: [[0.5, 1, 0], [1.5, 1, 0], [1.5184, 1, 0], [2.5184, 1, 0]],
  twice: [[-2, -2, 1], [0, 0, 0], [1, 0, 0], [0, 1, 0]],
};
// biome-ignore format: a table
const EXAMPLES: Record<string, Example> = {
  "two roots": { features: "vertex-face", start: SHAPES.twice, speeds: [[3, 3, -2], [0, 0, 0], [0, 0, -2], [0, 0, 0]], axis: 2, dt: 1 },
  "point at rest": { features: "vertex-face", start: SHAPES.point, speeds: [0, 0, 0, 0] },
  "moving point": { features: "vertex-face", start: SHAPES.point, speeds: [-0.36, 0, 0, 0] },
  "both moving": { features: "vertex-face", start: SHAPES.chase, speeds: [0.418, 0.82, 0.67, 0.77] },
  "edges at rest": { features: "edge-edge", start: SHAPES.edges, speeds: [0, 0, 0, 0] },
  "moving edge": { features: "edge-edge", start: SHAPES.edges, speeds: [0, 0, -2.4, -2.4] },
  "both edges": { features: "edge-edge", start: SHAPES.raised, speeds: [0.4, 0.4, -1.6, -1.6] },
  "coplanar, slow": { features: "edge-edge", start: SHAPES.flat, speeds: [0, 0, 0.044, 0.044], axis: 2 },
  coplanar: { features: "edge-edge", start: SHAPES.flat, speeds: [0, 0, 0.44, 0.44], axis: 2 },
  collinear: { features: "edge-edge", start: SHAPES.line, speeds: [[0, 0, 0], [0, 0, 0], [-0.48, 0, 0], [-0.48, 0, 0]] },
};
const MOMENTS = 60;
const ROUNDING = 1e-12; // m

/** An oblique view that is stretched to fit the motion, and the move in space that a move in it stands for. */
function viewOf(points: Point[], up: number): { place(point: Point): XY; shift(by: XY): Point } {
  const deep = 3 - up;
  const span = (of: (point: Point) => number): XY => {
    const values = points.map(of);
    return [(Math.max(...values) + Math.min(...values)) / 2, Math.max(...values) - Math.min(...values) || 1];
  };
  const [[x0, width], [y0, height], [z0, depth]] = [0, up, deep].map((axis) => span((point) => point[axis]));
  return {
    place: (p) => [
      (1.2 * (p[0] - x0)) / width + (0.4 * (p[deep] - z0)) / depth,
      (0.7 * (p[up] - y0)) / height + (0.45 * (p[deep] - z0)) / depth,
    ],
    shift: ([x, y]) => [(x * width) / 1.2, up === 1 ? (y * height) / 0.7 : 0, up === 2 ? (y * height) / 0.7 : 0],
  };
}

const moved = (point: Point, by: Point, share = 1): Point => [
  point[0] + share * by[0],
  point[1] + share * by[1],
  point[2] + share * by[2],
];

export function run(open: Open, { example, fallbacks, dragX, dragY }: Settings): Findings {
  const { features, start: printed, speeds, axis = 1, dt = 0.04 } = EXAMPLES[example];
  const velocities = speeds.map(
    (v): Point => (typeof v === "number" ? [0, axis === 1 ? v : 0, axis === 2 ? v : 0] : v),
  );
  const { place, shift } = viewOf([...printed, ...printed.map((point, i) => moved(point, velocities[i], dt))], axis);
  const [x, y] = place(printed[0]);
  const start = printed.with(0, moved(printed[0], shift([(dragX ?? x) - x, (dragY ?? y) - y])));
  const at = (share: number): Point[] => start.map((point, i) => moved(point, velocities[i], share * dt));

  const engine = open({ bodies: [ball([0, 0, 0], [0, 0, 0], 0.001)] });
  const ask = (shares: number[]): ReturnType<typeof engine.probe<"narrow">> =>
    engine.probe("narrow", {
      method: "cubic",
      options: { fallbacks },
      features,
      motions: shares.map((share) => [start, at(share)]),
    });
  const [{ time, tried, weights, distance }] = ask([1]);
  const rejected = tried.filter((root) => root !== time);
  // The picture runs up to the hit, and stops at each root on the way.
  const shares = [...new Set([...times(MOMENTS + 1, (i) => i / MOMENTS), ...tried, time ?? 1])].sort((a, b) => a - b);
  const along = ask(shares);

  const isFace = features === "vertex-face";
  const frames = shares
    .filter((share) => share <= (time ?? 1))
    .map((share, i): Scene2D => {
      const points = at(share).map(place);
      const verdict =
        share === time
          ? "coplanar, and touching"
          : rejected.includes(share)
            ? "coplanar, but apart"
            : `${formatNumber(along[i].distance)} m apart`;
      const marks = isFace
        ? [mark("area", "blue", points.slice(1)), mark("dots", "red", [points[0]])]
        : [
            mark("line", "blue", points.slice(2)),
            mark("dots", "blue", points.slice(2)),
            mark("line", "red", points.slice(0, 2)),
          ];
      const passed = rejected.filter((root) => root <= share).map((root) => place(at(root)[0]));
      return {
        caption: `t = ${formatNumber(share * dt)} s: ${verdict}.`,
        at: share * dt,
        marks: [...marks, mark("rings", "ink", passed)],
      };
    });
  const roots = (name: string, list: number[], tone: number): Findings["chart"]["series"] =>
    list.length > 0 ? [{ name, style: "marked", tone, points: list.map((root) => [root * dt, 0]) }] : [];
  return {
    values: {
      time: time === null ? "none" : time * dt,
      rejected:
        rejected.length === 1 ? rejected[0] * dt : rejected.map((root) => formatNumber(root * dt)).join(", ") || "none",
      u: Math.abs(weights[isFace ? 2 : 1]),
      v: Math.abs(weights[3]),
      distance: time === null && distance > ROUNDING ? distance : 0,
    },
    view: [-0.95, -0.7, 0.95, 0.7],
    still: [
      mark("dashed", "faint", [at(0)[0], at(1)[0]].map(place)),
      mark("handle", "red", [place(start[0])], { text: "The first point's start" }),
    ],
    frames,
    chart: {
      x: { label: "Time, s" },
      y: { label: "The cubic, m³" },
      series: [
        { name: "volume × 6", points: shares.map((share, i) => [share * dt, along[i].volume]) },
        ...roots("rejected", rejected, 5),
        ...roots("hit", time === null ? [] : [time], 1),
      ],
    },
  };
}
