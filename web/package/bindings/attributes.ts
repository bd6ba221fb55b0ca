// Writing a mesh's positions and normals. Its other attributes and its material are untouched.
import { BufferAttribute, type BufferGeometry, DynamicDrawUsage, type Matrix4 } from "three";

/** The geometry that first used each array. Two geometries may share one, and only one of them may write to it. */
const owners = new WeakMap<object, BufferGeometry>();

/** Keeps other geometries from writing to its arrays. */
export function reserveAttributes(geometry: BufferGeometry): void {
  for (const name of ["position", "normal"]) {
    const array = geometry.getAttribute(name)?.array;
    if (array && !owners.has(array)) owners.set(array, geometry);
  }
}

/** Gives the geometry positions and normals that are its own, as plain floats, and returns them to be filled. */
export function takeAttributes(geometry: BufferGeometry): { positions: Float32Array; normals: Float32Array } {
  reserveAttributes(geometry);
  const length = 3 * geometry.getAttribute("position").count;
  const [positions, normals] = ["position", "normal"].map((name) => {
    const old = geometry.getAttribute(name)?.array;
    // Quantised or interleaved numbers, as glTF files often have, cannot hold the new shape.
    if (old instanceof Float32Array && old.length === length && owners.get(old) === geometry) return old;
    const array = new Float32Array(length);
    geometry.setAttribute(name, new BufferAttribute(array, 3).setUsage(DynamicDrawUsage));
    return array;
  });
  reserveAttributes(geometry);
  // They would stay as they were at rest. Without them, Three.js takes the directions from the UVs.
  geometry.deleteAttribute("tangent");
  return { positions, normals };
}

export function markChanged(geometry: BufferGeometry): void {
  geometry.getAttribute("position").needsUpdate = true;
  geometry.getAttribute("normal").needsUpdate = true;
  // Three.js works these out again when it next culls or casts a ray.
  geometry.boundingBox = null;
  geometry.boundingSphere = null;
}

/** `from` may be `to`. Three.js does the same through accessors, which takes several times as long. */
export function transformPoints(from: ArrayLike<number>, { elements: m }: Matrix4, to: Float32Array): void {
  for (let at = 0; at < to.length; at += 3) {
    const x = from[at];
    const y = from[at + 1];
    const z = from[at + 2];
    to[at] = m[0] * x + m[4] * y + m[8] * z + m[12];
    to[at + 1] = m[1] * x + m[5] * y + m[9] * z + m[13];
    to[at + 2] = m[2] * x + m[6] * y + m[10] * z + m[14];
  }
}
