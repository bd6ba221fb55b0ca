import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Simulation } from "pleat";

const sim = await Simulation.load(readFileSync(new URL("scene.json", import.meta.url), "utf8"), { files: {} });
const [sheet] = sim.bodies;
assert.deepEqual([sheet.positions.length, sheet.triangles.length], [27, 24]);

sim.setPose("hook", { position: [-0.5, 2.01, 1], quaternion: [0, 0, 0, 1] });
sim.setPose("ball", { position: { x: 0, y: 0.6, z: 0 } });
sim.setWind([2, 0, 0], 0.1);
sim.setFriction(0.2);
await sim.step();
assert(Math.abs(sheet.positions[1] - 2.01) < 1e-5);

const times = [];
for (const nowMs of [0, 50]) await sim.advance(nowMs, (time) => times.push(Math.round(time * 60)));
assert.deepEqual([times, sim.time * 60, sim.warnings, await sim.countCrossings()], [[2, 3, 4], 4, [], 0]);
sim.dispose();
console.log("ok");
