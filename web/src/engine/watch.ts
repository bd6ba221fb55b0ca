import { workerStartError } from "./protocol.ts";

export interface Watched<Services> {
  /** Rejects if the worker cannot start or is closed, where a bare call would wait for ever. */
  call<Value>(request: (services: Services) => Value | Promise<Value>): Promise<Value>;
  close(): void;
  /** Closes it, with another message. */
  end(message: string): void;
}

/** `services` are the worker's. After `close`, calls reject with `closedMessage`. */
export function watchWorker<Services>(worker: Worker, services: Services, closedMessage: string): Watched<Services> {
  const waiting = new Set<(cause: Error) => void>();
  let ended: Error | null = null;
  const end = (message: string): void => {
    ended ??= new Error(message);
    worker.terminate();
    for (const reject of waiting) reject(ended);
  };
  worker.onerror = (event) => end(workerStartError(event).message);
  return {
    call: (request) =>
      new Promise((resolve, reject) => {
        if (ended) throw ended;
        waiting.add(reject);
        Promise.resolve(request(services))
          .then(resolve, reject)
          .finally(() => waiting.delete(reject));
      }),
    close: () => end(closedMessage),
    end,
  };
}
