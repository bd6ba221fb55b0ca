import { formatNumber } from "../../../../lib/format.ts";
import { ball, FLOOR, label, mark, rectangle, times } from "../kit.ts";
import type { Findings, Open, Scene2D } from "../outcome.ts";

interface Settings {
  count: number;
  method: string;
  cap: number;
}

const RADIUS = 0.01; // m
const OVERLAP = 0.001; // m
const TOLERANCE = 1e-5; // m

export function run(open: Open, { count, method, cap }: Settings): Findings {
  const heightOf = (i: number): number => RADIUS - OVERLAP + i * (2 * RADIUS - OVERLAP);
  const bodies = times(count, (i) => ball([0, heightOf(i), 0], [0, 0, 0], RADIUS));
  const correct = (most: number): ReturnType<Open> => {
    const limit = method === "volino-global" ? { maxIterations: most, regularisation: 0 } : { sweeps: most };
    const options = { [method]: { ...limit, tolerance: TOLERANCE, positionGap: 1, speedGap: 0, accelerationGap: 0 } };
    return open({ solver: { response: method, options }, bodies, obstacles: [FLOOR] });
  };
  const whole = correct(cap);
  whole.record(false);
  const residuals = whole.events().filter(({ stage, iteration }) => iteration > 0 && stage !== "linear solve");
  const used = residuals.length;

  // A method records no positions, so each picture is a run of its own that is stopped there.
  const stops = new Set(
    used <= 50 ? times(used + 1, (i) => i) : [0, ...times(50, (i) => Math.round(used ** (i / 49)))],
  );
  let [worst, lift] = [0, 0];
  const frames = [...stops].map((stop): Scene2D => {
    const engine = correct(Math.max(1, stop));
    if (stop > 0) engine.step();
    const heights = engine.state().positions.map(([, y]) => y);
    const errors = heights.map((y, i) => (i === 0 ? RADIUS - y : 2 * RADIUS - y + heights[i - 1]) / OVERLAP);
    [worst, lift] = [Math.max(...errors.map(Math.abs)), 1000 * (heights[count - 1] - heightOf(count - 1))];
    const bars = errors.map((error, i) => {
      const outline = rectangle(
        0.08,
        heights[i] - 0.017,
        0.08 + 0.5 * Math.min(Math.abs(error), 1.3),
        heights[i] - 0.003,
      );
      return mark("area", error > 0 ? "red" : "green", outline, { shade: 0.7 });
    });
    const fault = errors.includes(worst) ? "too small" : "too wide";
    const verdict = worst < 5e-4 ? "Every gap is right" : `The worst gap is ${formatNumber(worst, 3)} mm ${fault}`;
    return {
      caption: `Iteration ${formatNumber(stop)}. ${verdict}.`,
      at: stop,
      marks: [
        mark(
          "dots",
          "blue",
          heights.map((y) => [0, y]),
          { radius: RADIUS },
        ),
        ...bars,
      ],
    };
  });
  return {
    values: { used, worst, lift, peak: 1000 * Math.max(...residuals.map(({ residual }) => residual ?? 0)) },
    view: [-0.1, -0.09, 0.78, 0.72],
    still: [
      mark("line", "ink", [
        [-0.06, 0],
        [0.06, 0],
      ]),
      mark("dashed", "faint", [
        [0.58, -0.02],
        [0.58, 0.7],
      ]),
      label("1 mm", [0.58, -0.06]),
    ],
    frames,
    chart: {
      x: { label: "Iteration", log: true, range: [1, 10_000] },
      y: { label: "Worst error, mm", log: true, range: [0.001, 100] },
      series: [
        {
          name: method,
          points: residuals.map(({ iteration, residual }) => [iteration, Math.max(0.001, 1000 * (residual ?? 0))]),
        },
      ],
    },
  };
}
