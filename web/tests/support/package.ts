// The npm package as it is built, under Node.
import { onTestFinished } from "vitest";
import { Simulation } from "../../../build/package/node.js";

export const sheet = (side, more) => ({ type: "cloth", grid: { size: [1, 1], vertices: [side, side] }, ...more });

export async function load(scene, options) {
  const sim = await Simulation.load(scene, options);
  onTestFinished(() => sim.dispose());
  return sim;
}

export async function steps(sim, count) {
  for (let frame = 0; frame < count; frame++) await sim.step();
}
