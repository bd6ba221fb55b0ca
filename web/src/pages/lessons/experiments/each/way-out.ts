import type { Point } from "../../../../engine/protocol.ts";
import type { XY } from "../../../../lib/chart.ts";
import { formatNumber } from "../../../../lib/format.ts";
import { label, mark, recorded, rectangle, times } from "../kit.ts";
import type { Findings, Open, Scene2D } from "../outcome.ts";

interface Settings {
  slab: number;
  depth: number;
  method: string;
}

const CELL = 0.06; // m
const [WIDTH, HEIGHT] = [2 * CELL, 6 * CELL];

export function run(open: Open, { slab, depth, method }: Settings): Findings {
  /** With a stiffness of 1 N/m, each force is the depth that the method has found. */
  const measure = (deep: number): { nodes: Point[]; pushes: Map<number, Point>; layers: number[][] } => {
    const engine = open({
      contact: { thickness: 1e-6 },
      solver: { response: method, options: { [method]: { stiffness: 1 } } },
      bodies: [{ type: "soft", box: [WIDTH, HEIGHT, WIDTH], cell: CELL, position: [0, HEIGHT / 2 - deep, 0] }],
      obstacles: [{ type: "box", size: [2, slab, 2], position: [0, -slab / 2, 0] }],
    });
    const nodes = engine.state().positions;
    const { events } = recorded(engine);
    return {
      nodes,
      pushes: new Map(events.flatMap(({ forces }) => forces)),
      layers: events.flatMap(({ clusters }) => clusters),
    };
  };
  const isInFront = ([, , z]: Point): boolean => Math.abs(z - WIDTH / 2) < 1e-9;
  /** From the shallowest down, on one edge of the bar. */
  const edgePushes = ({ nodes, pushes }: ReturnType<typeof measure>): number[] =>
    [...pushes]
      .filter(([i]) => isInFront(nodes[i]) && nodes[i][0] > WIDTH / 2 - 1e-9)
      .sort(([a], [b]) => nodes[b][1] - nodes[a][1])
      .map(([, [, y]]) => y);

  const tipPush: XY[] = [];
  let last: number[] = [];
  const frames = times(Math.round(depth / 0.01) + 1, (i): Scene2D => {
    const deep = i === 0 ? -0.01 : Math.min(depth, 0.01 * i + 0.001); // So that no node lies in the surface.
    const found = measure(deep);
    const { nodes, pushes, layers } = found;
    last = edgePushes(found);
    tipPush.push([deep, last.at(-1) ?? 0]);
    const flat = (k: number): XY => [nodes[k][0], nodes[k][1]];
    const front = nodes.flatMap((node, k) => (isInFront(node) ? k : []));
    // Arrows stand side by side, a column for each layer, so that none hides another.
    const arrows = [...pushes]
      .filter(([k]) => front.includes(k) && nodes[k][0] > WIDTH / 2 - 1e-9)
      .flatMap(([k, [, y]]) => {
        const [x, from] = [WIDTH / 2 + 0.05 + 0.8 * (nodes[k][1] + deep), nodes[k][1]];
        return [
          mark("dashed", "faint", [flat(k), [x, from]]),
          mark("arrows", y > 0 ? "green" : "red", [
            [x, from],
            [x, from + y],
          ]),
        ];
      });
    const waves = layers.flatMap((layer, order) => {
      const seen = layer.find((k) => front.includes(k));
      return seen === undefined ? [] : label(`${order + 1}`, [-WIDTH / 2 - 0.035, nodes[seen][1]]);
    });
    return {
      caption: `The tip is ${formatNumber(Math.max(0, deep), 2)} m deep.${waves.length > 0 ? " Numbers: the order of the front." : ""}`,
      at: deep,
      marks: [
        mark("area", "blue", rectangle(-WIDTH / 2, -deep, WIDTH / 2, HEIGHT - deep)),
        mark("dots", "blue", front.map(flat)),
        ...arrows,
        ...waves,
      ],
    };
  });
  return {
    values: {
      pushes: last.map((push) => `${formatNumber(Math.abs(push), 2)} ${push > 0 ? "up" : "down"}`).join(", "),
      layers: last.length,
      sum: last.reduce((a, b) => a + b, 0),
    },
    view: [-0.25, -slab - 0.03, 0.4, HEIGHT + 0.02],
    still: [
      mark("area", "ink", rectangle(-0.25, -slab, 0.4, 0), { shade: 0.12 }),
      mark("dashed", "faint", [
        [-0.25, -slab / 2],
        [0.4, -slab / 2],
      ]),
    ],
    frames,
    chart: {
      x: { label: "Depth of the tip, m", range: [0, slab] },
      y: { label: "Push on the tip, up is +", range: [-slab, slab] },
      series: [{ name: method, points: tipPush }],
    },
  };
}
