import { readFileSync } from "node:fs";
import { join } from "node:path";

export const SCENES = join(import.meta.dirname, "../../../scenes");

export function file(name, text) {
  return { name, bytes: new TextEncoder().encode(text) };
}

export function sceneSource(scene, ...meshes) {
  return { kind: "scene", file: file("test.json", JSON.stringify({ version: 1, ...scene })), meshes };
}

export function shippedSource(id) {
  const read = (name) => ({ name, bytes: readFileSync(join(SCENES, name)) });
  const scene = read(`${id}.json`);
  const meshes = [...scene.bytes.toString().matchAll(/"mesh": ?"([^"]+)"/g)].map(([, path]) => read(path));
  return { kind: "scene", file: scene, meshes };
}

export function sheet(fields = {}) {
  return { type: "cloth", grid: { size: [1, 1], vertices: [9, 9] }, ...fields };
}

/** An open tube, `size` high, far from the origin. */
export function tubeObj(size) {
  const lines = [];
  for (let ring = 0; ring < 6; ring++) {
    for (let i = 0; i < 8; i++) {
      const angle = (i * Math.PI) / 4;
      lines.push(
        `v ${[7 + 0.3 * Math.cos(angle), ring / 5 - 9, 0.3 * Math.sin(angle)].map((x) => x * size).join(" ")}`,
      );
    }
  }
  for (let v = 0; v < 40; v++) {
    const next = v - (v % 8) + ((v + 1) % 8);
    lines.push(`f ${v + 1} ${next + 1} ${next + 9} ${v + 9}`);
  }
  return lines.join("\n");
}

/** Two triangles, with two edges of the second through the first. */
export const PIERCED_OBJ = "v 0 0 0\nv 4 0 0\nv 0 0 4\nv 1 -1 1\nv 1 1 0.5\nv 1 1 1.5\nf 1 2 3\nf 4 5 6\n";
