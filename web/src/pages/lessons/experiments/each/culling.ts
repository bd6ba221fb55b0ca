import type { Point } from "../../../../engine/protocol.ts";
import type { XY } from "../../../../lib/chart.ts";
import { counted } from "../../../../lib/format.ts";
import { GRAVITY, label, mark, rectangle, threads, times } from "../kit.ts";
import type { Findings, Mark, Open, Scene2D } from "../outcome.ts";

interface Settings {
  method: string;
  cell: number;
}

// biome-ignore format: a triangle on each line
/** They cover the cells that the six triangles of Wang's GAMES103 lecture 9 do. */
const TRIANGLES: XY[][] = [
  [[0.35, 0.4], [0.65, 1.45], [1.3, 1.5]],
  [[2.4, 0.35], [3.6, 0.3], [3.6, 1.5]],
  [[0.15, 1.55], [0.2, 2.7], [0.8, 2.4]],
  [[1.55, 1.3], [2.6, 1.75], [1.7, 2.6]],
  [[0.3, 3.3], [1.6, 3.25], [0.8, 3.8]],
  [[2.6, 2.5], [2.3, 3.7], [3.45, 3.7]],
];
const SIDE = 20;
const FRAMES_APART = 2;
const CLOTH_CELL = 0.1; // m, at a `cell` of 1.

const hasGrid = (method: string): boolean => method === "spatial-hash" || method === "sorted-cells";

/** No side of either separates them. */
function overlap(a: XY[], b: XY[]): boolean {
  return [a, b].every((shape) =>
    shape.every(([x, y], i) => {
      const [nextX, nextY] = shape[(i + 1) % shape.length];
      const [p, q] = [a, b].map((own) => own.map(([u, v]) => u * (nextY - y) - v * (nextX - x)));
      return Math.min(...p) <= Math.max(...q) && Math.min(...q) <= Math.max(...p);
    }),
  );
}

function middleOf(triangle: number): XY {
  const [x, y] = [0, 1].map((axis) => TRIANGLES[triangle].reduce((sum, point) => sum + point[axis] / 3, 0));
  return [x, y];
}

interface Search {
  /** What is looked at in turn, and the pairs that it gives. */
  steps: { caption: string; boxes: XY[][]; pairs: XY[] }[];
  grid: Mark[];
  entries: number;
}

function searchGrid(engine: ReturnType<Open>, { method, cell }: Settings): Search {
  const across = Math.ceil(4 / cell);
  const square = (x: number, y: number): XY[] => rectangle(x * cell, y * cell, (x + 1) * cell, (y + 1) * cell);
  const cells = times(across * across, (i): XY => [i % across, Math.floor(i / across)]);
  const entries = TRIANGLES.flatMap((triangle, t) =>
    cells.filter(([x, y]) => overlap(triangle, square(x, y))).map(([x, y]): Point => [x, y, t]),
  );
  const steps = engine.probe("cells", { method, entries }).map((bucket, index) => {
    const [x, y] = bucket.entries[0];
    const name =
      method === "sorted-cells" ? `Morton code ${engine.probe("morton", { cell: [x, y] })}` : `Bucket ${index + 1}`;
    const caption = `${name} holds ${bucket.entries.map(([, , t]) => t).join(", ")}.`;
    return { caption, boxes: bucket.entries.map(([u, v]) => square(u, v)), pairs: bucket.pairs };
  });
  return { steps, grid: cells.map(([x, y]) => mark("thin", "faint", square(x, y))), entries: entries.length };
}

function searchWithoutGrid(engine: ReturnType<Open>, { method }: Settings): Search {
  if (method === "brute-force") {
    const pairs = times(6, (a) => times(5 - a, (k): XY => [a, a + 1 + k])).flat();
    return {
      steps: pairs.map((pair) => ({ caption: `Pair ${pair.join(", ")}.`, boxes: [], pairs: [pair] })),
      grid: [],
      entries: 0,
    };
  }
  const { regions, pairs } = engine.probe("detect", { method });
  const depth = Math.max(...regions.map(([, , level]) => level));
  const steps = times(depth + 1, (level) => ({
    caption: `Level ${level} of the tree.`,
    boxes: regions
      .filter(([, , own]) => own === level)
      .map(([low, high]) => rectangle(low[0], low[1], high[0], high[1])),
    pairs: level === depth ? pairs : [],
  }));
  return { steps, grid: [], entries: 0 };
}

function foldCloth(
  open: Open,
  { method, cell }: Settings,
): { frames: Scene2D[]; chart: Findings["chart"]; values: Findings["values"] } {
  const sheet = {
    type: "cloth",
    grid: { size: [1, 1], vertices: [SIDE, SIDE] },
    pins: [{ vertices: [SIDE * 10 + 10] }],
  };
  const engine = open({
    gravity: GRAVITY,
    solver: { response: "realtime", substeps: undefined },
    contact: { thickness: 0.01 },
    bodies: [sheet],
  });
  const place = ([x, y, z]: Point): XY => [6.1 + 2.6 * x + 0.8 * z, 3.3 + 4 * y - 0.9 * z];
  const options = hasGrid(method) ? { cellSize: cell * CLOTH_CELL } : undefined;
  const [own, brute]: XY[][] = [[], []];
  let [hits, differences, clothEntries] = [0, 0, 0];
  const frames = times(12, (look) => {
    for (let step = 0; step < FRAMES_APART && look > 0; step++) engine.step();
    const found = engine.probe("detect", { method, options, reach: 1.2 });
    const all = engine.probe("detect", { method: "brute-force", reach: 1.2 });
    own.push([FRAMES_APART * look, found.tests]);
    brute.push([FRAMES_APART * look, all.tests]);
    hits += all.contacts.length;
    if (hasGrid(method)) clothEntries = found.stored;
    differences += found.contacts.join(" ") === all.contacts.join(" ") ? 0 : 1;
    const points = engine.state().positions.map(place);
    const marks = [
      ...threads(points, SIDE, "blue"),
      mark("dots", "red", [...new Set(found.contacts.map(([vertex]) => points[vertex]))], { radius: 0.04 }),
    ];
    return {
      caption: `The cloth has ${counted(found.contacts.length, "contact")}.`,
      at: FRAMES_APART * look,
      marks,
    };
  });
  const series = [
    { name: method, points: own },
    ...(method === "brute-force" ? [] : [{ name: "brute-force", points: brute }]),
  ];
  return {
    frames,
    chart: { x: { label: "Frame of the cloth" }, y: { label: "Box tests", log: true, range: [1e3, 1e6] }, series },
    values: { hits, differences, clothEntries, tests: own[11][1], bruteTests: brute[11][1] },
  };
}

/** The shorter of the two waits at its end. */
function sideBySide(search: Scene2D[], cloth: Scene2D[]): Scene2D[] {
  return times(Math.max(search.length, cloth.length), (i) => {
    const [left, right] = [search, cloth].map((frames) => frames[Math.min(i, frames.length - 1)]);
    return { caption: `${left.caption} ${right.caption}`, at: right.at, marks: [...left.marks, ...right.marks] };
  });
}

export function run(open: Open, settings: Settings): Findings {
  const mesh = { positions: TRIANGLES.flat().flatMap(([x, y]) => [x, y, 0]), triangles: times(18, (i) => i) };
  const engine = open({ bodies: [{ type: "cloth", mesh }] });
  const { steps, grid, entries } = (hasGrid(settings.method) ? searchGrid : searchWithoutGrid)(engine, settings);
  const shapes = [
    ...grid,
    ...TRIANGLES.flatMap((triangle, t) => [mark("area", "blue", triangle), label(`${t}`, middleOf(t))]),
  ];
  // A pair that shares several cells counts once.
  const found = new Map<string, XY>();
  const frames = steps.map(({ caption, boxes, pairs }) => {
    for (const pair of pairs) found.set(`(${pair.join(", ")})`, pair);
    const links = mark("segments", "red", [...found.values()].flat().map(middleOf));
    return { caption, marks: [...boxes.map((box) => mark("area", "green", box)), links, ...shapes] };
  });
  const cloth = foldCloth(open, settings);
  return {
    values: {
      ...cloth.values,
      entries,
      count: found.size,
      pairs: found.size > 6 ? "" : [...found.keys()].sort().join(", "),
      morton: engine.probe("morton", { cell: [3, 5] }),
    },
    view: [-0.1, -0.1, 7.9, 4.1],
    still: [],
    frames: sideBySide([{ caption: "Six triangles.", marks: shapes }, ...frames], cloth.frames),
    chart: cloth.chart,
  };
}
