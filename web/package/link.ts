// In a browser, each simulation has a worker, which ends with it.
import { wrap } from "comlink";
import { watchWorker } from "../src/engine/watch.ts";
import { DISPOSED, type Host, type Link } from "./host.ts";

export function connect(): Link {
  // Bundlers look for exactly this form.
  const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  return watchWorker(worker, wrap<Host>(worker), DISPOSED);
}
