import type { JSX } from "preact";
import { Plot } from "../../components/plot.tsx";
import type { XY } from "../../lib/chart.ts";
import type { Mark } from "../lessons/experiments/outcome.ts";
import { Sketch, Swatch } from "../lessons/sketch.tsx";
import type { Figure } from "./marking.ts";

/** An oblique view, in which z comes towards the lower left. Points with z = 0 stay where they are. */
const flattened = ([x, y, z = 0]: number[]): XY => [x - 0.45 * z, y - 0.35 * z];

/** Left, bottom, right and top, with a margin. A point that has blown up does not count. */
function viewOf(marks: Mark[]): [number, number, number, number] {
  const spansOf = (points: XY[]): XY[] =>
    [0, 1].map((axis) => [
      points.reduce((low, point) => Math.min(low, point[axis]), points[0]?.[axis] ?? 0),
      points.reduce((high, point) => Math.max(high, point[axis]), points[0]?.[axis] ?? 0),
    ]);
  const sizeOf = (spans: XY[]): number => Math.max(...spans.map(([low, high]) => high - low));
  // The first mark is the case as it was set.
  const [[x, y] = [0, 0]] = marks[0]?.points ?? [];
  const reach = 10 * (sizeOf(spansOf(marks[0]?.points ?? [])) || Infinity);
  const spans = spansOf(marks.flatMap(({ points }) => points).filter(([a, b]) => Math.hypot(a - x, b - y) <= reach));
  const margin = 0.08 * (sizeOf(spans) || 1);
  return [spans[0][0] - margin, spans[1][0] - margin, spans[0][1] + margin, spans[1][1] + margin];
}

/** The case on which a check has failed. */
export function CaseFigure({ figure: { caption, marks, chart } }: { figure: Figure }): JSX.Element {
  if (chart) {
    const series = chart.series.map(({ name, points }) => ({ name, points: points.map(([x, y]): XY => [x, y]) }));
    return (
      <div class="case">
        <Plot chart={{ ...chart, series }} />
        <p>{caption}</p>
      </div>
    );
  }
  const drawn = marks.map((mark) => ({
    ...mark,
    points: mark.points.every((point) => point.every(Number.isFinite)) ? mark.points.map(flattened) : [],
  }));
  return (
    <div class="case">
      <Sketch view={viewOf(drawn)} marks={drawn} caption={caption} onDrag={() => {}} />
      <ul>
        {drawn.map(
          (mark) =>
            mark.label && (
              <li key={mark.label}>
                <Swatch {...mark} /> {mark.label}
              </li>
            ),
        )}
      </ul>
    </div>
  );
}
