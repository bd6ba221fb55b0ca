import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import validator from "gltf-validator";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { expect, test } from "vitest";
import { wholeScene } from "../../src/files/whole-scene.ts";
import { decodeState, encodeState } from "../../src/lab/link.ts";
import { Engine, loadModule } from "../../src/sim/engine.ts";
import { viewFrame } from "../../src/sim/frame.ts";
import { meshMentions, readFiles, withMeshes } from "../../src/sim/source.ts";
import { pleat, ROOT, SAMPLES, scratchFolder } from "../support/cli.ts";
import { file } from "../support/scenes.ts";

const FROZEN = join(ROOT, "compatibility/0.1");
const everyKind = { kind: "scene", file: file("a.json", readFileSync(join(FROZEN, "scene.json"), "utf8")), meshes: [] };
const chosen = (...names) => readFiles(names.map((name) => new File([readFileSync(join(SAMPLES, name))], name)));
const positionsOf = (engine) => viewFrame(engine.frame(), engine.layout).positions;

const saved = (engine) => wholeScene(engine.sceneText(), (path) => engine.inlineMesh(path));

async function exported(format) {
  const engine = await Engine.load(everyKind);
  const { frames } = engine.beginExport(format);
  return Array.from({ length: frames + 1 }, () => Buffer.from(engine.nextExportPart()));
}

test("the page exports the very files that the CLI does", async () => {
  const folder = scratchFolder();
  pleat(folder, "run", join(FROZEN, "scene.json"), "--out", ".", "--gltf", "a.glb", "--pc2", "a.pc2");
  const read = (name) => readFileSync(join(folder, name));
  expect(Buffer.concat(await exported("glb")).equals(read("a.glb"))).toBe(true);
  expect(Buffer.concat(await exported("pc2")).equals(read("a.pc2"))).toBe(true);
  expect((await exported("obj")).at(-1).toString()).toBe(read("frame_0006.obj").toString());
});

test.each([0, 0.1])("the glTF of %d s passes Khronos's validator", async (duration) => {
  const folder = scratchFolder();
  pleat(folder, "run", join(FROZEN, "scene.json"), "--gltf", "a.glb", "--every", "4", "--set", `duration=${duration}`);
  const { issues, info } = await validator.validateBytes(new Uint8Array(readFileSync(join(folder, "a.glb"))));
  expect(issues.messages.filter(({ severity }) => severity < 2)).toEqual([]);
  expect(info.animationCount).toBe(duration > 0 ? 1 : 0);
});

test("Three.js plays the glTF as the solver ran it", async () => {
  const { scene, animations } = await new GLTFLoader().parseAsync(
    new Uint8Array(Buffer.concat(await exported("glb"))).buffer,
    "",
  );
  const mixer = new THREE.AnimationMixer(scene);
  mixer.clipAction(animations[0]).play();
  // Only a mesh can say where its morphed vertices are, and cables arrive as lines.
  const asMesh = ({ geometry, morphTargetInfluences }) =>
    Object.assign(new THREE.Mesh(geometry), { morphTargetInfluences });
  const engine = await Engine.load(everyKind);
  for (let frame = 1; frame < 6; frame++) {
    engine.step();
    mixer.setTime(frame / 60);
    const shown = scene.children.flatMap((body) =>
      Array.from({ length: body.geometry.attributes.position.count }, (_, vertex) =>
        asMesh(body).getVertexPosition(vertex, new THREE.Vector3()).toArray(),
      ).flat(),
    );
    expect(shown).toEqual([...positionsOf(engine)].map((value) => expect.closeTo(value, 5)));
  }
});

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

test.each(["cloth", "soft", "rigid", "obstacle"])("the scene saved for %s runs alike in the CLI", async (use) => {
  const engine = await Engine.load({ ...(await chosen("text.stl")), drop: { use, upright: true, pins: [7] } });
  const folder = scratchFolder();
  writeFileSync(join(folder, "a.json"), await saved(engine));
  for (let frame = 0; frame < 3; frame++) engine.step();
  expect(JSON.parse(pleat(folder, "run", "a.json", "--set", "duration=0.05")).hash).toBe(engine.measure().hash);
  expect(engine.layout.pins).toHaveLength(use === "obstacle" ? 0 : 1);
});

async function expectOpensAlone(source) {
  const engine = await Engine.load(source);
  const alone = await Engine.load({ kind: "scene", file: file("a.json", await saved(engine)), meshes: [] });
  expect({ ...alone.layout, dropped: null }).toEqual({ ...engine.layout, dropped: null });
  for (const each of [engine, alone]) each.step();
  expect(alone.state()).toEqual(engine.state());
}

const siteFile = (name) => file(name, readFileSync(join(ROOT, "scenes", name), "utf8"));
const namingMeshes = readdirSync(join(ROOT, "scenes")).filter(
  (name) => name.endsWith(".json") && meshMentions(readFileSync(join(ROOT, "scenes", name), "utf8")).length > 0,
);

test.each(namingMeshes)("%s is saved with its meshes, and opens by itself", async (name) => {
  await expectOpensAlone(await withMeshes(siteFile(name), siteFile));
});

test("a saved soft body keeps its file's tetrahedra", async () => {
  await expectOpensAlone(await chosen("binary-4.msh"));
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
