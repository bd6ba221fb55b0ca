// Runs Pleat and other engines on the same scenes, and prints a Markdown table. See docs/benchmarks.md.
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { type Engine, engines, execute, NATIVE, peakMemoryPath, ROOT, type Task } from "./engines.ts";
import { judge, percentile } from "./judge.ts";
import { framePath } from "./obj.ts";
import { sceneNamed } from "./scenes.ts";

const { values: options } = parseArgs({
  options: {
    scenes: { type: "string", default: "drape,ribbon,pile,twist,drape-128,ten-piles,dressed" },
    engines: {
      type: "string",
      default: "jolt,jolt-tuned,jolt-matched,pleat,pleat-2-threads,pleat-native,jolt-defaults,rapier,mujoco",
    },
    rounds: { type: "string", default: "3" },
    seconds: { type: "string", default: "30" },
  },
});

/** Too slow to repeat. */
const RUN_ONCE = ["rapier", "mujoco"];
/** Only Pleat runs these, to show how it scales. */
const LARGE = ["drape-128", "ten-piles", "dressed"];

interface Entry {
  scene: string;
  name: string;
  engine: Engine;
  task: Task;
  ms: number[];
}

function enter(scene: string, workspace: string): Entry[] {
  const scenePath = join(workspace, `${scene}.json`);
  writeFileSync(scenePath, JSON.stringify(sceneNamed(scene)));
  execute([...NATIVE, "run", scenePath, "--set", "duration=0.02", "--out", join(workspace, scene)]);
  const startPath = framePath(join(workspace, scene), 0);
  const known = engines(scene, Number(options.seconds));
  const names = options.engines.split(",").filter((name) => name.startsWith("pleat") || !LARGE.includes(scene));
  return names.map((name) => {
    if (!known[name]) throw new Error(`--engines: "${name}" is not one of ${Object.keys(known).join(", ")}`);
    const folder = join(workspace, scene, name);
    mkdirSync(folder);
    return { scene, name, engine: known[name], task: { scenePath, startPath, folder }, ms: [] };
  });
}

/** The engines take turns, and each frame keeps its least time, so a busy spell of the machine favours none. */
function race(entries: Entry[]): void {
  for (let round = 0; round < Number(options.rounds); ++round) {
    for (const entry of entries.filter(({ name }) => round === 0 || !RUN_ONCE.includes(name))) {
      console.error(`round ${round + 1}: ${entry.name} on ${entry.scene}`);
      entry.ms = entry.engine(entry.task).map((ms, frame) => Math.min(ms, entry.ms[frame] ?? ms));
    }
  }
}

function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

function row({ scene, name, task, ms }: Entry, entries: Entry[]): (string | number)[] {
  const pleat = entries.find((entry) => entry.name === "pleat" && entry.scene === scene);
  const yardstick = entries.find((entry) => entry.name === "jolt" && entry.scene === "drape");
  const { stretch, frames, tangledFrames } = judge(task.folder, task.startPath);
  const memory = peakMemoryPath(task.folder);
  return [
    scene,
    name,
    ms.length,
    mean(ms).toFixed(1),
    percentile(ms, 95).toFixed(1),
    pleat ? (mean(ms) / mean(pleat.ms.slice(0, ms.length))).toFixed(2) : "",
    yardstick ? (mean(ms) / mean(yardstick.ms)).toFixed(2) : "",
    frames > 0 ? `${(100 * stretch).toFixed(1)}%` : "",
    `${tangledFrames} of ${frames}`,
    existsSync(memory) ? (Number(readFileSync(memory, "utf8")) / 1024).toFixed(0) : "",
  ];
}

function heapRow({ scene, task }: Entry): (string | number)[] {
  const output = execute([process.execPath, join(ROOT, "build/wasm/pleat-footprint.cjs"), task.scenePath]);
  const { vertices, peakBytes } = JSON.parse(output);
  return [scene, vertices, (peakBytes / 2 ** 20).toFixed(1), (peakBytes / vertices / 1024).toFixed(2)];
}

function printTable(heads: string[], rows: (string | number)[][]): void {
  for (const cells of [heads, heads.map(() => "-"), ...rows]) console.log(`| ${cells.join(" | ")} |`);
  console.log();
}

const workspace = mkdtempSync(join(tmpdir(), "pleat-bench-"));
try {
  const entries = options.scenes.split(",").flatMap((scene) => enter(scene, workspace));
  race(entries);
  // The program that weighs the heap reads no mesh files.
  const pleats = entries.filter(({ name, scene }) => name === "pleat" && scene !== "dressed");
  printTable(
    [
      "Scene",
      "Engine",
      "Frames",
      "ms a frame",
      "p95",
      "Time over Pleat's",
      "Over Jolt's drape",
      "Stretch",
      "Tangled frames",
      "Process, MB",
    ],
    entries.map((entry) => row(entry, entries)),
  );
  printTable(["Scene", "Vertices", "Pleat's peak heap, MB", "KB a vertex"], pleats.map(heapRow));
} finally {
  rmSync(workspace, { recursive: true });
}
