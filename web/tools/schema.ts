import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";

const PROGRAM = join(import.meta.dirname, "../../build/wasm/pleat-schema.cjs");

/** The JSON Schema of scene files, as `pleat schema` prints it. */
export function readSchemaText(): string {
  if (!existsSync(PROGRAM)) throw new Error(`${PROGRAM} is missing; build the target pleat-module of the preset wasm`);
  return execFileSync(process.execPath, [PROGRAM], { encoding: "utf8" });
}
