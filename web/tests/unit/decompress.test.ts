import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Engine } from "../../src/engine/engine.ts";
import { decompress } from "../../src/engine/gltf/decompress.ts";
import { dracoSheet, meshoptSheet, SHEET } from "../support/compressed.ts";

const dracoModule = async () => readFileSync(new URL(import.meta.resolve("draco3dgltf/draco_decoder_gltf.wasm")));
const plain = ({ root, chunk }) => decompress("my parts/é #1.glb", root, [chunk], dracoModule);

/** Each triangle's positions and texture coordinates, rounded, whatever the order of the vertices and the faces. */
function trianglesOf(triangles, cornerAt) {
  const corners = [...triangles].map((_, i) => `${cornerAt(i).map((number) => Math.round(1024 * number))}`);
  const faces = Array.from({ length: corners.length / 3 }, (_, face) => corners.slice(3 * face, 3 * face + 3));
  return faces.map(([a, b, c]) => [`${a} ${b} ${c}`, `${b} ${c} ${a}`, `${c} ${a} ${b}`].sort()[0]).sort();
}

async function expectSheet([file, ...meshes]) {
  const engine = await Engine.load({ kind: "mesh", file, meshes });
  const { positions, triangles, uvMap } = JSON.parse(engine.inlineMesh(file.name));
  const item = (list, width, index) => list.slice(width * index, width * index + width);
  expect(
    trianglesOf(triangles, (i) => [...item(positions, 3, triangles[i]), ...item(uvMap.uvs, 2, uvMap.triangles[i])]),
  ).toEqual(
    trianglesOf(SHEET.indices, (i) => {
      const [[x, y, z], [u, v]] = [item(SHEET.positions, 3, SHEET.indices[i]), item(SHEET.uvs, 2, SHEET.indices[i])];
      return [x, y, z + 2, u, 1 - v];
    }),
  );
  expect(engine.warnings()).toEqual([]);
}

test.each([
  ["Draco", dracoSheet],
  ["EXT meshopt", meshoptSheet],
  ["KHR meshopt", () => meshoptSheet("KHR_meshopt_compression")],
])("a sheet that is compressed with %s keeps its shape and its texture coordinates", async (_, sheet) => {
  await expectSheet(await plain(await sheet()));

  const { root, chunk } = await sheet();
  root.buffers[0].uri = `data:application/octet-stream;base64,${Buffer.from(chunk).toString("base64")}`;
  await expectSheet(await plain({ root }));
});

const draco = (root) => root.meshes[0].primitives[0].extensions.KHR_draco_mesh_compression;
const meshopt = (root) => root.bufferViews[0].extensions.EXT_meshopt_compression;

test.each([
  [dracoSheet, ({ chunk }) => chunk.fill(7), "meshes.0.primitives.0: cannot be decompressed: Not a Draco file"],
  [dracoSheet, ({ root }) => Object.assign(draco(root), { bufferView: 3 }), "there is no buffer view 3"],
  [dracoSheet, ({ root }) => Object.assign(draco(root).attributes, { POSITION: 9 }), "it has no attribute 9"],
  [dracoSheet, ({ root }) => Object.assign(root.bufferViews[0], { byteOffset: 1e6 }), "it ends at byte 100"],
  [dracoSheet, (sheet) => Object.assign(sheet, { chunk: undefined }), "buffer 0 is not among the files"],
  [meshoptSheet, ({ chunk }) => chunk.fill(7), "bufferViews.0: cannot be decompressed: Malformed"],
  [meshoptSheet, ({ root }) => Object.assign(meshopt(root), { count: 1e9 }), "larger than the 64 MB"],
  [meshoptSheet, ({ root }) => Object.assign(meshopt(root), { mode: "X" }), "EXT_meshopt_compression.mode: "],
])("a damaged compressed file is refused with the place and the cause (%#)", async (make, damage, message) => {
  const sheet = await make();
  damage(sheet);
  const error = await plain(sheet).catch((cause) => cause);
  expect(error.message).toMatch(/^my parts\/é #1\.glb: /);
  expect(error.message).toContain(message);
});
