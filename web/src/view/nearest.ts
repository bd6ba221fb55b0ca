import { Box3, Vector3 } from "three";
import { pointAt } from "./part.ts";

/** How far a point may be from its vertex, as a fraction of the mesh's diagonal. Welding moves one by less. */
const TOLERANCE = 1e-3;
const AROUND = [-1, 0, 1].flatMap((x) => [-1, 0, 1].flatMap((y) => [-1, 0, 1].map((z) => new Vector3(x, y, z))));

/** The result gives the one of `vertices` that lies at a point, or −1. It looks in a grid whose cells are the tolerance. */
export function vertexFinder(positions: Float32Array, vertices: number[]): (point: Vector3) => number {
  const own = [...new Set(vertices)];
  const bounds = new Box3().setFromPoints(own.map((vertex) => pointAt(positions, vertex)));
  const cell = TOLERANCE * bounds.getSize(new Vector3()).length();
  const cellOf = (point: Vector3): Vector3 => point.clone().sub(bounds.min).divideScalar(cell).floor();
  const keyOf = ({ x, y, z }: Vector3): number => x + (2 / TOLERANCE) * (y + (2 / TOLERANCE) * z);
  const cells = new Map<number, number[]>();
  for (const vertex of own) {
    const key = keyOf(cellOf(pointAt(positions, vertex)));
    cells.set(key, [...(cells.get(key) ?? []), vertex]);
  }
  const steps = AROUND.map(keyOf);
  return (point) => {
    const key = keyOf(cellOf(point));
    let [best, least] = [-1, cell];
    for (const vertex of steps.flatMap((step) => cells.get(key + step) ?? [])) {
      const distance = pointAt(positions, vertex).distanceTo(point);
      if (distance < least) [best, least] = [vertex, distance];
    }
    return best;
  };
}
