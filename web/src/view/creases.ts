import { BufferAttribute, BufferGeometry, DynamicDrawUsage, Triangle, Vector3 } from "three";
import { pointAt } from "./part.ts";

/** Faces that meet at more than 50° at rest keep a sharp edge between them. */
const SMOOTH_COSINE = Math.cos((50 * Math.PI) / 180);

/** Gives a vertex one copy for each smooth patch that meets at it. `sources` holds the vertex behind each copy. */
function splitCreases(triangles: number[], rest: Float32Array): { sources: number[]; index: number[] } {
  const normals = Array.from({ length: triangles.length / 3 }, (_, face) => {
    const [a, b, c] = triangles.slice(3 * face, 3 * face + 3).map((vertex) => pointAt(rest, vertex));
    return Triangle.getNormal(a, b, c, new Vector3());
  });

  // Corners that are to share a normal are gathered into sets.
  const parents = triangles.map((_, corner) => corner);
  const root = (corner: number): number => {
    let at = corner;
    while (parents[at] !== at) at = parents[at] = parents[parents[at]];
    return at;
  };
  const next = (corner: number): number => corner + (corner % 3 === 2 ? -2 : 1);
  const normalAt = (corner: number): Vector3 => normals[Math.floor(corner / 3)];
  const edgeKey = (from: number, to: number): number => triangles[from] * rest.length + triangles[to];
  const edges = new Map(triangles.map((_, corner) => [edgeKey(corner, next(corner)), corner]));
  for (let corner = 0; corner < triangles.length; corner++) {
    const twin = edges.get(edgeKey(next(corner), corner));
    if (twin !== undefined && normalAt(corner).dot(normalAt(twin)) > SMOOTH_COSINE)
      parents[root(corner)] = root(next(twin));
  }

  const roots = parents.flatMap((parent, corner) => (parent === corner ? corner : []));
  const copies = new Map(roots.map((corner, copy) => [corner, copy]));
  return {
    sources: roots.map((corner) => triangles[corner]),
    index: triangles.map((_, corner) => copies.get(root(corner)) ?? 0),
  };
}

/** A surface whose edges stay sharp where they are sharp at rest. */
export class CreasedGeometry extends BufferGeometry {
  readonly #sources: number[];
  readonly #places: BufferAttribute;

  constructor(triangles: number[], rest: Float32Array) {
    super();
    const { sources, index } = splitCreases(triangles, rest);
    this.#sources = sources;
    this.#places = new BufferAttribute(new Float32Array(3 * sources.length), 3).setUsage(DynamicDrawUsage);
    this.setIndex(index).setAttribute("position", this.#places);
    this.follow(rest);
  }

  follow(positions: Float32Array): void {
    const places = this.#places.array;
    for (let copy = 0; copy < this.#sources.length; copy++) {
      for (let axis = 0; axis < 3; axis++) places[3 * copy + axis] = positions[3 * this.#sources[copy] + axis];
    }
    this.#places.needsUpdate = true;
    this.computeVertexNormals();
    this.computeBoundingSphere();
  }
}
