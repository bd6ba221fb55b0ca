import { readFileSync } from "node:fs";
import { join } from "node:path";
import validator from "gltf-validator";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { expect, test } from "vitest";
import { Engine } from "../../src/engine/engine.ts";
import { viewFrame } from "../../src/engine/frame.ts";
import { Obstacles } from "../../src/view/obstacles.ts";
import { coloursFor } from "../../src/view/palette.ts";
import { pleat, ROOT, scratchFolder } from "../support/cli.ts";
import { file, KINDS, sceneSource } from "../support/scenes.ts";

const FROZEN = join(ROOT, "compatibility/0.1");
const everyKind = { kind: "scene", file: file("a.json", readFileSync(join(FROZEN, "scene.json"), "utf8")), meshes: [] };

async function exported(format, source = everyKind) {
  const engine = await Engine.load(source);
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

/** The scene's glTF file as Three.js shows it, and the scene itself, which `step` takes on together. */
async function playing(source) {
  const bytes = new Uint8Array(Buffer.concat(await exported("glb", source)));
  const { scene, animations } = await new GLTFLoader().parseAsync(bytes.buffer, "");
  const mixer = new THREE.AnimationMixer(scene);
  mixer.clipAction(animations[0]).play();
  const engine = await Engine.load(source);
  const step = () => {
    engine.step();
    const frame = viewFrame(engine.frame(), engine.layout);
    mixer.setTime(frame.number / engine.layout.fps);
    scene.updateMatrixWorld(true);
    return frame;
  };
  const { layout } = engine;
  const [bodies, obstacles] = [
    scene.children.slice(0, layout.bodies.length),
    scene.children.slice(layout.bodies.length),
  ];
  return { layout, bodies, obstacles, step };
}

const shownAt = (mesh, vertex) => mesh.localToWorld(mesh.getVertexPosition(vertex, new THREE.Vector3()));
const near = (numbers) => [...numbers].map((value) => expect.closeTo(value, 5));

test("Three.js plays the glTF as the solver ran it, and each body's first vertices are the input's", async () => {
  const { layout, bodies, obstacles, step } = await playing(everyKind);
  expect(obstacles).toHaveLength(6);
  const still = obstacles[2].matrixWorld.clone();
  for (let number = 1; number < 6; number++) {
    const { positions, poses } = step();
    const shown = layout.bodies.flatMap(({ vertices }, index) =>
      vertices.flatMap((_, vertex) => shownAt(bodies[index], vertex).toArray()),
    );
    expect(shown).toEqual(near(positions));
    expect(obstacles.flatMap(({ matrixWorld }) => matrixWorld.elements)).toEqual(near(poses));
  }
  expect(obstacles[2].matrixWorld).not.toEqual(still);
  expect(bodies.map(({ morphTargetInfluences }) => morphTargetInfluences?.length)).toEqual([6, 6, 6, 6, 6, undefined]);
  expect(bodies.at(-1).quaternion.y).toBeGreaterThan(0.05); // The rigid body turns by its node.
});

test("the glTF has the page's colours, and its obstacles the page's shapes", async () => {
  const { layout, bodies, obstacles } = await playing(everyKind);
  const hexOf = ({ material }) => material.color.getHexString();
  expect(bodies.map(hexOf)).toEqual(coloursFor(layout).map(({ face }) => face.getHexString()));

  const onPage = [];
  new Obstacles(layout.obstacles, 1).group.traverse((object) => object.isMesh && onPage.push(object));
  expect(obstacles.map(hexOf)).toEqual(onPage.map(hexOf));
  const boundsOf = ({ geometry }) => {
    const { min, max } = new THREE.Box3().setFromBufferAttribute(geometry.attributes.position);
    return [...min, ...max];
  };
  // The first is the floor, whose size is a matter of taste. Round shapes have other numbers of sides.
  expect(obstacles.slice(1).flatMap(boundsOf)).toEqual(
    onPage.slice(1).flatMap((mesh) => boundsOf(mesh).map((value) => expect.closeTo(value, 2))),
  );
});

test("a cable is a tube of its radius in every frame", async () => {
  const hanging = { ...KINDS.cable, pins: [{ vertices: [0] }] };
  const { bodies, step } = await playing(sceneSource({ duration: 0.5, bodies: [hanging] }));
  for (let number = 1; number < 29; number++) step();
  const { positions } = step();
  const axis = Array.from({ length: 21 }, (_, vertex) => new THREE.Vector3().fromArray(positions, 3 * vertex));
  expect(axis[20].y).toBeLessThan(-0.5);
  const drawn = [...new Set(bodies[0].geometry.index.array)].map((vertex) => shownAt(bodies[0], vertex));
  expect(drawn.length).toBeGreaterThan(21 * 6);
  const distances = drawn.map((point) => Math.min(...axis.map((centre) => centre.distanceTo(point))));
  expect(distances).toEqual(near(distances.map(() => hanging.radius)));
});
