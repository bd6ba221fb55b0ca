import { type Remote, wrap } from "comlink";
import type { ToWorker } from "./protocol.ts";
import type { Services } from "./services.ts";
import { type Watched, watchWorker } from "./watch.ts";
import SimWorker from "./worker.ts?worker";

export type Connection = Watched<Remote<Services>>;

/** Starts a worker. */
export function connect(): Connection {
  const worker = new SimWorker();
  const { port1, port2 } = new MessageChannel();
  worker.postMessage({ type: "serve", port: port2 } satisfies ToWorker, [port2]);
  return watchWorker(worker, wrap<Services>(port1), "The run has ended.");
}
