import { BufferAttribute, BufferGeometry, DynamicDrawUsage } from "three";
import { writeNormals } from "../engine/normals.ts";

/** The smooth surface of an obstacle that deforms. */
export class FigureGeometry extends BufferGeometry {
  readonly #positions: Float32Array;
  readonly #normals: Float32Array;
  readonly #triangles: Uint32Array;

  /** `length` is three times its number of vertices. */
  constructor(length: number, triangles: number[]) {
    super();
    this.#positions = new Float32Array(length);
    this.#normals = new Float32Array(length);
    this.#triangles = Uint32Array.from(triangles);
    this.setIndex(new BufferAttribute(this.#triangles, 1));
    this.setAttribute("position", new BufferAttribute(this.#positions, 3).setUsage(DynamicDrawUsage));
    this.setAttribute("normal", new BufferAttribute(this.#normals, 3).setUsage(DynamicDrawUsage));
  }

  /** Takes its vertices from the front of `xyz`, and returns how many numbers that is. */
  reshape(xyz: Float32Array): number {
    this.#positions.set(xyz.subarray(0, this.#positions.length));
    writeNormals(this.#positions, this.#triangles, this.#normals);
    for (const attribute of Object.values(this.attributes)) attribute.needsUpdate = true;
    this.boundingSphere = null;
    return this.#positions.length;
  }
}
