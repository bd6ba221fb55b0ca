import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

export const ROOT = join(import.meta.dirname, "../../..");
export const CLI = join(ROOT, "build/wasm/pleat.mjs");
/** One pyramid in every format. */
export const SAMPLES = join(ROOT, "native-tests/formats/data");

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "pleat-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Runs the WebAssembly CLI in `cwd`, and gives its standard output. */
export function pleat(cwd, ...words) {
  return execFileSync(process.execPath, [CLI, ...words], {
    cwd,
    stdio: "pipe",
  }).toString();
}
