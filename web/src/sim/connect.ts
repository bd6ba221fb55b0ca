import { type Remote, wrap } from "comlink";
import type { ToWorker } from "./protocol.ts";
import type { Services } from "./services.ts";
import SimWorker from "./worker.ts?worker";

export interface Connection {
  /** Rejects if the worker cannot start or is closed, where a bare call would wait for ever. */
  call<Value>(request: (services: Remote<Services>) => Promise<Value>): Promise<Value>;
  close(): void;
}

/** Starts a worker. */
export function connect(): Connection {
  const worker = new SimWorker();
  const { port1, port2 } = new MessageChannel();
  worker.postMessage({ type: "serve", port: port2 } satisfies ToWorker, [port2]);
  const services = wrap<Services>(port1);
  const waiting = new Set<(cause: Error) => void>();
  let ended: Error | null = null;
  const end = (message: string): void => {
    ended = new Error(message);
    worker.terminate();
    for (const reject of waiting) reject(ended);
  };
  worker.onerror = (event) => end(event.message || "The simulation's worker could not be started.");
  return {
    call: (request) =>
      new Promise((resolve, reject) => {
        if (ended) throw ended;
        waiting.add(reject);
        request(services)
          .then(resolve, reject)
          .finally(() => waiting.delete(reject));
      }),
    close: () => end("The run has ended."),
  };
}
