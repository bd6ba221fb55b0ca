import { type BufferGeometry, Matrix4, type Mesh, Vector3 } from "three";
import { writeNormals } from "../../src/engine/normals.ts";
import type { Binding, LiveBody } from "../body.ts";
import { trianglesOf, worldMatrixOf } from "../meshes.ts";
import { markChanged, takeAttributes, transformPoints } from "./attributes.ts";

/** Faces that meet at more than 50° at rest keep a sharp edge between them, unless the mesh's normals round it. */
const SMOOTH_COSINE = Math.cos((50 * Math.PI) / 180);
/** Two of the mesh's normals that are within 2° count as one, which allows for quantised ones. */
const SAME_COSINE = Math.cos((2 * Math.PI) / 180);

/** Rewrites the mesh from which a body was made, vertex for vertex. */
export class SurfaceBinding implements Binding {
  readonly geometry: BufferGeometry;
  readonly #mesh: Mesh;
  readonly #world: Float32Array;
  readonly #positions: Float32Array;
  readonly #normals: Float32Array;
  /** For each vertex, the one whose normal it has. */
  readonly #leaders: Uint32Array;
  /** Among the leaders. */
  readonly #triangles: Uint32Array;
  readonly #toLocal = new Matrix4();

  constructor(mesh: Mesh, body: LiveBody) {
    this.geometry = mesh.geometry;
    this.#mesh = mesh;
    this.#world = body.positions;
    const triangles = trianglesOf(this.geometry);
    this.#leaders = smoothingLeaders(this.geometry, triangles, body.start);
    this.#triangles = Uint32Array.from(triangles, (vertex) => this.#leaders[vertex]);
    ({ positions: this.#positions, normals: this.#normals } = takeAttributes(this.geometry));
  }

  update(): void {
    transformPoints(this.#world, this.#toLocal.copy(worldMatrixOf(this.#mesh)).invert(), this.#positions);
    const [normals, leaders] = [this.#normals, this.#leaders];
    writeNormals(this.#positions, this.#triangles, normals);
    for (let vertex = 0; vertex < leaders.length; vertex++) {
      if (leaders[vertex] === vertex) continue;
      for (let axis = 0; axis < 3; axis++) normals[3 * vertex + axis] = normals[3 * leaders[vertex] + axis];
    }
    markChanged(this.geometry);
  }
}

/**
 * Gathers the copies of a vertex that a seam or the lack of an index has made, where the surface is smooth. The core has
 * welded them, so in `welded` they have the very same position.
 */
function smoothingLeaders(geometry: BufferGeometry, triangles: number[], welded: Float32Array): Uint32Array {
  const count = welded.length / 3;
  const own = new Float32Array(welded.length);
  writeNormals(welded, triangles, own);
  const given = geometry.getAttribute("normal");
  const [a, b] = [new Vector3(), new Vector3()];
  const isSmooth = (i: number, j: number): boolean =>
    a.fromArray(own, 3 * i).dot(b.fromArray(own, 3 * j)) > SMOOTH_COSINE ||
    (given !== undefined &&
      a.fromBufferAttribute(given, i).normalize().dot(b.fromBufferAttribute(given, j).normalize()) > SAME_COSINE);

  const leaders = Uint32Array.from({ length: count }, (_, vertex) => vertex);
  const leaderOf = (vertex: number): number => {
    let at = vertex;
    while (leaders[at] !== at) at = leaders[at] = leaders[leaders[at]];
    return at;
  };
  const copiesAt = new Map<string, number[]>();
  for (let vertex = 0; vertex < count; vertex++) {
    const place = welded.subarray(3 * vertex, 3 * vertex + 3).join();
    const copies = copiesAt.get(place) ?? [];
    for (const copy of copies) {
      if (leaderOf(copy) !== leaderOf(vertex) && isSmooth(copy, vertex)) leaders[leaderOf(vertex)] = leaderOf(copy);
    }
    copies.push(vertex);
    copiesAt.set(place, copies);
  }
  return leaders.map((_, vertex) => leaderOf(vertex));
}
