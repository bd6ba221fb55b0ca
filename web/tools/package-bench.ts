// What a detailed mesh costs in the npm package, as a ratio of CPU time to a frame of scenes/drape.json. The runs step in turn.
import { readFileSync } from "node:fs";
import { registerHooks } from "node:module";
import { Mesh, PlaneGeometry } from "three";
import type * as Package from "../package/index.ts";

const FRAMES = 180;
// The built package lies outside the folder that has Three.js.
registerHooks({
  resolve: (name, context, next) => next(name, name === "three" ? { parentURL: import.meta.url } : context),
});
const { Simulation }: typeof Package = await import(new URL("../../build/package/node.js", import.meta.url).href);

const drape = JSON.parse(readFileSync(new URL("../../scenes/drape.json", import.meta.url), "utf8"));
const coarse = { ...drape, bodies: [{ ...drape.bodies[0], grid: { size: [1, 1], vertices: [20, 20] } }] };
const [fine, bare, dressed] = await Promise.all([drape, coarse, coarse].map((scene) => Simulation.load(scene)));
dressed.drive(0, new Mesh(new PlaneGeometry(1, 1, 141, 141).rotateX(-Math.PI / 2)).translateY(0.8));

async function cpuMs(action: () => Promise<unknown>): Promise<number> {
  const start = process.cpuUsage();
  await action();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

const mean = { fine: 0, bare: 0, dressed: 0 };
for (let frame = 0; frame < FRAMES; frame++) {
  mean.fine += (await cpuMs(() => fine.step())) / FRAMES;
  mean.bare += (await cpuMs(() => bare.step())) / FRAMES;
  mean.dressed += (await cpuMs(() => dressed.step())) / FRAMES;
}

console.log(`A frame of the drape, of 4,096 vertices: ${mean.fine.toFixed(1)} ms. In such frames:`);
console.log(`20,164 vertices follow a cloth of 400: ${((mean.dressed - mean.bare) / mean.fine).toFixed(2)}`);
console.log(`The same, with that cloth's own step: ${(mean.dressed / mean.fine).toFixed(2)}`);
