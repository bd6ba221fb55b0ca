import { expect, test } from "vitest";
import { Engine, loadModule } from "../../src/engine/engine.ts";
import { viewFrame } from "../../src/engine/frame.ts";
import { file, sceneSource, sheet } from "../support/scenes.ts";

const HAMMOCK = sceneSource({
  bodies: [sheet({ name: "hammock", position: [0, 1, 0], pins: [{ name: "corners", vertices: [0, 8, 72, 80] }] })],
  obstacles: [{ type: "plane", name: "floor" }],
});
const ball = (name, position) => ({ type: "rigid", name, sphere: 0.1, mass: 0.1, position });

function run(engine, frames) {
  for (let frame = 0; frame < frames; frame++) expect(engine.step().divergence).toBe("");
  return viewFrame(engine.frame().slice(), engine.layout);
}

test("the layout follows each edit, and is that of the scene's document", async () => {
  const engine = await Engine.load(HAMMOCK);
  const [hammock] = engine.layout.bodies;
  const flag = file("flag.obj", "v 5 5 5\nv 6 5 5\nv 5 5 6\nf 1 2 3\n");
  const added = engine.add(
    {
      bodies: [ball("ball", [0, 2, 0]), { type: "cloth", mesh: "flag.obj" }],
      obstacles: [{ type: "sphere", position: [9, 9, 9] }],
      joins: [{ bodies: [0, 2], pairs: [[4, 0]], stiffness: 1 }],
    },
    [flag],
  );
  expect(added).toEqual({ bodies: ["ball", "body-2"], obstacles: ["obstacles.1"], joins: ["joins.0"] });
  expect(engine.layout.bodies.map(({ firstVertex }) => firstVertex)).toEqual([0, 81, 243]);
  const pin = engine.attach("body-2", { vertices: [1] });
  engine.remove("ball");
  engine.remove("floor");
  expect(engine.layout.bodies[0]).toBe(hammock);
  engine.set("bodies.body-2.color", "#ff0000");
  expect(engine.layout.pins[1]).toEqual({ name: pin, body: 1, vertices: [82], until: null });
  expect(engine.layout).toEqual((await Engine.load(sceneSource(JSON.parse(engine.sceneDocument()), flag))).layout);
  expect([...run(engine, 1).positions.subarray(3 * 82, 3 * 83)]).toEqual([6, 5, 5]);
  engine.reset();
  expect(engine.layout).toEqual((await Engine.load(HAMMOCK)).layout);
});

test("a refused call throws, and changes nothing", async () => {
  const engine = await Engine.load(HAMMOCK);
  const before = engine.save();
  expect(() => engine.add({ bodies: [ball("ball", [0, 1, 0])] })).toThrow('"ball" would be across "hammock"');
  expect(() => engine.remove(0.5)).toThrow("whole number");
  expect(() => engine.grab("hammock", 81, [0, 0, 0])).toThrow("81 vertices");
  expect(() => engine.setVelocity(0, [0, Number.NaN, 0])).toThrow("finite");
  expect(() => engine.teleport({ translation: [1, 2] })).toThrow("the translation");
  expect(() => engine.set("gravity", undefined)).toThrow("three numbers");
  expect(() => engine.restore(before.subarray(0, 1000))).toThrow("cut short");
  expect(Buffer.compare(engine.save(), before)).toBe(0);
});

test("a state takes one engine back, and leaves another in the same module alone", async () => {
  const wasm = await loadModule();
  const [engine, other] = [new Engine(wasm, HAMMOCK), new Engine(wasm, HAMMOCK)];
  engine.add({ bodies: [ball("ball", [0, 1.2, 0])] });
  run(engine, 10);
  const state = engine.save();
  const later = run(engine, 10);
  engine.remove("ball");
  run(other, 3);
  engine.restore(state);
  expect(run(engine, 10)).toEqual(later);
  expect(run(other, 0).number).toBe(3);
  other.restore(state);
  expect(run(other, 10)).toEqual(later);
});

test("velocities, rigid poses, contacts and forces are read", async () => {
  const engine = await Engine.load(HAMMOCK);
  engine.set("bodies.0.material.drag", 10);
  engine.add({ bodies: [ball("flying", [5, 50, 0]), ball("lying", [-5, 0.103, 0])] });
  engine.setVelocity("flying", [3, 0, 0]);
  engine.teleport({ quaternion: [0, 1, 0, 0] }, ["flying"]);
  const { rigids } = run(engine, 60);
  expect([...rigids.subarray(0, 7)]).toEqual([-8, 50 - 9.81 / 2, 0, 0, 1, 0, 0].map((x) => expect.closeTo(x, 1)));
  expect([...engine.velocities().subarray(3 * 81, 3 * 82)]).toEqual([-3, -9.81, 0].map((x) => expect.closeTo(x, 3)));
  expect(engine.contacts()).toMatchObject([{ body: 2, other: 0, otherIsObstacle: true, normal: [0, 1, 0] }]);
  const { pins, obstacles } = engine.forces();
  expect(pins[0][1] / (0.2 * 9.81)).toBeCloseTo(-1, 1);
  expect(obstacles[0][1] / (0.1 * 9.81)).toBeCloseTo(-1, 1);
});

test("a thousand rounds of add and remove take no more of the module's memory than ten", async () => {
  const wasm = await loadModule();
  const engine = new Engine(wasm, sceneSource({ bodies: [sheet({ grid: { size: [1, 1], vertices: [2, 2] } })] }));
  /** Where a block too large for any gap goes, which is above all that is in use. */
  const top = () => {
    const address = wasm._malloc(2 ** 22);
    wasm._free(address);
    return address;
  };
  let afterTen = 0;
  for (let round = 1; round <= 1000; round++) {
    engine.add({ bodies: [{ type: "rigid", name: "box", box: [1, 1, 1], position: [0, 9, 0] }] });
    engine.remove("box");
    if (round === 10) afterTen = top();
  }
  // The allocator may place the same blocks otherwise; a leak of 64 bytes a round would show.
  expect(top() - afterTen).toBeLessThan(64_000);
});
