// Under Node there is no picture to keep smooth, so all simulations share one module on the caller's thread.
import { loadModule } from "../src/engine/engine.ts";
import type { Loaded } from "../src/engine/thread-pool.ts";
import { Host, type Link } from "./host.ts";
import { DISPOSED } from "./messages.ts";

let loaded: Promise<Loaded> | undefined;

export async function connect(): Promise<Link> {
  loaded ??= loadModule().then((module) => ({ module, threads: 1 }));
  const host = new Host(loaded);
  let closed = false;
  return {
    async call(request) {
      if (closed) throw new Error(DISPOSED);
      return request(host);
    },
    close() {
      closed = true;
      host.close();
    },
  };
}
