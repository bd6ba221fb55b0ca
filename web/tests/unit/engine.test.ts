import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Box3, Matrix4, Vector3 } from "three";
import { describe, expect, test } from "vitest";
import { Engine } from "../../src/engine/engine.ts";
import { viewFrame } from "../../src/engine/frame.ts";
import { readFiles } from "../../src/engine/source.ts";
import { sceneGroups, sceneIds } from "../../tools/gallery.ts";
import { file, PIERCED_OBJ, SCENES, sceneSource, sheet, shippedSource, tubeObj } from "../support/scenes.ts";

function run(engine, frames) {
  for (let frame = 0; frame < frames; frame++) expect(engine.step().divergence).toBe("");
  return viewFrame(engine.frame().slice(), engine.layout);
}

const drop = (name, text) => Engine.load({ kind: "mesh", file: file(name, text) });

test.each(sceneIds())("%s has a caption, and starts", { tags: "slow" }, async (id) => {
  const engine = await Engine.load(shippedSource(id));
  expect([engine.layout.name, engine.layout.description]).not.toContain("");
  expect(run(engine, 1).number).toBe(1);
});

test("every thumbnail has its scene", () => {
  const pictured = readdirSync(join(import.meta.dirname, "../../src/pages/player/thumbnails")).map((name) =>
    name.slice(0, -5),
  );
  expect(sceneIds()).toEqual(expect.arrayContaining(pictured));
});

const showcase = sceneGroups().flatMap(({ isShowcase, ids }) => (isShowcase ? ids : []));

test.each(showcase)("%s runs for a second with no warning and no crossing", { tags: "slow" }, async (id) => {
  const engine = await Engine.load(shippedSource(id));
  expect(engine.warnings()).toEqual([]);
  expect(run(engine, 60).positions.every(Number.isFinite)).toBe(true);
  expect(engine.countCrossings()).toBe(0);
});

test("a frame holds an obstacle's placement and the keyframed motion about its pivot", async () => {
  const box = { type: "box", size: [1, 2, 3], position: [5, 0, 0], rotation: [90, 0, 0], pivot: [0, 0, 0] };
  const keyframes = [{ time: 0.5, translation: [0, 1, 0], rotation: [0, 90, 0] }];
  const engine = await Engine.load(sceneSource({ bodies: [sheet()], obstacles: [{ ...box, keyframes }] }));
  expect(engine.layout.obstacles).toEqual([{ name: "obstacles.0", type: "box", size: [1, 2, 3] }]);
  // Its own +y is turned to +z and put at (5, 0, 1); a quarter turn about y and the lift then give (1, 1, -5).
  const top = new Vector3(0, 1, 0).applyMatrix4(new Matrix4().fromArray(run(engine, 40).poses));
  expect(top.distanceTo(new Vector3(1, 1, -5))).toBeLessThan(1e-5);
});

test("vertices are numbered through all bodies, and a seam is drawn closed", async () => {
  const positions = [0, 1, 0, 1, 1, 0, 0, 1, 1, 1, 1, 0, 0, 1, 1, 1, 1, 1];
  const seamed = {
    type: "cloth",
    mesh: { positions, triangles: [0, 1, 2, 3, 5, 4] },
    pins: [{ vertices: [5], until: 2 }],
  };
  const { layout } = await Engine.load(sceneSource({ bodies: [sheet({ pins: [{ vertices: [0] }] }), seamed] }));
  expect(layout.vertexCount).toBe(81 + 6);
  expect(layout.bodies[1].triangles).toEqual([81, 82, 83, 82, 86, 83]);
  expect(layout.pins).toEqual([
    { name: "bodies.0.pins.0", body: 0, vertices: [0], until: null },
    { name: "bodies.1.pins.0", body: 1, vertices: [86], until: 2 },
  ]);
});

test("a grab holds up its vertex until released, and a reset repeats the run exactly", async () => {
  const engine = await Engine.load(sceneSource({ bodies: [sheet()] }));
  const untouched = run(engine, 10);
  engine.reset();
  engine.apply({ type: "grab", vertex: 40, target: [0, 0.3, 0] });
  expect(run(engine, 60).positions[3 * 40 + 1]).toBeGreaterThan(0.25);
  engine.apply({ type: "release" });
  expect(run(engine, 90).positions[3 * 40 + 1]).toBeLessThan(-1);
  expect(() => engine.apply({ type: "grab", vertex: 81, target: [0, 0, 0] })).toThrow(/81/);

  engine.apply({ type: "grab", vertex: 40, target: [0, 0.3, 0] });
  engine.reset();
  expect(run(engine, 10)).toEqual(untouched);
});

test("a 64 × 64 sheet runs in a small memory that is not shared", async () => {
  const engine = await Engine.load(shippedSource("drape"));
  run(engine, 60);
  expect(engine.frame().buffer).toBeInstanceOf(ArrayBuffer);
  expect(engine.frame().buffer.byteLength).toBeLessThan(64 * 2 ** 20);
});

describe("a dropped mesh", () => {
  test.each([1e-4, 1, 1700])("that is %d units tall is fitted above the floor, and falls", async (size) => {
    const engine = await drop("tube.obj", tubeObj(size));
    const start = new Box3().setFromArray(run(engine, 0).positions);
    expect(start.min.distanceTo(new Vector3(-0.36, 0.6, -0.36))).toBeLessThan(1e-5);
    expect(start.max.distanceTo(new Vector3(0.36, 1.8, 0.36))).toBeLessThan(1e-5);
    const lowest = Math.min(
      ...Array.from({ length: 40 }, () => new Box3().setFromArray(run(engine, 1).positions).min.y),
    );
    expect(lowest).toBeGreaterThan(0);
    expect(lowest).toBeLessThan(0.05);
  });

  test("that starts tangled has its crossings counted", async () => {
    expect((await drop("pierced.obj", PIERCED_OBJ)).countCrossings()).toBe(2);
  });

  test.each([
    ["a bad number", "v 0 0 0\nv 1 one 0\n", /bad\.obj.*\b2\b/],
    ["a face past the last vertex", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n", /bad\.obj.*\b4\b/],
    ["no faces", "v 0 0 0\n", /bad\.obj.*no faces/],
    ["no size", "v 1 1 1\nv 1 1 1\nv 1 1 1\nf 1 2 3\n", /bad\.obj.*no size/],
  ])("with %s is refused with the cause", async (_, text, message) => {
    await expect(drop("bad.obj", text)).rejects.toThrow(message);
  });

  test("that is not text is refused", async () => {
    const bytes = Uint8Array.of(0x76, 0x20, 0xff, 0xfe, 0, 0xc3, 0x0a);
    await expect(Engine.load({ kind: "mesh", file: { name: "bad.obj", bytes } })).rejects.toThrow(/bad\.obj/);
  });

  const outside = join(SCENES, "../../shared/data/meshes");
  test("from another program falls without gaining a crossing", { tags: "slow" }, async ({ skip }) => {
    skip(!existsSync(outside), "../shared/data/meshes is not beside the checkout");
    for (const name of readdirSync(outside).filter((entry) => entry.endsWith(".obj"))) {
      const engine = await drop(name, readFileSync(join(outside, name), "utf8"));
      const before = engine.countCrossings();
      expect(run(engine, 30).positions.every(Number.isFinite), name).toBe(true);
      if (before === 0) expect(engine.countCrossings(), name).toBe(0);
    }
  });
});

describe("files that the user chooses", () => {
  const scene = JSON.stringify({ version: 1, bodies: [{ type: "cloth", mesh: "parts/tube.obj" }] });
  const open = async (...files) => Engine.load(await readFiles(files.map(([name, text]) => new File([text], name))));

  test("a scene finds its mesh among them, with or without a byte-order mark", async () => {
    for (const mark of ["", "\uFEFF"]) {
      expect((await open(["tube.obj", tubeObj(1)], ["mine.json", mark + scene])).layout.vertexCount).toBe(48);
    }
  });

  test("a mesh is found beside its material file, in any case", async () => {
    expect((await open(["Été 2.mtl", ""], ["Été 2.OBJ", tubeObj(1)])).layout.name).toBe("Été 2.OBJ");
  });

  test("what is missing, broken or of another kind is named", async () => {
    await expect(open(["mine.json", scene])).rejects.toThrow(/parts\/tube\.obj/);
    await expect(open(["mine.json", '{"version": 1,\n oops'])).rejects.toThrow(/mine\.json.*\b2\b/);
    await expect(open(["photo.png", ""])).rejects.toThrow(/photo\.png.*\.obj/);
    await expect(readFiles([{ name: "huge.obj", size: 2 ** 32 }])).rejects.toThrow(/huge\.obj.*64 MB/);
  });
});
