import { ITEM_LENGTH, type Layer, type Layout } from "../../engine/protocol.ts";

const known = new WeakMap<Layout, number[][]>();

/** The two ends of each line and of each side of a triangle, once. */
function edgesOf({ bodies, vertexCount }: Layout): number[][] {
  const edges = new Map<number, number[]>();
  const add = (a: number, b: number): void => void edges.set(Math.min(a, b) * vertexCount + Math.max(a, b), [a, b]);
  for (const { triangles, lines } of bodies) {
    for (const [at, corner] of triangles.entries()) add(corner, triangles[at % 3 === 2 ? at - 2 : at + 1]);
    for (let at = 0; at < lines.length; at += 2) add(lines[at], lines[at + 1]);
  }
  return [...edges.values()];
}

/** The overlay of the bodies' edges. It needs nothing that the page does not have, so no worker is asked. */
export function wireframeOf(layout: Layout, positions: Float32Array): Layer {
  const edges = known.get(layout) ?? edgesOf(layout);
  known.set(layout, edges);
  const items = new Float32Array(ITEM_LENGTH * edges.length);
  for (const [index, ends] of edges.entries()) {
    for (const [end, vertex] of ends.entries()) {
      items.set(positions.subarray(3 * vertex, 3 * vertex + 3), ITEM_LENGTH * index + 3 * end);
    }
  }
  return { items, total: edges.length };
}
