// A detailed mesh that rides on a coarse body. Each of its vertices is tied to the nearest point of the body at the start:
//
//   x = Σ wᵢ (xᵢ + Rᵢ d),   n = Σ wᵢ Rᵢ n₀,
//
// where wᵢ are that point's weights in its triangle, d is the offset from it, and Rᵢ is how far corner i has turned since.
// That is exact at the start and under any rigid motion, and has no jump from one triangle to the next.
import { type BufferGeometry, Matrix3, Matrix4, type Mesh, Vector3 } from "three";
import { writeNormals } from "../../src/engine/normals.ts";
import type { Binding, LiveBody } from "../body.ts";
import { positionsOf, worldMatrixOf } from "../meshes.ts";
import { markChanged, takeAttributes, transformPoints } from "./attributes.ts";
import { nearestPointSearch } from "./nearest.ts";

export class DetailBinding implements Binding {
  readonly geometry: BufferGeometry;
  readonly #mesh: Mesh;
  readonly #body: LiveBody;
  readonly #turns: Turns;
  readonly #positions: Float32Array;
  readonly #normals: Float32Array;
  // Three numbers for each vertex of the detailed mesh; the vectors are in world space at the start.
  readonly #corners: Uint32Array;
  readonly #weights: Float32Array;
  readonly #offsets: Float32Array;
  readonly #startNormals: Float32Array;
  readonly #toLocal = new Matrix4();

  constructor(mesh: Mesh, body: LiveBody) {
    const { geometry } = mesh;
    const world = worldMatrixOf(mesh);
    const places = positionsOf(geometry, world);
    if (!places.every(Number.isFinite)) throw new Error("drive: the mesh has a position that is not finite");
    this.geometry = geometry;
    this.#mesh = mesh;
    this.#body = body;
    this.#turns = new Turns(body);
    this.#corners = new Uint32Array(places.length);
    this.#weights = new Float32Array(places.length);
    this.#offsets = new Float32Array(places.length);
    this.#startNormals = new Float32Array(places.length);

    if (!geometry.getAttribute("normal")) geometry.computeVertexNormals();
    const [normal, toWorld] = [geometry.getAttribute("normal"), new Matrix3().getNormalMatrix(world)];
    const search = nearestPointSearch(body.start, body.triangles);
    const vector = new Vector3();
    for (let at = 0; at < places.length; at += 3) {
      const { corner, weights, nearest } = search(vector.fromArray(places, at));
      this.#corners.set(body.triangles.slice(corner, corner + 3), at);
      weights.toArray(this.#weights, at);
      vector.sub(nearest).toArray(this.#offsets, at);
      vector
        .fromBufferAttribute(normal, at / 3)
        .applyNormalMatrix(toWorld)
        .toArray(this.#startNormals, at);
    }
    ({ positions: this.#positions, normals: this.#normals } = takeAttributes(geometry));
  }

  update(): void {
    const [coarse, turns] = [this.#body.positions, this.#turns.update()];
    const [positions, normals, corners, weights] = [this.#positions, this.#normals, this.#corners, this.#weights];
    const [offsets, starts] = [this.#offsets, this.#startNormals];
    const world = worldMatrixOf(this.#mesh);
    const m = world.elements;
    for (let at = 0; at < positions.length; at += 3) {
      const a = corners[at];
      const b = corners[at + 1];
      const c = corners[at + 2];
      const wa = weights[at];
      const wb = weights[at + 1];
      const wc = weights[at + 2];
      // A normal goes into the mesh's own space by the transpose of its world matrix.
      let x = 0;
      let y = 0;
      let z = 0;
      for (let axis = 0; axis < 3; axis++) {
        const i = 9 * a + 3 * axis;
        const j = 9 * b + 3 * axis;
        const k = 9 * c + 3 * axis;
        const rx = wa * turns[i] + wb * turns[j] + wc * turns[k];
        const ry = wa * turns[i + 1] + wb * turns[j + 1] + wc * turns[k + 1];
        const rz = wa * turns[i + 2] + wb * turns[j + 2] + wc * turns[k + 2];
        const onSurface = wa * coarse[3 * a + axis] + wb * coarse[3 * b + axis] + wc * coarse[3 * c + axis];
        positions[at + axis] = onSurface + rx * offsets[at] + ry * offsets[at + 1] + rz * offsets[at + 2];
        const normal = rx * starts[at] + ry * starts[at + 1] + rz * starts[at + 2];
        x += m[axis] * normal;
        y += m[4 + axis] * normal;
        z += m[8 + axis] * normal;
      }
      const scale = 1 / (Math.sqrt(x * x + y * y + z * z) || 1);
      normals[at] = x * scale;
      normals[at + 1] = y * scale;
      normals[at + 2] = z * scale;
    }
    transformPoints(positions, this.#toLocal.copy(world).invert(), positions);
    markChanged(this.geometry);
  }
}

/** How far each vertex of a body has turned, going by its normal and the direction to one neighbour. */
class Turns {
  readonly #body: LiveBody;
  readonly #neighbours: Uint32Array;
  readonly #normals: Float32Array;
  /** Three axes for each vertex. */
  readonly #startAxes: Float32Array;
  readonly #axes: Float32Array;
  readonly #turns: Float32Array;

  constructor(body: LiveBody) {
    const { triangles, vertexCount } = body;
    this.#body = body;
    this.#neighbours = new Uint32Array(vertexCount);
    triangles.forEach((vertex, corner) => {
      this.#neighbours[vertex] = triangles[corner % 3 === 2 ? corner - 2 : corner + 1];
    });
    this.#normals = new Float32Array(3 * vertexCount);
    this.#axes = new Float32Array(9 * vertexCount);
    this.#turns = new Float32Array(9 * vertexCount);
    this.#startAxes = this.#findAxes(body.start).slice();
  }

  /** A 3 × 3 matrix for each vertex, by rows: R = Σ eₖ e₀ₖᵀ, over its three axes now and at the start. */
  update(): Float32Array {
    const [now, start, turns] = [this.#findAxes(this.#body.positions), this.#startAxes, this.#turns];
    for (let at = 0; at < turns.length; at += 9) {
      for (let row = 0; row < 3; row++) {
        for (let column = 0; column < 3; column++) {
          const i = at + row;
          const j = at + column;
          turns[at + 3 * row + column] = now[i] * start[j] + now[i + 3] * start[j + 3] + now[i + 6] * start[j + 6];
        }
      }
    }
    return turns;
  }

  #findAxes(positions: Float32Array): Float32Array {
    writeNormals(positions, this.#body.triangles, this.#normals);
    const [normal, along, across] = [new Vector3(), new Vector3(), new Vector3()];
    for (let vertex = 0; vertex < this.#neighbours.length; vertex++) {
      normal.fromArray(this.#normals, 3 * vertex).toArray(this.#axes, 9 * vertex);
      along.fromArray(positions, 3 * this.#neighbours[vertex]).sub(across.fromArray(positions, 3 * vertex));
      across
        .crossVectors(normal, along)
        .normalize()
        .toArray(this.#axes, 9 * vertex + 3);
      along.crossVectors(across, normal).toArray(this.#axes, 9 * vertex + 6);
    }
    return this.#axes;
  }
}
