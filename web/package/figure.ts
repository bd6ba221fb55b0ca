// An obstacle that takes the shape of a Three.js object at every step: its skins, its morph targets and its moving nodes.
import { type Mesh, type Object3D, type SkinnedMesh, Vector3 } from "three";
import { transformPoints } from "./bindings/attributes.ts";
import { singleMesh, trianglesOf } from "./meshes.ts";

/** Whether one pose and one shape cannot describe it. */
export function canDeform(object: Object3D): boolean {
  const { isMesh, isSkinnedMesh, geometry } = object as Partial<SkinnedMesh>;
  return isMesh ? Boolean(isSkinnedMesh || geometry?.morphAttributes.position?.length) : object.children.length > 0;
}

export class Figure {
  readonly object: Object3D;
  readonly triangles: number[];
  readonly #pieces: { mesh: Mesh; first: number; count: number }[] = [];
  readonly #vertexCount: number;

  /** Takes the object and its visible descendants, but for those that `isBody`. `place` starts any message. */
  constructor(object: Object3D, place: string, isBody: (mesh: Mesh) => boolean) {
    this.object = object;
    let first = 0;
    const take = (node: Object3D): void => {
      if (!(node as Mesh).isMesh || isBody(node as Mesh)) return;
      const mesh = singleMesh(node, node === object ? place : `${place}: its part "${node.name}"`);
      const { count } = mesh.geometry.getAttribute("position");
      this.#pieces.push({ mesh, first, count });
      first += count;
    };
    take(object);
    for (const child of object.children) child.traverseVisible(take);
    if (first === 0) throw new Error(`${place}: has no visible mesh in it`);
    this.#vertexCount = first;
    this.#updateMatrices();
    this.triangles = this.#pieces.flatMap(({ mesh, first: offset }) => {
      const corners = trianglesOf(mesh.geometry).map((vertex) => vertex + offset);
      return mesh.matrixWorld.determinant() < 0 ? corners.reverse() : corners;
    });
  }

  /** xyz of every vertex in world space, as Three.js would draw it now. */
  positions(): Float32Array {
    this.#updateMatrices();
    const all = new Float32Array(3 * this.#vertexCount);
    const point = new Vector3();
    for (const { mesh, first, count } of this.#pieces) {
      const own = all.subarray(3 * first, 3 * (first + count));
      for (let vertex = 0; vertex < count; vertex++) mesh.getVertexPosition(vertex, point).toArray(own, 3 * vertex);
      transformPoints(own, mesh.matrixWorld, own);
    }
    return all;
  }

  #updateMatrices(): void {
    this.object.updateWorldMatrix(true, false);
    // Only this method brings a skin's `bindMatrixInverse` up to date.
    this.object.updateMatrixWorld(true);
    // The bones need not be among the object's descendants.
    const bones = new Set(this.#pieces.flatMap(({ mesh }) => (mesh as Partial<SkinnedMesh>).skeleton?.bones ?? []));
    for (const bone of bones) bone.updateWorldMatrix(true, false);
  }
}
