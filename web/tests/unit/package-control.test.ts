// Changing and reading a running scene, through the npm package.
import * as THREE from "three";
import { describe, expect, test } from "vitest";
import { load, sheet, steps } from "../support/package.ts";
import { tubeObj } from "../support/scenes.ts";

const CORNERS = [0, 6, 42, 48];
const ball = (name, position, more) => ({ type: "rigid", name, sphere: 0.1, mass: 0.1, position, ...more });
const bits = (sim) => sim.bodies.map(({ name, positions, velocities }) => [name, [...positions], [...velocities]]);
const vertexOf = (array, vertex) => [...array.subarray(3 * vertex, 3 * vertex + 3)];
const near = (values, digits = 4) => values.map((value) => expect.closeTo(value, digits));
const square = () => new THREE.Mesh(new THREE.PlaneGeometry(1, 1, 2, 2));

describe.each(["realtime", "bridson"])("under %s,", (response) => {
  const hammock = () => ({
    solver: { response },
    bodies: [
      sheet(7, {
        name: "net",
        position: [0, 1, 0],
        material: { drag: 3 },
        pins: [{ name: "hooks", vertices: CORNERS }],
      }),
    ],
    obstacles: [{ type: "plane", name: "floor" }],
  });

  test("a ball that is added lands in the cloth, which is as it was once that is removed", async () => {
    const sim = await load(hammock());
    const [net] = sim.bodies;
    await steps(sim, 60);
    const empty = net.positions[73];
    expect(await sim.add({ bodies: [ball("ball", [0, 1.15, 0])] })).toEqual({
      bodies: ["ball"],
      obstacles: [],
      joins: [],
    });
    expect([net.positions[73], sim.body("ball").firstVertex]).toEqual([empty, 49]);
    await steps(sim, 40);
    expect(net.positions[73]).toBeLessThan(empty - 0.005);
    expect(await sim.contacts()).toSatisfy((all) =>
      all.some(({ body, other }) => [body, other].sort().join() === "ball,net"),
    );
    expect(await sim.countCrossings()).toBe(0);
    await sim.remove("ball");
    await steps(sim, 60);
    expect(sim.bodies).toEqual([net]);
    expect(net.positions[73]).toBeCloseTo(empty, 2);
  });

  test("refused calls change nothing, and say why", async () => {
    const [sim, twin] = [await load(hammock()), await load(hammock())];
    for (const each of [sim, twin]) each.setVelocity("net", [0, 1, 0]);
    await expect(sim.add({ bodies: [ball("ball", [0, 1, 0])] })).rejects.toThrow(/ball.*net|net.*ball/);
    await expect(sim.add({ bodies: [ball("net", [0, 2, 0])] })).rejects.toThrow(/net/);
    await expect(sim.add({ bodys: [] })).rejects.toThrow(/bodys/);
    await expect(sim.remove("nte")).rejects.toThrow(/nte/);
    await expect(sim.attach("net", { vertices: [49] })).rejects.toThrow(/49/);
    await expect(sim.set("bodies.net.material.bned", 1)).rejects.toThrow(/bned/);
    await expect(sim.set("wind", Number.NaN)).rejects.toThrow(/finite/);
    await expect(sim.teleport({ translation: [0, -1, 0], quaternion: [0.1, 0, 0, 1] }, ["net"])).rejects.toThrow(
      /floor/,
    );
    await expect(sim.restore(new Uint8Array(40))).rejects.toThrow(/state/);
    await expect(sim.restore("state")).rejects.toThrow(/bytes that save/);
    sim.setVelocity("net", [Number.NaN, 0, 0]);
    await expect(sim.step()).rejects.toThrow(/finite/);
    sim.grab("net", 49, [0, 0, 0]);
    await expect(sim.step()).rejects.toThrow(/49/);
    for (const each of [sim, twin]) await steps(each, 3);
    expect(sim.bodies[0].positions[73]).toBeGreaterThan(1.005);
    expect(bits(sim)).toEqual(bits(twin));
  });

  test("restore and reset give the same bits, here and in another simulation", async () => {
    const sim = await load(hammock());
    const play = async (each) => {
      await steps(each, 12);
      return [each.time, bits(each)];
    };
    const plain = await play(sim);
    await sim.add({ bodies: [ball("ball", [0, 1.12, 0])] });
    sim.setVelocity("ball", { x: 0.2, y: -1, z: 0 });
    const state = await sim.save();
    const later = await play(sim);
    await sim.remove("net");
    await sim.restore(state);
    expect(await play(sim)).toEqual(later);
    const other = await load(hammock());
    await other.restore(state.slice().buffer);
    expect(await play(other)).toEqual(later);
    sim.setVelocity("ball", [5, 0, 0]);
    await sim.reset();
    expect(await play(sim)).toEqual(plain);
  });

  test("a sheet's forces sum to its weight, on its pins and then on the floor", async () => {
    const sim = await load(hammock());
    const weight = 0.2 * 9.81;
    await steps(sim, 120);
    expect((await sim.forces()).pins.hooks[1] / -weight).toSatisfy((share) => Math.abs(share - 1) < 0.02);
    await sim.remove("hooks");
    await steps(sim, 120);
    const { pins, obstacles } = await sim.forces();
    expect([pins, obstacles.floor[1] / -weight]).toEqual([{}, expect.toSatisfy((share) => Math.abs(share - 1) < 0.02)]);
    expect((await sim.contacts())[0]).toMatchObject({ body: "net", other: "floor", normal: near([0, 1, 0]) });
  });
});

test("a grab lifts a vertex of the named body, a pin keeps it there, and it falls when that is removed", async () => {
  const mats = [0, 2].map((x) => sheet(5, { name: `mat ${x}`, position: [x, 0.002, 0] }));
  const sim = await load({ bodies: mats, obstacles: [{ type: "plane" }] });
  const { positions } = sim.body("mat 2");
  sim.grab("mat 2", 0, new THREE.Vector3(1.6, 0.3, -0.4));
  await steps(sim, 40);
  expect([positions[1], sim.bodies[0].positions[1]]).toEqual(near([0.3, 0.002], 1));
  const held = vertexOf(positions, 0);
  const pin = await sim.attach(1, { vertices: new Uint16Array([0]) });
  sim.release();
  await steps(sim, 20);
  expect(vertexOf(positions, 0)).toEqual(near(held));
  await sim.remove(pin);
  await steps(sim, 40);
  expect(positions[1]).toBeLessThan(0.1);
});

test("set and setVelocity act at the next step, and the velocities show it", async () => {
  const sim = await load({ fps: 50, bodies: [sheet(3)] });
  await sim.set("gravity", new THREE.Vector3(5, 0, 0));
  sim.setVelocity(0, [0, 0, 2]);
  await steps(sim, 10);
  expect([sim.frameSeconds, vertexOf(sim.bodies[0].velocities, 8)]).toEqual([0.02, near([1, 0, 2], 3)]);
});

test("a teleport carries a cape and its figure together, and the meshes show it at once", async () => {
  const cape = square().translateZ(0.25);
  const scene = {
    bodies: [{ type: "cloth", mesh: cape, pins: [{ vertices: [0, 2] }] }],
    obstacles: [{ type: "sphere", radius: 0.2 }],
  };
  const sim = await load(scene);
  await steps(sim, 5);
  const before = vertexOf(cape.geometry.attributes.position.array, 4);
  await sim.teleport({ translation: [0, 0, 1] });
  expect(vertexOf(cape.geometry.attributes.position.array, 4)).toEqual(near([before[0], before[1], before[2] + 1]));
  await steps(sim, 5);
  expect([sim.bodies[0].positions[14], await sim.countCrossings(), sim.warnings]).toEqual([
    expect.closeTo(1.25, 3),
    0,
    [],
  ]);
});

test("meshes stay with their bodies as others come and go, and return with them", async () => {
  const [first, second, namesake] = [0, 2, 4].map((x) => square().translateX(x));
  const heights = () => [first, second, namesake].map(({ geometry }) => geometry.attributes.position.getY(4));
  const moved = async () => {
    const before = heights();
    await steps(sim, 2);
    return heights().map((y, i) => y !== before[i]);
  };
  const sim = await load({
    bodies: [
      { type: "cloth", name: "a", mesh: first },
      { type: "cloth", mesh: second },
    ],
  });
  const kept = sim.bodies[1];
  await sim.remove("a");
  expect([await moved(), sim.bodies[0] === kept, kept.firstVertex]).toEqual([[false, true, false], true, 0]);
  await sim.add({ bodies: [{ type: "cloth", name: "a", mesh: namesake }] });
  const state = await sim.save();
  expect(await moved()).toEqual([false, true, true]);
  await sim.reset();
  expect([heights().slice(0, 2), await moved()]).toEqual([
    [0, 0],
    [true, true, false],
  ]);
  await sim.restore(state);
  expect(await moved()).toEqual([false, true, true]);
});

test("calls that are not awaited keep their order, and what is added may name a file", async () => {
  const sim = await load({ gravity: [0, 0, 0], bodies: [sheet(2)] });
  const mesh = new THREE.Mesh(new THREE.BoxGeometry(0.1, 0.1, 0.1)).translateY(1);
  const calls = [sim.add({ bodies: [{ type: "rigid", name: "die", mesh }] })];
  sim.setVelocity("die", [6, 0, 0]);
  calls.push(
    sim.step(),
    sim.remove(0),
    sim.add({ bodies: [{ type: "cloth", mesh: "a.obj" }] }, { files: { "a.obj": tubeObj(1) } }),
  );
  await Promise.all(calls);
  expect(mesh.position.toArray()).toEqual(near([0.1, 1, 0]));
  expect(sim.bodies.map(({ firstVertex, vertexCount }) => [firstVertex, vertexCount])).toEqual([
    [0, 24],
    [24, 48],
  ]);
  sim.dispose();
  sim.release();
  await expect(sim.save()).rejects.toThrow(/disposed/);
});
