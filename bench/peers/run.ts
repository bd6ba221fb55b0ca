// Runs one scene on one other engine, in a process of its own, and prints each frame's time as JSON.
import { framePath, writeSheets } from "../obj.ts";
import { type MakePeer, readWorld, type Settings } from "./world.ts";

export interface Job {
  peer: "jolt" | "mujoco" | "rapier";
  settings: Settings;
  scenePath: string;
  startPath: string;
  /** Every `every`th frame is written to `folder`. */
  folder: string;
  every: number;
  /** The run stops early once stepping has taken this long. */
  mostSeconds: number;
}

const job: Job = JSON.parse(process.argv[2]);
const world = readWorld(job.scenePath, job.startPath);
const { make }: { make: MakePeer } = await import(`./${job.peer}.ts`);
const substeps = job.settings.substeps ?? 1;
const dt = 1 / (world.fps * substeps);
const peer = await make(world, job.settings, dt);

const ms: number[] = [];
for (let spent = 0; ms.length < world.frames && spent < 1000 * job.mostSeconds; spent += ms[ms.length - 1]) {
  const start = performance.now();
  for (let step = 1; step <= substeps; ++step) peer.step((ms.length * substeps + step) * dt);
  ms.push(performance.now() - start);
  if (ms.length % job.every !== 0) continue;
  const sheets = peer.positions().map((points, k) => ({ points, triangles: world.cloths[k].triangles }));
  writeSheets(framePath(job.folder, ms.length), sheets);
}
console.log(JSON.stringify(ms));
