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

export async function loadThreaded(): Promise<Loaded> {
  if (import.meta.env.MODE === "offline") return loadAlone();
  // Half of the cores are left for drawing, or are only second threads of the others.
  const cores = navigator.hardwareConcurrency;
  const threads = Math.min(MOST_THREADS, cores, Math.max(2, cores >> 1));
  try {
    const { default: create } = await import("../../../build/wasm/pleat-module-threads.mjs");
    return { module: await create({ helpers: threads - 1 }), threads };
  } catch {
    return loadAlone(); // Some phones will not reserve the shared memory.
  }
}
