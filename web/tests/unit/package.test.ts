// The npm package as it is built, under Node.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { parse } from "jsonc-parser";
import * as THREE from "three";
import { expect, onTestFinished, test, vi } from "vitest";
import { Simulation } from "../../../build/package/node.js";
import { ROOT } from "../support/cli.ts";
import { load, sheet, steps } from "../support/package.ts";
import { SCENES, tubeObj } from "../support/scenes.ts";
import { cape, description, figure, limbs, walk } from "../support/walker.ts";

const instantiate = vi.spyOn(WebAssembly, "instantiate");

let memory = null;
async function heapBytes() {
  memory ??= Object.values((await instantiate.mock.results[0].value).instance.exports).find(
    (entry) => entry instanceof WebAssembly.Memory,
  );
  return memory.buffer.byteLength;
}

// Before any large scene, whose freed memory would hide a leak.
test("making and disposing a scene a thousand times, and failing to, leaves the heap as it was", {
  tags: "slow",
}, async () => {
  let atTen = 0;
  for (let round = 1; round <= 1000; round++) {
    const sim = await Simulation.load({ bodies: [sheet(32)] });
    await steps(sim, process.env.PLEAT_FULL || round <= 20 ? 5 : 0);
    sim.dispose();
    await Simulation.load("{", { files: { a: new Uint8Array(50_000) } }).catch(() => {});
    if (round === 10) atTen = await heapBytes();
  }
  expect(await heapBytes()).toBe(atTen);
});

test("a thousand rounds of add and remove leave the heap as it was after ten", { tags: "slow" }, async () => {
  const sim = await load({ bodies: [sheet(8, { pins: [{ vertices: [0, 7] }] })] });
  let atTen = 0;
  for (let round = 1; round <= 1000; round++) {
    await sim.add({ bodies: [{ type: "rigid", name: "ball", sphere: 0.1, position: [0, 0.2, 0] }] });
    if (round <= 20) await sim.step();
    await sim.remove("ball");
    if (round === 10) atTen = await heapBytes();
  }
  expect([await heapBytes(), sim.bodies.length]).toEqual([atTen, 1]);
});

test("too little memory is a message, and other simulations go on", async () => {
  const small = await load({ bodies: [sheet(10)] });
  const grow = vi.spyOn(WebAssembly.Memory.prototype, "grow").mockImplementation(() => {
    throw new RangeError("refused");
  });
  onTestFinished(() => grow.mockRestore());
  await expect(Simulation.load({ bodies: [sheet(900)] })).rejects.toThrow(/not enough memory/);
  await expect(Simulation.load("{}", { files: { a: new Uint8Array(6e7) } })).rejects.toThrow(/not enough memory/);
  await small.step();
  expect(small.bodies[0].positions[1]).toBeLessThan(0);
});

test("positions stay valid and current when the module's memory grows", { tags: "slow" }, async () => {
  const small = await load({ bodies: [sheet(10)] });
  const { positions } = small.bodies[0];
  const before = await heapBytes();
  await load({ contact: { thickness: 0.001 }, bodies: [sheet(300)] });
  expect(await heapBytes()).toBeGreaterThan(before);
  await steps(small, 30);
  expect(positions).toHaveLength(300);
  expect(positions[298]).toBeCloseTo(-9.81 / 8, 1);
});

test("a bound mesh starts where it is, keeps its UVs and material, and gets positions in its own space", async () => {
  const mesh = new THREE.Mesh(new THREE.BoxGeometry().toNonIndexed());
  new THREE.Group().translateY(5).rotateZ(1).add(mesh.translateX(2)).scale.set(2, 2, 2);
  const { material, geometry } = mesh;
  const uvs = geometry.attributes.uv.array.slice();
  const corner = () => mesh.localToWorld(new THREE.Vector3().fromBufferAttribute(geometry.attributes.position, 35));
  const start = corner();
  const sim = await load({ bodies: [sheet(2), { type: "cloth", mesh }] });
  await steps(sim, 30);
  expect(corner().distanceTo(new THREE.Vector3().fromArray(sim.bodies[1].positions, 105))).toBeLessThan(1e-5);
  expect(corner().y - start.y).toBeCloseTo(-9.81 / 8, 1);
  expect(corner().x).toBeCloseTo(start.x, 4);
  expect([mesh.material, mesh.geometry.attributes.uv.array]).toEqual([material, uvs]);
  await expect(load({ bodies: [0, 1].map(() => ({ type: "cloth", mesh })) })).rejects.toThrow(/shares its geometry/);
});

test("a mesh as an obstacle lies where it is, and follows its object", async () => {
  const table = new THREE.Mesh(new THREE.BoxGeometry(0.2, 1, 1));
  table
    .rotateY(0.7)
    .rotateZ(Math.PI / 2)
    .scale.set(1, 3, 3);
  table.position.y = -0.11;
  const sim = await load({ bodies: [sheet(4)], obstacles: [{ type: "mesh", name: "table", mesh: table }] });
  for (let frame = 0; frame < 60; frame++) {
    if (frame < 30) table.position.y += 0.002;
    sim.setPose("table", table);
    await sim.step();
  }
  expect(sim.bodies[0].positions[1]).toBeCloseTo(0.052, 3);
});

test("wind and friction change the run", async () => {
  const drift = async (change) => {
    const mat = sheet(4, { position: [0, 0.002, 0] });
    const sim = await load({ gravity: [2, -9.81, 0], bodies: [mat], obstacles: [{ type: "plane" }] });
    change(sim);
    await steps(sim, 30);
    return sim.bodies[0].positions[0] + 0.5;
  };
  expect(await drift(() => {})).toBeCloseTo(0, 2);
  expect(await drift((sim) => sim.setFriction(0))).toBeCloseTo(0.25, 1);

  const kite = await load({ bodies: [sheet(4)] });
  kite.setWind({ x: 0, y: 5, z: 0 });
  await steps(kite, 30);
  expect(kite.bodies[0].positions[1]).toBeGreaterThan(1);
});

test.each([30, 60, 144])("a second at %d Hz is a second, and a jump of the clock is not made up for", async (hertz) => {
  const sim = await load({ bodies: [sheet(2)] });
  for (let tick = 0; tick <= hertz; tick++) await sim.advance((1000 * tick) / hertz);
  expect(sim.time).toBe(1);
  await Promise.all([sim.advance(11_000), sim.advance(11_100)]);
  expect(sim.time).toBe(1.25);
});

test("faults are named, and leave the simulation usable", async () => {
  await expect(load({ bodies: [sheet(2, { materail: {} })] })).rejects.toThrow(/bodies\.0\.materail.*"material"/);
  await expect(load({ bodies: [null] })).rejects.toThrow(/bodies\.0/);
  const files = { "a.obj": tubeObj(1) };
  const sim = await load(
    { bodies: [{ type: "cloth", mesh: "a.obj", pins: [{ name: "top", vertices: [0] }] }] },
    { files },
  );
  sim.setPose("tpo", { position: [0, 0, 0] });
  await expect(sim.step()).rejects.toThrow(/did you mean "top"/);
  sim.setPose("top", { position: [Number.NaN, 0, 0] });
  await expect(sim.step()).rejects.toThrow(/"top".*finite/);
  await sim.step();
  sim.dispose();
  await expect(sim.step()).rejects.toThrow(/disposed/);
});

test("the walker's cape stays on its collar and outside its limbs, in every frame", async () => {
  const sim = await load(description);
  const { positions } = sim.bodies[0];
  const point = (vertex) => new THREE.Vector3().fromArray(positions, 3 * vertex);
  const collar = figure.worldToLocal(point(8));
  let nearest = 1;
  for (let frame = 1; frame <= 360; frame++) {
    walk(sim, frame / 60);
    await sim.step();
    expect(figure.worldToLocal(point(8)).distanceTo(collar)).toBeLessThan(1e-5);
    for (const limb of limbs) {
      const { radius, height } = limb.geometry.parameters;
      const axis = new THREE.Line3(
        ...[-1, 1].map((end) => limb.localToWorld(new THREE.Vector3(0, (end * height) / 2, 0))),
      );
      for (let vertex = 0; vertex < cape.geometry.attributes.position.count; vertex++) {
        const at = point(vertex);
        nearest = Math.min(nearest, axis.closestPointToPoint(at, true, new THREE.Vector3()).distanceTo(at) - radius);
      }
    }
  }
  expect(nearest).toBeGreaterThan(0);
  expect(nearest).toBeLessThan(0.005); // They did touch.
  expect(await sim.countCrossings()).toBe(0);
  expect(sim.warnings).toEqual([]);
});

test("every shipped scene meets the schema, and a slip does not", () => {
  const valid = new Ajv().compile(JSON.parse(readFileSync(join(ROOT, "build/package/scene.schema.json"), "utf8")));
  const names = readdirSync(SCENES, { recursive: true }).filter((name) => name.endsWith(".json"));
  expect(names.length).toBeGreaterThan(5);
  for (const name of names) expect(valid(parse(readFileSync(join(SCENES, name), "utf8"))), name).toBe(true);
  expect(valid({ version: 1, bodies: [sheet(2)], solver: { response: "bridsen" } })).toBe(false);
});

test("the code in the README and the manual is that of the examples", () => {
  const read = (path) => readFileSync(join(ROOT, path), "utf8");
  const examples = ["cmake", "three"]
    .flatMap((folder) => readdirSync(join(ROOT, "examples", folder)).map((name) => `examples/${folder}/${name}`))
    .filter((path) => /\.(ts|cpp|txt)$/.test(path))
    .map(read)
    .join("");
  const blocks = [...(read("README.md") + read("docs/packages.md")).matchAll(/```(?:ts|cpp|cmake)\n(.*?)```/gs)];
  expect(blocks.length).toBeGreaterThan(3);
  for (const line of blocks.flatMap(([, code]) => code.split("\n"))) expect(examples).toContain(line);
});
