// What the npm package does with Three.js objects.
import * as THREE from "three";
import { expect, test } from "vitest";
import { load, sheet, steps } from "../support/package.ts";

const vector = (...xyz) => new THREE.Vector3(...xyz);
const read = ({ geometry }, name, vertex) => vector().fromBufferAttribute(geometry.attributes[name], vertex);
const drawn = (mesh, vertex) => mesh.localToWorld(read(mesh, "position", vertex));
const simulated = (body, vertex) => vector().fromArray(body.positions, 3 * vertex);
const verticesOf = ({ geometry }) => [...Array(geometry.attributes.position.count).keys()];
const worst = (mesh, measure) => verticesOf(mesh).reduce((most, vertex) => Math.max(most, measure(vertex)), 0);
const degreesBetween = (mesh, i, j) =>
  THREE.MathUtils.radToDeg(read(mesh, "normal", i).angleTo(read(mesh, "normal", j)));
const plane = (cells) => new THREE.PlaneGeometry(1, 1, cells, cells).rotateX(-Math.PI / 2);

function under(scale, child) {
  new THREE.Group().add(child).scale.set(...scale);
  return child;
}

test.each([
  ["alone", (mesh) => mesh, {}],
  ["mirrored", (mesh) => mesh.scale.set(1, -2, 1) && mesh, {}],
  ["under a turned parent", (mesh) => new THREE.Group().rotateX(0.3).translateX(2).add(mesh) && mesh, {}],
  ["under an unevenly scaled parent", (mesh) => under([2, 1, 1], mesh), {}],
  ["placed by the scene too", (mesh) => mesh, { position: [1, 0, 0], rotation: [0, 40, 0], scale: [1, 2, 1] }],
])("a rigid body moves its mesh, %s, and leaves the geometry alone", async (_, place, fields) => {
  const mesh = place(new THREE.Mesh(new THREE.BoxGeometry(0.2, 0.1, 0.3)).translateY(1).rotateZ(0.5));
  const shape = mesh.geometry.attributes.position.array.slice();
  const sim = await load({ bodies: [{ type: "rigid", mesh, spin: [90, 0, 60], ...fields }] });
  const [turn, from] = [mesh.quaternion.clone(), mesh.position.y];
  await steps(sim, 20);
  expect(worst(mesh, (vertex) => drawn(mesh, vertex).distanceTo(simulated(sim.bodies[0], vertex)))).toBeLessThan(1e-5);
  expect(from - mesh.position.y).toBeGreaterThan(0.4);
  expect(mesh.quaternion.angleTo(turn)).toBeGreaterThan(0.2);
  expect([mesh.geometry.attributes.position.array, sim.warnings]).toEqual([shape, [expect.stringMatching(/welded/)]]);
});

test("rigid bodies share a geometry, and a true sphere drives any object", async () => {
  const geometry = new THREE.BoxGeometry(0.2, 0.2, 0.2);
  const boxes = [0, 1].map((x) => new THREE.Mesh(geometry).translateX(x).translateY(0.3));
  const ball = { type: "rigid", name: "ball", sphere: 0.1, position: [2, 0.3, 0] };
  const bodies = [...boxes.map((mesh) => ({ type: "rigid", mesh })), ball];
  const sim = await load({ bodies, obstacles: [{ type: "plane" }] });
  const group = sim.drive("ball", new THREE.Group());
  await steps(sim, 40);
  [...boxes, group].forEach(({ position, scale }, x) => {
    expect(position.distanceTo(vector(x, 0.102, 0))).toBeLessThan(0.003);
    expect(scale.toArray()).toEqual([1, 1, 1]);
  });
  expect(sim.body("ball").pose.position).toEqual(group.position.toArray());
});

test.each([
  ["with two ends", [0.6, 1, 0]],
  ["that is a ring", [0, 1, 0]],
])("the tube of a cable %s is closed, faces outwards and has its radius", async (_, end) => {
  const path = [[0, 1, 0], [0.3, 1.1, 0.3], [0.5, 0.9, 0.1], [0.3, 1.2, -0.3], end];
  const sim = await load({
    bodies: [{ type: "cable", name: "rope", path, vertices: 40, radius: 0.01, pins: [{ vertices: [0] }] }],
  });
  const tube = sim.tube("rope");
  await steps(sim, 15);
  const rope = sim.bodies[0];
  const nodes = [...new Set(rope.segments)].map((vertex) => simulated(rope, vertex));
  expect(Math.min(...nodes.map(({ y }) => y))).toBeLessThan(0.8);
  const centreOf = (vertex) => drawn(tube, vertex).addScaledVector(read(tube, "normal", vertex), -0.01);
  expect(worst(tube, (vertex) => Math.min(...nodes.map((node) => node.distanceTo(centreOf(vertex)))))).toBeLessThan(
    1e-6,
  );

  // A closed surface's faces sum to no area in any direction, and enclose its volume.
  const [area, corners] = [vector(), [...tube.geometry.index.array].map((vertex) => drawn(tube, vertex).sub(nodes[0]))];
  let [volume, length] = [0, 0];
  for (let i = 0; i < corners.length; i += 3) {
    const [a, b, c] = corners.slice(i, i + 3);
    area.add(b.clone().sub(a).cross(c.clone().sub(a)));
    volume += a.dot(b.clone().cross(c)) / 6;
  }
  for (let i = 0; i < rope.segments.length; i += 2) {
    length += simulated(rope, rope.segments[i]).distanceTo(simulated(rope, rope.segments[i + 1]));
  }
  expect(area.length()).toBeLessThan(1e-7);
  expect(volume / (Math.PI * 0.01 ** 2 * length)).toSatisfy((share) => share > 0.85 && share < 1.01);
});

test("a detailed mesh is as it was at the start, turns exactly with its cloth, and keeps its UVs and material", async () => {
  // Quilted, wider than the cloth, and in a space of its own.
  const geometry = plane(30).scale(1.1, 1, 1.1);
  const { position, uv } = geometry.attributes;
  for (let i = 0; i < position.count; i++) position.setY(i, 0.02 * Math.sin(20 * position.getX(i)));
  geometry.computeVertexNormals();
  const quilt = under([2, 1, 0.5], new THREE.Mesh(geometry.scale(0.5, 1, 2)));
  const normalOf = (vertex) =>
    read(quilt, "normal", vertex).applyNormalMatrix(new THREE.Matrix3().getNormalMatrix(quilt.matrixWorld));
  const start = verticesOf(quilt).map((vertex) => ({ place: drawn(quilt, vertex), normal: normalOf(vertex) }));
  const [uvs, { material }] = [uv.array.slice(), quilt];

  const sim = await load({ gravity: [0, 0, 0], bodies: [sheet(5)] });
  sim.drive(0, quilt);
  const expectTurned = (turn) => {
    const turned = (vertex, name) => start[vertex][name].clone().applyQuaternion(turn);
    expect(worst(quilt, (vertex) => drawn(quilt, vertex).distanceTo(turned(vertex, "place")))).toBeLessThan(1e-5);
    expect(worst(quilt, (vertex) => normalOf(vertex).distanceTo(turned(vertex, "normal")))).toBeLessThan(1e-4);
  };
  expectTurned(new THREE.Quaternion());
  const quaternion = new THREE.Quaternion().setFromEuler(new THREE.Euler(1, 2, 0.5));
  await sim.teleport({ quaternion });
  expectTurned(quaternion);
  expect([geometry.attributes.uv.array, quilt.material]).toEqual([uvs, material]);
});

test("a detailed mesh lies on its cloth as that drapes, though it is given late", async () => {
  const cloth = new THREE.Mesh(plane(8), new THREE.MeshBasicMaterial({ side: THREE.DoubleSide })).translateY(0.3);
  const sim = await load({ bodies: [{ type: "cloth", mesh: cloth }], obstacles: [{ type: "sphere", radius: 0.25 }] });
  await steps(sim, 10);
  const fine = sim.drive(0, new THREE.Mesh(plane(24)).translateY(0.3));
  await steps(sim, 15);
  expect(drawn(cloth, 40).y - drawn(cloth, 0).y).toBeGreaterThan(0.3);
  for (const vertex of verticesOf(cloth)) {
    const twin = 3 * (vertex % 9) + 75 * Math.floor(vertex / 9);
    expect(drawn(fine, twin).distanceTo(drawn(cloth, vertex))).toBeLessThan(1e-5);
    expect(read(fine, "normal", twin).distanceTo(read(cloth, "normal", vertex))).toBeLessThan(1e-4);
    if (vertex % 9 === 8) continue;
    const third = drawn(cloth, vertex).lerp(drawn(cloth, vertex + 1), 1 / 3);
    expect(drawn(fine, twin + 1).distanceTo(third)).toBeLessThan(1e-5);
  }
});

test.each([
  ["across a seam", (geometry) => geometry],
  ["without an index", (geometry) => geometry.toNonIndexed().deleteAttribute("normal")],
  ["that were flat", (geometry) => geometry.toNonIndexed(), true],
])("a cylinder's normals %s are smooth", async (_, change, isFlat) => {
  const tube = new THREE.Mesh(change(new THREE.CylinderGeometry(0.2, 0.2, 0.5, 16, 4, true)));
  if (isFlat) tube.geometry.computeVertexNormals();
  const sim = await load({ bodies: [{ type: "cloth", mesh: tube }] });
  await steps(sim, 2);
  const middle = verticesOf(tube).filter((vertex) => Math.abs(drawn(tube, vertex).y) < 0.2);
  expect(middle.length).toBeGreaterThanOrEqual(51);
  for (const vertex of middle) {
    expect(read(tube, "normal", vertex).angleTo(read(tube, "position", vertex).setY(0))).toBeLessThan(1e-3);
  }
});

test("a box keeps its sharp edges, and a coarse tube the round seam that its normals give it", async () => {
  const box = new THREE.Mesh(new THREE.BoxGeometry());
  const tube = new THREE.Mesh(new THREE.CylinderGeometry(0.2, 0.2, 0.5, 4, 2, true)).translateX(2);
  await load({ bodies: [box, tube].map((mesh) => ({ type: "cloth", mesh })) });
  expect(worst(box, (vertex) => degreesBetween(box, vertex, vertex & ~3))).toBeLessThan(0.01);
  expect(degreesBetween(tube, 5, 9)).toBeLessThan(0.01);
});

test("an obstacle under an unevenly scaled parent is where it is drawn, and may move but not turn", async () => {
  const box = under([3, 0.3, 3], new THREE.Mesh(new THREE.BoxGeometry()).rotateZ(Math.PI / 4));
  const cloth = sheet(9, { scale: 0.4, position: [0, 0.5, 0] });
  const sim = await load({
    contact: { friction: 2 },
    bodies: [cloth],
    obstacles: [{ type: "mesh", name: "roof", mesh: box }],
  });
  for (let frame = 0; frame < 40; frame++) {
    if (frame < 10) box.position.y += 0.01;
    sim.setPose("roof", box);
    await sim.step();
  }
  expect(sim.bodies[0].positions[121]).toBeCloseTo(0.3 * (Math.SQRT1_2 + 0.1) + 0.002, 2);
  sim.setPose("roof", box.rotateZ(0.1));
  await expect(sim.step()).rejects.toThrow(/"roof".*unevenly scaled parent/);
});

test("a mirrored obstacle is still solid", async () => {
  const box = under([-3, 3, 3], new THREE.Mesh(new THREE.BoxGeometry()));
  const sim = await load({ bodies: [sheet(3)], obstacles: [{ type: "mesh", mesh: box }] });
  expect(await sim.countCrossings()).toBeGreaterThan(0);
});

test("geometries that share their attributes each get their own shape", async () => {
  const first = new THREE.PlaneGeometry(1, 1, 2, 2);
  const sharing = (x) =>
    new THREE.Mesh(
      Object.assign(new THREE.BufferGeometry().setIndex(first.index), { attributes: { ...first.attributes } }),
    ).translateX(x);
  const [pinned, falling, wall] = [0, 3, 6].map(sharing);
  const pins = [{ vertices: [0, 1, 2] }];
  const bodies = [
    { type: "cloth", mesh: pinned, pins },
    { type: "cloth", mesh: falling },
  ];
  await steps(await load({ bodies, obstacles: [{ type: "mesh", mesh: wall }] }), 30);
  expect([drawn(pinned, 0).y, drawn(wall, 0).y]).toEqual([0.5, 0.5]);
  expect(drawn(falling, 0).y).toBeCloseTo(0.5 - 9.81 / 8, 1);
});

test("cloth takes its grain from the UVs, and its rest shape from a mesh", async () => {
  const hang = async (fields, turnUvs) => {
    const mesh = new THREE.Mesh(new THREE.PlaneGeometry(1, 1, 4, 4));
    const { uv } = mesh.geometry.attributes;
    if (turnUvs) for (let i = 0; i < uv.count; i++) uv.setXY(i, uv.getY(i), uv.getX(i));
    const material = { stretch: 2000, weft: 20, drag: 10 };
    await steps(
      await load({ bodies: [{ type: "cloth", mesh, material, pins: [{ vertices: [0, 1, 2, 3, 4] }], ...fields }] }),
      60,
    );
    return -0.5 - drawn(mesh, 22).y;
  };
  // A strip lengthens by ρ g L² / 2 k.
  expect(await hang({}, false)).toBeLessThan(0.004);
  expect(await hang({}, true)).toBeCloseTo((0.2 * 9.81) / 40, 2);
  expect(await hang({ rest: new THREE.Mesh(new THREE.PlaneGeometry(1, 0.9, 4, 4)) })).toBeCloseTo(-0.1, 2);
});

const morphing = plane(1);
morphing.morphAttributes.position = [morphing.attributes.position.clone()];
test.each([
  ["is a Group; pass one of its meshes", new THREE.Group().add(new THREE.Mesh(plane(1)))],
  ["is an InstancedMesh", new THREE.InstancedMesh(plane(1), undefined, 2)],
  ["has an InstancedBufferGeometry", new THREE.Mesh(new THREE.InstancedBufferGeometry().copy(plane(1)))],
  ["is a BatchedMesh", new THREE.BatchedMesh(1, 4)],
  ["is a SkinnedMesh", new THREE.SkinnedMesh(plane(1))],
  ["has morph targets", new THREE.Mesh(morphing)],
  ["is a Line", new THREE.Line(plane(1))],
  ["is a geometry; pass a Mesh", plane(1)],
  ["its geometry has no positions", new THREE.Mesh()],
])("what cannot be honoured is refused by name: %s", async (cause, mesh) => {
  await expect(load({ bodies: [{ type: "cloth", mesh }] })).rejects.toThrow(`scene: bodies.0.mesh: ${cause}`);
  const sim = await load({ bodies: [sheet(2)] });
  await expect(sim.add({ bodies: [{ type: "rigid", mesh }] })).rejects.toThrow(`add: bodies.0.mesh: ${cause}`);
  expect(() => sim.drive(0, mesh)).toThrow(cause);
});

test("a body is drawn only in a way that suits it", async () => {
  const mesh = new THREE.Mesh(plane(1));
  const cable = {
    type: "cable",
    name: "rope",
    path: [
      [0, 1, 0],
      [1, 1, 0],
    ],
  };
  const sim = await load({ bodies: [{ type: "cloth", name: "mat", mesh }, cable] });
  expect(() => sim.tube("mat")).toThrow(/"mat" has no segments/);
  expect(() => sim.tube("rpoe")).toThrow(/no body "rpoe"; the scene has "mat", "rope"/);
  expect(() => sim.drive("rope", new THREE.Mesh(plane(1)))).toThrow(/"rope" has no triangles/);
  expect(() => sim.drive("mat", mesh)).toThrow(/shares its geometry with "mat"/);
  await expect(sim.add({ bodies: [{ type: "cloth", mesh }] })).rejects.toThrow(/shares its geometry with "mat"/);
});
