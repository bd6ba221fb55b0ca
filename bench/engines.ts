// The engines that are compared, and how one of them is run on one scene.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Job } from "./peers/run.ts";

export const ROOT = join(import.meta.dirname, "..");
export const NATIVE = [join(ROOT, "build/native/pleat")];
export const WASM = [process.execPath, join(ROOT, "build/wasm/pleat.mjs")];

/** Frames between those that are written and judged. */
const EVERY = 4;

export interface Task {
  scenePath: string;
  /** The scene's first frame, as Pleat writes it. */
  startPath: string;
  /** For the frames, and whatever else the run leaves. */
  folder: string;
}

/** Runs a task in a process of its own, and returns each frame's wall time in ms. */
export type Engine = (task: Task) => number[];

export function execute([program, ...words]: string[], env: NodeJS.ProcessEnv = {}): string {
  return execFileSync(program, words, { encoding: "utf8", env: { ...process.env, ...env } });
}

export function peakMemoryPath(folder: string): string {
  return join(folder, "peak-kilobytes.txt");
}

function executeWatched(command: string[], folder: string): string {
  const hook = pathToFileURL(join(import.meta.dirname, "peak-memory.ts"));
  return execute(command, { NODE_OPTIONS: `--import ${hook}`, PEAK_MEMORY_FILE: peakMemoryPath(folder) });
}

export function pleat(program: string[], threads: number): Engine {
  return ({ scenePath, folder }) => {
    const stats = join(folder, "stats.csv");
    const options = ["--out", folder, "--every", `${EVERY}`, "--stats", stats, "--threads", `${threads}`];
    executeWatched([...program, "run", scenePath, ...options], folder);
    const [names, ...rows] = readFileSync(stats, "utf8")
      .trim()
      .split("\n")
      .map((line) => line.split(","));
    return rows.map((row) => Number(row[names.indexOf("ms")]));
  };
}

function peer(name: Job["peer"], settings: Job["settings"], mostSeconds: number): Engine {
  return (task) => {
    const job: Job = { ...task, peer: name, settings, every: EVERY, mostSeconds };
    const command = [process.execPath, join(import.meta.dirname, "peers/run.ts"), JSON.stringify(job)];
    return JSON.parse(executeWatched(command, task.folder).trim().split("\n").at(-1) ?? "");
  };
}

/** Holds Jolt's stretch under 5% on every scene but the ribbon. */
const JOLT_TAUT = { substeps: 2, iterations: 35, compliance: 3e-4, shearCompliance: 1e-3, bendCompliance: 1000 };

/** For each scene, the cheapest change found that holds it there. Some hold by luck: twist fails with 26. */
const JOLT_TUNED: Record<string, Job["settings"]> = {
  drape: { iterations: 30 },
  ribbon: { substeps: 4, iterations: 20, compliance: 1e-4 },
  pile: { iterations: 12 },
  twist: { iterations: 24 },
};

/** For each scene, the change found that comes nearest to the stretch of Pleat. A stiffer ribbon stretches more. */
const JOLT_MATCHED: Record<string, Job["settings"]> = {
  drape: { substeps: 4, iterations: 30, compliance: 1e-4, shearCompliance: 3e-4 },
  ribbon: { substeps: 4, iterations: 44, compliance: 1e-4 },
  pile: { substeps: 4, iterations: 20, compliance: 1e-4, shearCompliance: 3e-4 },
  twist: { iterations: 30 },
};

/** Bending stiffness is not matched between engines. */
export function engines(scene: string, mostSeconds: number): Record<string, Engine> {
  const tuned = { ...JOLT_TAUT, ...JOLT_TUNED[scene] };
  const flex = { substeps: 2, iterations: 50, tolerance: 1e-5, young: 1e6, shell: 3e-4, damping: 1e-3 };
  return {
    jolt: peer("jolt", scene === "ribbon" ? tuned : JOLT_TAUT, mostSeconds),
    "jolt-tuned": peer("jolt", tuned, mostSeconds),
    "jolt-matched": peer("jolt", { ...JOLT_TAUT, ...JOLT_MATCHED[scene] }, mostSeconds),
    pleat: pleat(WASM, 1),
    "pleat-2-threads": pleat(WASM, 2),
    "pleat-native": pleat(NATIVE, 1),
    "pleat-native-plain": pleat([join(ROOT, "build/plain/pleat")], 1),
    "jolt-defaults": peer("jolt", {}, mostSeconds),
    rapier: peer("rapier", { substeps: 2, iterations: 8, edgeHertz: 3000, bendHertz: 5 }, mostSeconds),
    mujoco: peer("mujoco", flex, mostSeconds),
  };
}
