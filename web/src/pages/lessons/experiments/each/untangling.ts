import type { Point, WholeEvent } from "../../../../engine/protocol.ts";
import type { XY } from "../../../../lib/chart.ts";
import { formatNumber } from "../../../../lib/format.ts";
import { mark, recorded, threads, times } from "../kit.ts";
import type { Findings, Open, Scene2D } from "../outcome.ts";

interface Settings {
  depth: number;
  method: string;
  place: string;
}

const [SHEET, PYRAMID] = [12, 5];
const MAX_ITERATIONS = 200;
const STEPS_ALONE = 4;

/** Open below, with its tip at the origin and its faces at 45°. */
function pyramid(): object {
  const middle = (PYRAMID - 1) / 2;
  const positions = times(PYRAMID ** 2, (k) => {
    const [x, z] = [(k % PYRAMID) - middle, Math.floor(k / PYRAMID) - middle];
    return [x, -Math.max(Math.abs(x), Math.abs(z)), z].map((steps) => 0.09 * steps);
  });
  // Each cell is split along the ridge that may cross it.
  const triangles = times((PYRAMID - 1) ** 2, (cell) => {
    const [i, j] = [cell % (PYRAMID - 1), Math.floor(cell / (PYRAMID - 1))];
    const [a, b, c, d] = [0, 1, PYRAMID + 1, PYRAMID].map((offset) => i + PYRAMID * j + offset);
    return i < middle === j < middle ? [a, c, b, a, d, c] : [a, d, b, b, d, c];
  });
  return { positions: positions.flat(), triangles: triangles.flat() };
}

export function run(open: Open, { depth, method, place }: Settings): Findings {
  const material = { bend: 0.001, drag: 5 };
  const engine = open({
    solver: { untangle: method, options: method === "none" ? {} : { [method]: { maxIterations: MAX_ITERATIONS } } },
    bodies: [
      { type: "cloth", grid: { size: [0.6, 0.6], vertices: [SHEET, SHEET] }, material },
      { type: "cloth", mesh: pyramid(), position: [place === "border" ? 0.281 : 0.021, depth, 0.013], material },
    ],
  });
  const flat = ([x, y, z]: Point): XY => [x + 0.2 * z, y - 0.12 * z];
  // An untangler's iterations all come before the first step. Without one, a few steps pass instead.
  const start = { positions: engine.state().positions, clusters: [] };
  const { events } = recorded(engine);
  const integrated = events.findIndex(({ stage }) => stage === "integrator");
  const iterations = events.slice(0, integrated).filter(({ stage }) => stage === "untangle");
  const unit = iterations.length > 0 ? "Iteration" : "Step";
  const later = (): Pick<WholeEvent, "positions" | "clusters"> => {
    engine.step();
    return { ...engine.state(), clusters: [] };
  };
  const moments = iterations.length > 0 ? iterations : [start, ...times(STEPS_ALONE, later)];
  const lengths: XY[] = [];
  const frames = moments.map(({ positions, clusters }, at): Scene2D => {
    const { length, segments } = engine.probe("contours", { positions });
    const points = positions.map(flat);
    const coloured = at === 0 ? [] : clusters.flat().map((vertex) => points[vertex]);
    lengths.push([at, length]);
    return {
      caption: `${unit} ${at}. The contour is ${formatNumber(length, 3)} m long.`,
      at,
      marks: [
        ...threads(points.slice(SHEET ** 2), PYRAMID, "blue"),
        ...threads(points, SHEET, "faint"),
        mark("dots", "green", coloured),
        mark("segments", "red", segments.flat().map(flat)),
      ],
    };
  });
  return {
    values: {
      start: lengths[0][1],
      end: lengths[lengths.length - 1][1],
      iterations: lengths.length - 1,
      report: /open contour/.test(engine.warnings().join()) ? "It reports an open contour." : "",
    },
    view: place === "border" ? [0.02, -0.18, 0.54, 0.1] : [-0.24, -0.18, 0.28, 0.1],
    still: [],
    frames,
    chart: {
      x: { label: unit, range: [0, Math.max(1, lengths.length - 1)] },
      y: { label: "Contour's length, m", range: [0, 0.5] },
      series: [{ name: method, points: lengths }],
    },
  };
}
