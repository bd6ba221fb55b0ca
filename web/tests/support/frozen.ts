import { readFileSync } from "node:fs";
import { join } from "node:path";

/** Of a file that users of release 0.2 may have. */
export function frozenPath(name: string): string {
  return join(import.meta.dirname, "../../../compatibility/0.2", name);
}

export function frozen(name: string): string {
  return readFileSync(frozenPath(name), "utf8");
}
