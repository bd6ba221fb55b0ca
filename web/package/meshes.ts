// What Pleat reads from a Three.js mesh, and what it cannot honour.
import {
  type BatchedMesh,
  type BufferGeometry,
  type InstancedBufferGeometry,
  type InstancedMesh,
  Matrix4,
  type Mesh,
  type Object3D,
  Quaternion,
  type SkinnedMesh,
  Vector3,
} from "three";

/** Whether it is meant as something of Three.js's. A user's copy of that library may not be the one imported here. */
export function isThree(value: unknown): value is Object3D | BufferGeometry {
  const { isObject3D, isBufferGeometry } = (value ?? {}) as Partial<Object3D & BufferGeometry>;
  return Boolean(isObject3D || isBufferGeometry);
}

/** Throws, with `place` and the cause, unless it is a mesh that is drawn once. */
export function singleMesh(value: Object3D | BufferGeometry, place: string): Mesh {
  const refuse = (cause: string): never => {
    throw new Error(`${place}: ${cause}`);
  };
  if ("isBufferGeometry" in value) return refuse("is a geometry; pass a Mesh that has it");
  const mesh = value as Mesh;
  const kind = `is ${/^[AEIOU]/.test(value.type) ? "an" : "a"} ${value.type}`;
  if (!mesh.isMesh) refuse(value.children.length > 0 ? `${kind}; pass one of its meshes` : `${kind}; pass a Mesh`);
  const each = "pass a Mesh for each instance";
  if ((mesh as InstancedMesh).isInstancedMesh) refuse(`is an InstancedMesh; ${each}`);
  if ((mesh as BatchedMesh).isBatchedMesh) refuse(`is a BatchedMesh; ${each}`);
  if ((mesh.geometry as InstancedBufferGeometry).isInstancedBufferGeometry) {
    refuse(`has an InstancedBufferGeometry; ${each}`);
  }
  if (!mesh.geometry.getAttribute("position")) refuse("its geometry has no positions");
  return mesh;
}

/** Likewise, unless it is also drawn from its positions alone. */
export function plainMesh(value: Object3D | BufferGeometry, place: string): Mesh {
  const mesh = singleMesh(value, place);
  if ((mesh as SkinnedMesh).isSkinnedMesh) {
    throw new Error(`${place}: is a SkinnedMesh, which only an obstacle can be; pass a Mesh in the pose that you want`);
  }
  if (mesh.geometry.morphAttributes.position?.length) {
    throw new Error(`${place}: has morph targets, which only an obstacle can have; empty geometry.morphAttributes`);
  }
  return mesh;
}

export function worldMatrixOf(object: Object3D): Matrix4 {
  object.updateWorldMatrix(true, false);
  return object.matrixWorld;
}

/** xyz of each vertex, after `matrix`. */
export function positionsOf(geometry: BufferGeometry, matrix: Matrix4): number[] {
  const position = geometry.getAttribute("position");
  const [point, positions] = [new Vector3(), new Array<number>(3 * position.count)];
  for (let vertex = 0; vertex < position.count; vertex++) {
    point
      .fromBufferAttribute(position, vertex)
      .applyMatrix4(matrix)
      .toArray(positions, 3 * vertex);
  }
  return positions;
}

/** Those that are drawn. */
export function trianglesOf(geometry: BufferGeometry): number[] {
  const { index, drawRange } = geometry;
  const corners = index ? [...index.array] : [...Array(geometry.getAttribute("position").count).keys()];
  return corners.slice(drawRange.start, drawRange.start + drawRange.count);
}

export interface Placement {
  position: Vector3;
  quaternion: Quaternion;
  /** Scale, mirroring and shear: what is applied before the turn. */
  shape: Matrix4;
}

/** Splits any affine matrix. Three.js's own `decompose` loses the shear that an unevenly scaled parent gives. */
export function placementOf(matrix: Matrix4): Placement {
  const [position, quaternion] = [new Vector3(), new Quaternion()];
  matrix.decompose(position, quaternion, new Vector3());
  const shape = rigidMatrix(position, quaternion.normalize()).invert().multiply(matrix);
  return { position, quaternion, shape };
}

export function rigidMatrix(position: Vector3, quaternion: Quaternion): Matrix4 {
  return new Matrix4().compose(position, quaternion, new Vector3(1, 1, 1));
}

/** Beyond the rounding of a matrix that came from a file of floats. */
const MATRIX_TOLERANCE = 1e-4;

export function isSameShape(a: Matrix4, b: Matrix4): boolean {
  const most = MATRIX_TOLERANCE * a.getMaxScaleOnAxis();
  return a.elements.every((value, i) => Math.abs(value - b.elements[i]) <= most);
}

export function isSheared(shape: Matrix4): boolean {
  const [x, y, z] = [0, 5, 10].map((i) => shape.elements[i]);
  return !isSameShape(shape, new Matrix4().makeScale(x, y, z));
}
