// Skins, morph targets and groups as obstacles, moved by the program's own Three.js.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { expect, test } from "vitest";
import { Figure } from "../../package/figure.ts";
import { ROOT } from "../support/cli.ts";
import { load, sheet, steps } from "../support/package.ts";

const runner = () =>
  new GLTFLoader().parseAsync(new Uint8Array(readFileSync(join(ROOT, "examples/three/runner.glb"))).buffer, "");
const slab = () => new THREE.BoxGeometry(2, 0.2, 2).translate(0, -0.1, 0);
const mat = (more) => sheet(4, { position: [0, 0.002, 0], ...more });

/** Each gives a table whose top is at 0, and a way to raise that. */
const TABLES = {
  "a SkinnedMesh"() {
    const [geometry, bone] = [slab(), new THREE.Bone()];
    geometry.setAttribute("skinIndex", new THREE.Uint16BufferAttribute(new Array(96).fill(0), 4));
    geometry.setAttribute("skinWeight", new THREE.Float32BufferAttribute(new Array(24).fill([1, 0, 0, 0]).flat(), 4));
    const mesh = new THREE.SkinnedMesh(geometry);
    mesh.bind(new THREE.Skeleton([bone]));
    return [{ mesh }, (y) => bone.position.setY(y)];
  },
  "a mesh with morph targets"() {
    const geometry = slab();
    geometry.morphAttributes.position = [slab().translate(0, 1, 0).attributes.position];
    const mesh = new THREE.Mesh(geometry);
    return [{ mesh }, (y) => mesh.morphTargetInfluences.fill(y)];
  },
  "a group with a hidden part"() {
    const [part, hidden] = [
      new THREE.Mesh(slab()),
      Object.assign(new THREE.Mesh(slab()).translateY(0.1), { visible: false }),
    ];
    return [{ mesh: new THREE.Group().add(part, hidden) }, (y) => part.position.setY(y)];
  },
  "a mesh that deforms"() {
    const mesh = new THREE.Mesh(slab());
    return [{ mesh, deforms: true }, (y) => mesh.geometry.copy(slab().translate(0, y, 0))];
  },
};

async function lift(sim, raise, from = 0) {
  for (let frame = 1; frame <= 20; frame++) {
    raise(from + 0.004 * Math.min(frame, 10));
    await sim.step();
  }
  return sim.bodies[0].positions[1];
}

test.each(Object.keys(TABLES))("%s is an obstacle that lifts the cloth on it", async (name) => {
  const [fields, raise] = TABLES[name]();
  const sim = await load({ bodies: [mat()], obstacles: [{ type: "mesh", ...fields }] });
  expect([await lift(sim, raise), await sim.countCrossings()]).toEqual([expect.closeTo(0.042, 3), 0]);
});

test("a figure is followed once it is added, after a teleport and after a restore, and cannot be posed otherwise", async () => {
  const [{ mesh }, raise] = TABLES["a group with a hidden part"]();
  const sim = await load({ bodies: [mat()] });
  await sim.add({ obstacles: [{ type: "mesh", name: "table", mesh }] });
  const { position, quaternion } = mesh.translateX(5).translateY(1).rotateY(1);
  await sim.teleport({ translation: position, quaternion });
  const state = await sim.save();
  sim.setPose("table", mesh);
  expect(await lift(sim, raise)).toBeCloseTo(1.042, 3);
  await Promise.all([sim.remove("table"), sim.step()]);
  await sim.restore(state);
  expect(await lift(sim, raise)).toBeCloseTo(1.042, 3);
  sim.setPose("table", { position: [0, 0, 0] });
  await expect(sim.step()).rejects.toThrow(/"table": it follows its Three.js object/);
});

test("what a figure cannot honour is refused by name", async () => {
  const adding = async (fields) => (await load({ bodies: [mat()] })).add({ obstacles: [{ type: "mesh", ...fields }] });
  const crowd = Object.assign(new THREE.InstancedMesh(slab(), undefined, 2), { name: "crowd" });
  await expect(adding({ mesh: crowd })).rejects.toThrow("obstacles.0.mesh: is an InstancedMesh");
  await expect(adding({ mesh: new THREE.Group().add(crowd) })).rejects.toThrow('its part "crowd": is an InstancedMesh');
  await expect(adding({ mesh: new THREE.Group().add(new THREE.Bone()) })).rejects.toThrow("has no visible mesh");
  await expect(adding({ ...TABLES["a SkinnedMesh"]()[0], scale: 2 })).rejects.toThrow(/obstacles\.0\.scale: .*follows/);
});

test("a glTF figure's vertices are where Three.js draws them, in mid-stride and under a scaled parent", async () => {
  const { scene, animations } = await runner();
  new THREE.Group().translateX(3).rotateY(1).add(scene).scale.set(1, 2, 1);
  const figure = new Figure(scene, "", () => false);
  const rest = figure.positions();
  const mixer = new THREE.AnimationMixer(scene);
  mixer.clipAction(animations[0]).play();
  mixer.update(0.3);
  const [positions, point] = [figure.positions(), new THREE.Vector3()];
  scene.parent.updateMatrixWorld(true); // As the renderer does.
  const drawn = scene
    .getObjectsByProperty("isMesh", true)
    .flatMap((mesh) =>
      Array.from({ length: mesh.geometry.attributes.position.count }, (_, i) =>
        mesh.localToWorld(mesh.getVertexPosition(i, point)).toArray(),
      ).flat(),
    );
  const furthest = (other) => positions.reduce((most, value, i) => Math.max(most, Math.abs(value - other[i])), 0);
  expect([drawn.length, furthest(drawn) < 1e-5, furthest(rest) > 0.5]).toEqual([3 * 8547, true, true]);
});

test("a cape that is a child of a gltf.scene follows its shoulders as the program's mixer runs", async () => {
  const { scene, animations } = await runner();
  const cone = new THREE.CylinderGeometry(0.17, 0.5, 1, 8, 10, true, 0.7 * Math.PI, 0.6 * Math.PI);
  const cape = new THREE.Mesh(cone.translate(0, 1.02, -0.04));
  const sim = await load({
    bodies: [{ type: "cloth", mesh: cape, pins: [{ vertices: [...Array(9).keys()], follow: "figure" }] }],
    obstacles: [{ type: "mesh", name: "figure", mesh: scene.add(cape) }],
  });
  const neck = scene.getObjectsByProperty("isBone", true).find(({ name }) => /neck/i.test(name));
  const collar = () => new THREE.Vector3().fromArray(sim.bodies[0].positions, 12);
  const [start, mixer] = [collar(), new THREE.AnimationMixer(scene)];
  const fromNeck = () => collar().distanceTo(neck.getWorldPosition(new THREE.Vector3()));
  const apart = fromNeck();
  mixer.clipAction(animations[0]).fadeIn(0.4).play();
  for (let frame = 0; frame < 30; frame++) {
    mixer.update(sim.frameSeconds);
    await steps(sim, 1);
  }
  expect(collar().distanceTo(start)).toBeGreaterThan(0.15);
  expect(fromNeck()).toBeCloseTo(apart, 1);
  expect(await sim.countCrossings()).toBe(0);
});
