import { Box2, Box3, Triangle, Vector2, Vector3 } from "three";
import { pointAt } from "./part.ts";

/** Nothing is printed further from a hem than this fraction of a curved body's size. */
const HEM_REACH = 0.2;

/**
 * Gives each vertex of a body its place on the fabric, and returns the fabric's size in metres. A flat body is
 * measured along its sides, from 0 to 1 each way. A curved one, such as a garment, has no such chart: its size is
 * zero, and its places are the distance from the nearest hem and the height, as shares of its diagonal.
 */
export function chartFabric(rest: Float32Array, triangles: number[], chart: Float32Array): Vector2 {
  const at = (vertex: number): Vector3 => pointAt(rest, vertex);
  const vertices = [...new Set(triangles)];
  const points = vertices.map(at);
  const first = new Triangle(at(triangles[0]), at(triangles[1]), at(triangles[2]));
  const normal = first.getNormal(new Vector3());
  const flat = points.every((point) => {
    const offset = point.clone().sub(first.a);
    return Math.abs(offset.dot(normal)) <= 0.01 * offset.length();
  });

  if (!flat) {
    const diagonal = new Box3().setFromPoints(points).getSize(new Vector3()).length();
    const toHem = distancesToHem(triangles, (a, b) => at(a).distanceTo(at(b)) / diagonal);
    for (const vertex of vertices) chart.set([toHem.get(vertex) ?? 1, at(vertex).y / diagonal], 2 * vertex);
    return new Vector2();
  }

  // A grid's triangle has a diagonal as its longest side, so its shortest runs with the grain.
  const sides = [first.b.clone().sub(first.a), first.c.clone().sub(first.b), first.a.clone().sub(first.c)];
  const weft = sides.sort((a, b) => a.lengthSq() - b.lengthSq())[0].normalize();
  const warp = normal.cross(weft);
  const places = points.map((point) => new Vector2(point.dot(weft), point.dot(warp)));
  const bounds = new Box2().setFromPoints(places);
  for (const [i, vertex] of vertices.entries())
    bounds.getParameter(places[i], new Vector2()).toArray(chart, 2 * vertex);
  return bounds.getSize(new Vector2());
}

/**
 * Gives each vertex of a body its place in a picture of this width over height, from the top left. The picture is projected
 * upright from the front, the side or above, whichever shows most of the body, and is cropped to cover it.
 */
export function chartPicture(rest: Float32Array, triangles: number[], aspect: number, uvs: Float32Array): void {
  const shown = new Vector3();
  for (let corner = 0; corner < triangles.length; corner += 3) {
    const [a, b, c] = triangles.slice(corner, corner + 3).map((vertex) => pointAt(rest, vertex));
    const { x, y, z } = b.sub(a).cross(c.sub(a));
    shown.add(new Vector3(Math.abs(x), Math.abs(y), Math.abs(z)));
  }
  // A round garment shows as much from the side as from the front, which wins.
  const most = Math.max(shown.x, shown.y, 1.2 * shown.z);
  const project = ({ x, y, z }: Vector3): Vector2 =>
    most === shown.x ? new Vector2(-z, -y) : most === shown.y ? new Vector2(x, z) : new Vector2(x, -y);
  const vertices = [...new Set(triangles)];
  const places = vertices.map((vertex) => project(pointAt(rest, vertex)));
  const bounds = new Box2().setFromPoints(places);
  const size = bounds.getSize(new Vector2());
  const covering = new Vector2(aspect, 1).multiplyScalar(Math.max(size.x / aspect, size.y));
  bounds.setFromCenterAndSize(bounds.getCenter(new Vector2()), covering);
  for (const [i, vertex] of vertices.entries()) bounds.getParameter(places[i], new Vector2()).toArray(uvs, 2 * vertex);
}

/** The shortest way along edges to an edge that has only one triangle, for the vertices near such an edge. */
function distancesToHem(triangles: number[], length: (a: number, b: number) => number): Map<number, number> {
  // A neighbour is listed once for each triangle on the edge to it.
  const neighbours = new Map<number, number[]>(triangles.map((vertex) => [vertex, []]));
  for (const [corner, vertex] of triangles.entries()) {
    const start = corner - (corner % 3);
    neighbours.get(vertex)?.push(triangles[start + ((corner + 1) % 3)], triangles[start + ((corner + 2) % 3)]);
  }
  const distances = new Map<number, number>();
  for (const [vertex, around] of neighbours) {
    if (around.length !== 2 * new Set(around).size) distances.set(vertex, 0);
  }
  const waiting = new Set(distances.keys());
  for (const vertex of waiting) {
    waiting.delete(vertex);
    for (const next of neighbours.get(vertex) ?? []) {
      const distance = (distances.get(vertex) ?? 0) + length(vertex, next);
      if (distance >= (distances.get(next) ?? Infinity)) continue;
      distances.set(next, distance);
      if (distance < HEM_REACH) waiting.add(next);
    }
  }
  return distances;
}
