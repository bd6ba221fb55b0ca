// Writes the gallery's small meshes: a bowl, a funnel and two toys.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type BufferGeometry, IcosahedronGeometry, LatheGeometry, TorusGeometry, Vector2, Vector3 } from "three";
import { mergeVertices } from "three/addons/utils/BufferGeometryUtils.js";

function save(name: string, shape: BufferGeometry): void {
  const mesh = mergeVertices(shape.deleteAttribute("uv").deleteAttribute("normal"));
  const lines = ["# Written by `npm run props`."];
  const positions = mesh.getAttribute("position");
  for (let i = 0; i < positions.count; i++) {
    const point = new Vector3().fromBufferAttribute(positions, i).toArray();
    lines.push(`v ${point.map((value) => Number(value.toFixed(4))).join(" ")}`);
  }
  const corners = Array.from(mesh.getIndex()?.array ?? [], (corner) => corner + 1);
  for (let k = 0; k < corners.length; k += 3) {
    const face = corners.slice(k, k + 3);
    if (new Set(face).size === 3) lines.push(`f ${face.join(" ")}`);
  }
  writeFileSync(join(import.meta.dirname, `../../scenes/meshes/${name}.obj`), `${lines.join("\n")}\n`);
}

/** `outline` alternates radius and height, in metres, and runs up the outside. */
function turned(sides: number, outline: number[]): BufferGeometry {
  const points = Array.from({ length: outline.length / 2 }, (_, k) => new Vector2().fromArray(outline, 2 * k));
  return new LatheGeometry(points, sides);
}

/** A ball, flattened and drawn out into five arms. */
function star(): BufferGeometry {
  const shape = new IcosahedronGeometry(1, 5);
  const positions = shape.getAttribute("position");
  for (let i = 0; i < positions.count; i++) {
    const { x, y, z } = new Vector3().fromBufferAttribute(positions, i);
    const reach = 0.76 + 0.24 * Math.cos(5 * Math.atan2(x, y)) * (x * x + y * y) ** 2;
    positions.setXYZ(i, x * reach, y * reach, 0.42 * z);
  }
  return shape;
}

const outside = [0, 0, 0.05, 0, 0.085, 0.01, 0.112, 0.028, 0.13, 0.052];
const inside = [0.125, 0.055, 0.108, 0.033, 0.082, 0.016, 0.048, 0.006, 0, 0.004];
save("bowl", turned(28, [...outside, ...inside]));
save("funnel", turned(24, [0.105, 0, 0.095, 0.03, 0.1, 0.07, 0.125, 0.115, 0.3, 0.3]));
save("star", star());
save("ring", new TorusGeometry(0.64, 0.36, 10, 22));
