import { BufferAttribute, BufferGeometry, DynamicDrawUsage, type Material, Mesh } from "three";
import { CreasedGeometry } from "./creases.ts";

/** A mesh as its file draws it. Each list has an item, or a pair, for each corner of each triangle. */
export interface Looks {
  uvs: number[];
  /** The vertex that the corner follows. */
  vertices: number[];
  /** In order, with the number of corners that each covers. */
  materials: [material: Material, corners: number][];
}

/** A file's own textures on vertices that move. Shading is smooth across the seams of the textures. */
export class Skin extends Mesh<BufferGeometry, Material[]> {
  readonly #shape: CreasedGeometry;

  constructor({ uvs, vertices, materials }: Looks, rest: Float32Array) {
    super(
      new BufferGeometry(),
      materials.map(([material]) => material),
    );
    Object.assign(this, { frustumCulled: false, castShadow: true, receiveShadow: true });
    this.#shape = new CreasedGeometry(vertices, rest);
    for (const name of ["position", "normal"]) {
      const attribute = new BufferAttribute(new Float32Array(3 * vertices.length), 3);
      this.geometry.setAttribute(name, attribute.setUsage(DynamicDrawUsage));
    }
    this.geometry.setAttribute("uv", new BufferAttribute(new Float32Array(uvs), 2));
    let first = 0;
    for (const [index, [, corners]] of materials.entries()) {
      this.geometry.addGroup(first, corners, index);
      first += corners;
    }
    this.follow(rest);
  }

  follow(positions: Float32Array): void {
    this.#shape.follow(positions);
    const copies = this.#shape.index?.array ?? [];
    for (const name of ["position", "normal"]) {
      const [from, to] = [this.#shape.getAttribute(name), this.geometry.getAttribute(name)];
      for (let corner = 0; corner < copies.length; corner++) {
        for (let axis = 0; axis < 3; axis++) to.array[3 * corner + axis] = from.array[3 * copies[corner] + axis];
      }
      to.needsUpdate = true;
    }
  }
}
