// Someone's own project, outside the checkout, with Pleat installed as they would install it.
import { execFile } from "node:child_process";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { ROOT } from "./cli.ts";

export const npm = async (cwd, ...words) =>
  (await promisify(execFile)("npm", words, { cwd, maxBuffer: 2 ** 26 })).stdout;

/** Without this checkout's toolchain on PATH, so that a clone installs its own, as a new user's does. */
export function install(cwd, ...packages) {
  const folders = process.env.PATH.split(delimiter).filter((folder) => !folder.includes(".toolchain"));
  const env = { ...process.env, PATH: folders.join(delimiter) };
  const words = [process.env.npm_execpath, "install", "--prefer-offline", "--no-audit", ...packages];
  return promisify(execFile)(process.execPath, words, { cwd, env, maxBuffer: 2 ** 26 });
}

/** Packs the checkout into the folder, and returns the file's path. */
export async function packed(folder) {
  return join(folder, (await npm(folder, "pack", ROOT, "--silent")).trim().split("\n").at(-1));
}
