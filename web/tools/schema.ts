import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";

const CLI = join(import.meta.dirname, "../../build/wasm/pleat.mjs");

/** The JSON Schema of scene files, as the command line of this build prints it. */
export function readSchemaText(): string {
  if (!existsSync(CLI)) throw new Error(`${CLI} is missing; build the target pleat-cli of the preset wasm`);
  return execFileSync(process.execPath, [CLI, "schema"], { encoding: "utf8" });
}
