import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import * as THREE from "three";
import { expect, test } from "vitest";
import { Engine, loadModule } from "../../src/engine/engine.ts";
import { viewFrame } from "../../src/engine/frame.ts";
import { meshMentions, needsFiles, readFiles, withMeshes } from "../../src/engine/source.ts";
import { decodeState, encodeState } from "../../src/pages/lab/link.ts";
import { wholeScene } from "../../src/pages/player/files/whole-scene.ts";
import { pleat, ROOT, SAMPLES, scratchFolder } from "../support/cli.ts";
import { file } from "../support/scenes.ts";

const FROZEN = join(ROOT, "compatibility/0.1");
const chosen = (...names) => readFiles(names.map((name) => new File([readFileSync(join(SAMPLES, name))], name)));
const positionsOf = (engine) => viewFrame(engine.frame(), engine.layout).positions;

const saved = (engine) => wholeScene(engine.sceneText(), (path) => engine.inlineMesh(path));

test.each([
  [["binary.stl"], "cloth"],
  [["big.ply"], "cloth"],
  [["nodes.glb"], "cloth"],
  [["the buffer.bin", "beside.gltf"], "cloth"],
  [["binary-4.msh"], "soft"],
])("%j opens as %s", async (names, use) => {
  const { layout } = await Engine.load(await chosen(...names));
  expect([layout.bodies[0].kind, layout.bodies[0].triangles.length]).toEqual([use, 18]);
});

const sampleText = (name) => readFileSync(join(SAMPLES, name), "utf8");
const pyramid = (name) => new File([sampleText("text.ply")], name);

test.each([
  ["buffer.glbin", "buffer.glbin"],
  ["data/no%20extension", "no extension"],
  ["rob\u00e9 100%+.bin", "robe\u0301 100%+.bin"],
  ["robe%CC%81.bin", "rob\u00e9.bin"],
])("a buffer whose URI is %s is found among the chosen files", async (uri, name) => {
  const root = JSON.parse(sampleText("beside.gltf"));
  root.buffers[0].uri = uri;
  const files = [
    new File([readFileSync(join(SAMPLES, "the buffer.bin"))], name),
    new File([JSON.stringify(root)], "a.gltf"),
  ];
  const scene = new File(['{"version": 1, "bodies": [{"type": "cloth", "mesh": "parts/a.gltf"}]}'], "s.json");
  for (const all of [files, [...files, scene]]) {
    const source = await readFiles(all);
    expect([(await Engine.load(source)).layout.vertexCount, source.notice]).toEqual([5, undefined]);
  }
});

test("a JSON file that is no scene does not keep a mesh, or a scene, from opening", async () => {
  const stray = new File(['{"version": "1.2", "asset": {"bodies": 2}}'], "meta.json");
  expect(await readFiles([stray, pyramid("a.ply")])).toMatchObject({
    kind: "mesh",
    notice: expect.stringMatching(/^Opened a\.ply, and left out meta\.json\./),
  });
  const faulty = new File(['{"version": 1,, "bodies": ['], "mine.json");
  expect((await readFiles([stray, pyramid("a.ply"), faulty])).file.name).toBe("mine.json");
});

test("meshes that are left out are named, and a mesh's textures are not", async () => {
  const noticeOf = async (...names) => (await readFiles(names.map(pyramid))).notice;
  expect(await noticeOf("a.ply", "a.png", "a.mtl")).toBeUndefined();
  expect(await noticeOf("a.ply", "b.stl", "c.obj")).toMatch(/^Opened a\.ply, and left out b\.stl, c\.obj\./);
  expect(await noticeOf(..."abcdef".split("").map((stem) => `${stem}.ply`))).toContain("b.ply, c.ply and 3 more.");
});

test.each(["cloth", "soft", "rigid", "obstacle"])(
  "the scene saved for %s runs alike in the CLI",
  { tags: "slow" },
  async (use) => {
    const engine = await Engine.load({ ...(await chosen("text.stl")), drop: { use, upright: true, pins: [7] } });
    const folder = scratchFolder();
    writeFileSync(join(folder, "a.json"), await saved(engine));
    for (let frame = 0; frame < 3; frame++) engine.step();
    expect(JSON.parse(pleat(folder, "run", "a.json", "--set", "duration=0.05")).hash).toBe(engine.measure().hash);
    expect(engine.layout.pins).toHaveLength(use === "obstacle" ? 0 : 1);
  },
);

test.each([
  [{ use: "rigid" }, /^open\.obj: is not closed/],
  [{ use: "soft" }, /^open\.obj: is not closed/],
  [{ pins: [7] }, /^open\.obj: a pinned vertex must be a whole number from 0 to 2/],
])("the refusal of %j speaks of the dropped file, and of no place in a scene", async (drop, message) => {
  const open = file("open.obj", "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n");
  await expect(Engine.load({ kind: "mesh", file: open, drop })).rejects.toThrow(message);
});

async function expectOpensAlone(source) {
  const engine = await Engine.load(source);
  const alone = await Engine.load({ kind: "scene", file: file("a.json", await saved(engine)), meshes: [] });
  expect({ ...alone.layout, dropped: null }).toEqual({ ...engine.layout, dropped: null });
  for (const each of [engine, alone]) each.step();
  expect(alone.state()).toEqual(engine.state());
}

const siteFile = (name) => file(name, readFileSync(join(ROOT, "scenes", name), "utf8"));
const namingMeshes = readdirSync(join(ROOT, "scenes")).filter((name) => {
  const scene = name.endsWith(".json") ? readFileSync(join(ROOT, "scenes", name), "utf8") : "";
  return meshMentions(scene).length > 0 && !needsFiles(scene);
});

test.each(namingMeshes)("%s is saved with its meshes, and opens by itself", async (name) => {
  await expectOpensAlone(await withMeshes(siteFile(name), siteFile));
});

test("a saved soft body keeps its file's tetrahedra", async () => {
  await expectOpensAlone(await chosen("binary-4.msh"));
});

test("a saved scene keeps its mesh's texture coordinates, seams and all", async () => {
  const obj = "v 0 0 0\nv 1 0 0\nv 0 0 1\nv 1 0 1\nvt 0 0\nvt 1 0\nvt 0 1\nvt 0.5 0.5\nf 1/1 2/2 3/3\nf 2/4 4/1 3/2\n";
  const folder = scratchFolder();
  writeFileSync(join(folder, "a.json"), await saved(await Engine.load({ kind: "mesh", file: file("a.obj", obj) })));
  pleat(folder, "run", "a.json", "--set", "duration=0", "--out", ".");
  expect(readFileSync(join(folder, "frame_0000.obj"), "utf8")).toContain(obj.slice(obj.indexOf("vt")));
});

test("saving a scene keeps its comments, and gives up on one that would be too large to open", async () => {
  const scene = '\uFEFF{ // "mesh": "é.obj"\n "bodies": [{ "mesh": "a.obj" }, { "mesh": "b.obj" }] }';
  expect(await wholeScene(scene, (path) => path[0])).toBe(
    '\uFEFF{ // "mesh": "é.obj"\n "bodies": [{ "mesh": a }, { "mesh": b }] }',
  );
  expect(await wholeScene(scene, () => "0".repeat(2 ** 25))).toBeNull();
});

test("a mesh in millimetres with z up is noticed, fitted and turned", async () => {
  const spire = { kind: "mesh", file: file("a.obj", "v -100 -100 0\nv 100 100 0\nv 0 50 2000\nf 1 2 3\n") };
  const height = async (drop) => {
    const engine = await Engine.load({ ...spire, drop });
    expect(engine.layout.dropped.seemsZUp).toBe(true);
    return positionsOf(engine)[7] - positionsOf(engine)[1];
  };
  expect(await height({ upright: true })).toBeCloseTo(1.2);
  expect(await height({ upright: true, fit: false })).toBeCloseTo(2000);
});

const frozenLink = () => new URLSearchParams(readFileSync(join(FROZEN, "link.txt"), "utf8").trim().split("?")[1]);

test("the link frozen at version 0.1 keeps its meaning", async () => {
  expect(await decodeState(frozenLink())).toMatchObject({
    scene: "mine.json",
    solvers: [null, { response: ["bridson"], substeps: 2 }],
    drags: [[2, 1, 0.1, 0.2, -0.3], [7]],
    frame: 9,
    layers: ["contacts"],
  });
});

// The decoder is TypeScript, so no sanitizer applies. Its checksum stops changed letters; these get past that.
test("a link with anything in it opens, or is refused in words", async () => {
  const random = THREE.MathUtils.seededRandom;
  random(1);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const odd = [null, true, -1, 0.5, 1e308, "", "__proto__", "\ud800", [], [[]], [null], {}, { response: 7 }];
  const spoil = (value) => {
    if (typeof value !== "object" || value === null || random() < 0.15) return pick(odd);
    const key = random() < 0.1 ? pick(["__proto__", "length0", "draft"]) : pick(Object.keys(value));
    return Array.isArray(value)
      ? value.map((item, at) => (`${at}` === key ? spoil(item) : item))
      : { ...value, [key]: spoil(value[key]) };
  };
  const start = await decodeState(frozenLink());
  const module = await loadModule();
  const outcomes = new Set();
  for (let round = 0; round < Number(process.env.PLEAT_FUZZ_ROUNDS ?? 300); round++) {
    const state = deflateSync(JSON.stringify(spoil(start))).toString("base64url");
    const decoded = await decodeState(new URLSearchParams({ v: "1", state })).catch((error) => error);
    if (decoded instanceof Error) {
      expect(decoded.message).toMatch(/^This link is damaged/);
      outcomes.add("damaged");
      continue;
    }
    expect(await decodeState(new URLSearchParams({ v: "1", state: await encodeState(decoded) }))).toEqual(decoded);
    try {
      const solver = decoded.solvers.at(-1) ?? undefined;
      new Engine(module, { kind: "scene", file: file("a.json", decoded.text ?? ""), meshes: [], solver }).close();
      outcomes.add("opened");
    } catch (error) {
      expect(error.message).toMatch(/^a\.json: /);
      outcomes.add("refused");
    }
  }
  expect(outcomes.size).toBe(3);
});
