// Under Node there is no picture to keep smooth, so all simulations share one module on the caller's thread.
import { loadModule, type Module } from "../src/engine/engine.ts";
import { DISPOSED, Host, type Link } from "./host.ts";

let module: Promise<Module> | undefined;

export function connect(): Link {
  module ??= loadModule();
  const host = new Host(module);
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
