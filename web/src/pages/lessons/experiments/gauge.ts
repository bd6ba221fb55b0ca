// Reads a lesson's measures off a running scene.
import type { Engine } from "../../../engine/engine.ts";
import { viewFrame } from "../../../engine/frame.ts";
import type { Point, StepReport } from "../../../engine/protocol.ts";
import type { Measure } from "./recipe.ts";

/** Made at the start of a run. The result gives the measure after the step of `report`, or null if it has none. */
export function gaugeOf(engine: Engine, key: string, measure: Measure): (report?: StepReport) => number | null {
  const read = readerOf(engine, key, measure);
  const origin = measure.change ? (read() ?? 0) : 0;
  return (report) => {
    const value = read(report);
    return value === null ? null : (value - origin) * measure.times;
  };
}

function readerOf(
  engine: Engine,
  key: string,
  { of, particle, name = "" }: Measure,
): (report?: StepReport) => number | null {
  const pick = (points: Point[], part: (point: Point) => number): number => {
    if (particle === undefined) return points.reduce((sum, point) => sum + part(point), 0) / points.length;
    const point = points.at(particle);
    if (!point) throw new Error(`measures.${key}.particle: the scene has ${points.length}, numbered from 0`);
    return part(point);
  };
  const axis = "xyz".indexOf(of.at(-1) ?? "");
  switch (of) {
    case "energy":
      return () => engine.measure().energy;
    case "momentum":
      return () => Math.hypot(...engine.measure().momentum);
    case "crossings":
      return () => engine.countCrossings();
    case "contacts":
      return (report) => report?.contacts ?? 0;
    case "residual":
      return (report) => report?.residual ?? null;
    case "milliseconds":
      return (report) => (report ? Object.values(report.stages).reduce((sum, ms) => sum + ms, 0) : null);
    case "count":
      return (report) => {
        if (!report || Object.hasOwn(report.counts, name)) return report?.counts[name] ?? 0;
        throw new Error(`measures.${key}.name: this solver counts ${Object.keys(report.counts).join(", ")}`);
      };
    case "stretch":
      return stretchGauge(engine);
    case "x":
    case "y":
    case "z":
      return () => pick(engine.state().positions, (point) => point[axis]);
    case "vx":
    case "vy":
    case "vz":
      return () => pick(engine.state().velocities, (point) => point[axis]);
    case "speed":
      return () => pick(engine.state().velocities, (point) => Math.hypot(...point));
  }
}

/** The most that any edge has lengthened since the start, as a fraction of that length. */
function stretchGauge(engine: Engine): () => number {
  const edges = engine.layout.bodies.flatMap(({ triangles, lines }) => [
    ...triangles.map((vertex, k) => [vertex, triangles[k % 3 === 2 ? k - 2 : k + 1]]),
    ...lines.flatMap((vertex, k) => (k % 2 === 1 ? [[lines[k - 1], vertex]] : [])),
  ]);
  const lengths = (): number[] => {
    const { positions: x } = viewFrame(engine.frame(), engine.layout);
    return edges.map(([a, b]) => Math.hypot(...[0, 1, 2].map((axis) => x[3 * a + axis] - x[3 * b + axis])));
  };
  const rest = lengths();
  return () => lengths().reduce((most, length, edge) => Math.max(most, length / rest[edge] - 1), 0);
}
