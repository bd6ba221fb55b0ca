import { Matrix4, Vector3 } from "three";
import { expect, test } from "vitest";
import { Engine } from "../../src/engine/engine.ts";
import { viewFrame } from "../../src/engine/frame.ts";
import { Stepper } from "../../src/engine/stepper.ts";
import { editsFor, FABRICS } from "../../src/pages/player/play/settings.ts";
import { sceneSource, sheet, shippedSource } from "../support/scenes.ts";

async function rigOf(source) {
  const engine = await Engine.load(source);
  const stepper = new Stepper(engine, { nowMs: () => 0, publish() {}, mark() {}, report() {} });
  const run = (frames) => {
    for (let frame = 0; frame < frames; frame++) {
      stepper.handle({ type: "advance", frames: 1 });
      stepper.work();
    }
    return viewFrame(engine.frame(), engine.layout);
  };
  return { engine, stepper, run };
}

const place = ({ positions }, vertex) => new Vector3().fromArray(positions, 3 * vertex);

/** Where a vertex has got to, half a second after a setting was changed in the running scene. */
async function after(change, scene, vertex) {
  const { stepper, run } = await rigOf(sceneSource(scene));
  run(1);
  expect(stepper.edit({ edits: editsFor(change, scene, [0]) }).refusal).toBeNull();
  return place(run(30), vertex);
}

test("gravity sets the fall", async () => {
  expect((await after({ gravity: 2 }, { bodies: [sheet()] }, 40)).y).toBeCloseTo(-0.25 - 9.81 / 120, 1);
});

test("wind carries off a sheet that no air reached before", async () => {
  const scene = { gravity: [0, 0, 0], bodies: [sheet({ rotation: [0, 0, 90] })] };
  expect((await after({ wind: 0 }, scene, 40)).x).toBeCloseTo(0);
  expect((await after({ wind: 5 }, scene, 40)).x).toBeGreaterThan(1);
});

test("friction decides whether a sheet slides, even on an obstacle that has its own", async () => {
  const scene = {
    gravity: [4, -9, 0],
    bodies: [sheet({ position: [0, 0.002, 0] })],
    obstacles: [{ type: "plane", friction: 0.5 }],
  };
  expect((await after({ friction: 1 }, scene, 40)).x).toBeLessThan(0.02);
  expect((await after({ friction: 0 }, scene, 40)).x).toBeCloseTo(0.5, 1);
});

test("a strip of paper stands out where one of silk hangs", async () => {
  const strip = sheet({
    grid: { size: [0.12, 0.04], vertices: [7, 3] },
    material: { drag: 15 }, // So that it does not swing back up.
    pins: [
      {
        box: [
          [-1, -1, -1],
          [-0.039, 1, 1],
        ],
      },
    ],
  });
  const [paper, silk] = await Promise.all(
    ["paper", "silk"].map((fabric) => after({ fabric }, { bodies: [strip] }, 13)),
  );
  expect(paper.y).toBeGreaterThan(-0.015);
  expect(silk.y).toBeLessThan(-0.07);
});

test("the gallery shows each fabric that the page offers", () => {
  const { bodies } = JSON.parse(shippedSource("fabrics").file.bytes);
  expect(bodies.map(({ name, material }) => [material.preset, name])).toEqual(Object.entries(FABRICS));
});

test("a refused edit says why, and the scene plays on", async () => {
  const { stepper, run } = await rigOf(sceneSource({ bodies: [sheet()] }));
  expect(stepper.edit({ edits: [{ type: "remove", name: "nobody" }] }).refusal).toMatch(/nobody/);
  expect(run(2).number).toBe(2);
});

test("a steered shaft stays in its port, and its tip keeps to its speed on the way to its goal", async () => {
  const obstacles = [{ type: "capsule", name: "probe", radius: 0.01, length: 0.6, position: [3, 1.2, 0] }];
  const { stepper, run } = await rigOf(sceneSource({ gravity: [0, 0, 0], bodies: [sheet()], obstacles }));
  const [port, goal] = [new Vector3(3, 1, 0), new Vector3(3.3, 0.8, -0.2)];
  const mount = { port: port.toArray(), reach: 0.3 };
  stepper.handle({ type: "steer", steer: { name: "probe", from: [3, 0.9, 0], to: goal.toArray(), speed: 0.6, mount } });
  let tip = new Vector3(3, 0.9, 0);
  for (let frame = 0; frame < 80; frame++) {
    const pose = new Matrix4().fromArray(run(1).poses);
    const next = new Vector3(0, -0.3, 0).applyMatrix4(pose);
    const { x, z } = port.clone().applyMatrix4(pose.invert());
    expect(Math.hypot(x, z)).toBeLessThan(1e-5);
    expect(next.distanceTo(tip)).toBeLessThan(0.6 / 60 + 1e-5);
    tip = next;
  }
  expect(tip.distanceTo(goal)).toBeLessThan(1e-3);
});

test("the cloth stays on its rod, and the toppling edge between its kerbs", async () => {
  expect(place((await rigOf(shippedSource("huh-rod-realtime"))).run(120), 480).y).toBeGreaterThan(0.27);
  expect(Math.abs(place((await rigOf(shippedSource("toppling-edge"))).run(600), 3).x)).toBeLessThan(1.1);
});
