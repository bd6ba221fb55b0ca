// The module with threads needs shared memory, which only an isolated page has.
import type { Module } from "./engine.ts";

const MAX_THREADS = 4;

export interface Loaded {
  module: Module;
  threads: number;
}

/** Half of the cores are left for drawing, or are only second threads of the others. */
export function threadCount(): number {
  const cores = navigator.hardwareConcurrency;
  return Math.min(MAX_THREADS, cores, Math.max(2, cores >> 1));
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

/** `create` is Emscripten's. If the module or one of its threads cannot start, none is left running. */
export async function withThreads(create: () => Promise<Module>): Promise<Module> {
  try {
    return await Promise.race([watchHelpers(), create()]);
  } catch (error) {
    for (const helper of helpers) helper.terminate();
    throw error;
  }
}
