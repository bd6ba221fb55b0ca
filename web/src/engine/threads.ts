// The module with threads needs shared memory, which only an isolated page has.
import { loadModule, type Module } from "./engine.ts";

const MOST_THREADS = 4;

export interface Loaded {
  module: Module;
  threads: number;
}

export async function loadAlone(): Promise<Loaded> {
  return { module: await loadModule(), threads: 1 };
}

// Firefox collects a worker that nothing refers to, even one that the module is still waiting for.
const helpers: Worker[] = [];

/** Keeps the workers that Emscripten starts from now on. Rejects if one fails to load, which Emscripten overlooks. */
function watchHelpers(): Promise<never> {
  return new Promise((_, reject) => {
    globalThis.Worker = class extends Worker {
      constructor(script: string | URL, options?: WorkerOptions) {
        super(script, options);
        helpers.push(this);
        this.addEventListener("error", reject);
      }
    };
  });
}

export async function loadThreaded(): Promise<Loaded> {
  if (import.meta.env.MODE === "offline") return loadAlone();
  // Half of the cores are left for drawing, or are only second threads of the others.
  const cores = navigator.hardwareConcurrency;
  const threads = Math.min(MOST_THREADS, cores, Math.max(2, cores >> 1));
  try {
    const { default: create } = await import("../../../build/wasm/pleat-module-threads.mjs");
    return { module: await Promise.race([watchHelpers(), create({ helpers: threads - 1 })]), threads };
  } catch {
    for (const helper of helpers) helper.terminate();
    return loadAlone(); // Some phones will not reserve the shared memory.
  }
}
