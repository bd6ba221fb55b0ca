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
  const meshes = [...scene.bytes.toString().matchAll(/"(?:mesh|pattern)": ?"([^"]+)"/g)].map(([, path]) => read(path));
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

/** One small body of each kind, lying at the origin. */
export const KINDS = {
  cable: {
    type: "cable",
    path: [
      [-0.5, 0.03, 0],
      [0.5, 0.03, 0],
    ],
    vertices: 21,
    radius: 0.03,
  },
  springs: {
    type: "springs",
    radius: 0.06,
    particles: [-0.4, 0, 0.4].map((x) => ({ position: [x, 0.06, 0], mass: 0.1 })),
    springs: [{ ends: [0, 1] }, { ends: [1, 2] }],
  },
  soft: { type: "soft", box: [0.2, 0.1, 0.2], cell: 0.05, position: [0, 0.053, 0], material: { density: 100 } },
  "rigid box": { type: "rigid", box: [0.2, 0.1, 0.2], mass: 0.3, position: [0, 0.053, 0] },
  "rigid ball": { type: "rigid", sphere: 0.1, mass: 0.3, position: [0, 0.103, 0] },
};

export const EVERY_KIND = {
  version: 1,
  name: "Kinds",
  solver: { response: "bridson" },
  bodies: [
    sheet({ grid: { size: [1, 0.3], vertices: [9, 4] }, position: [0, 0.01, -0.9] }),
    ...Object.values(KINDS).map((body, index) => ({
      ...body,
      position: [0, body.position?.[1] ?? 0, 0.3 * index - 0.5],
    })),
  ],
  obstacles: [{ type: "plane" }],
};
