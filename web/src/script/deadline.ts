import type { Connection } from "../engine/connect.ts";
import { OUT_OF_TIME } from "./fault.ts";

/** The sandbox's count of operations stops most endless loops long before this. */
const MAX_SECONDS = 60;

/** `call` runs someone's code. If it takes too long, its worker is ended, and it rejects with the reason. */
export function withDeadline<Value>(connection: Connection, call: Promise<Value>): Promise<Value> {
  const timer = setTimeout(() => connection.end(`Your code is kept, but ${OUT_OF_TIME}`), 1000 * MAX_SECONDS);
  return call.finally(() => clearTimeout(timer));
}
