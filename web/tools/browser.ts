import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";
import { preview } from "vite";

export interface Host {
  url: string;
  close(): Promise<void>;
}

/** The program that the environment variable names, or else the first of `names` on PATH. */
export function findProgram(variable: string, ...names: string[]): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const found = process.env[variable] ?? names.flatMap((name) => folders.map((at) => join(at, name))).find(existsSync);
  if (!found) throw new Error(`Put ${names.join(" or ")} on PATH, or set ${variable} to where it is.`);
  return found;
}

/** Draws in software, so that it needs no graphics card. The headless shell has no toolbars to load with each tab. */
export function launchChromium(...flags: string[]): Promise<Browser> {
  return chromium.launch({
    executablePath: findProgram("CHROMIUM", "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"),
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-gpu-compositing", ...flags],
  });
}

/** The built page, served as `npm run preview` serves it. */
export async function isolatedHost(): Promise<Host> {
  const server = await preview({ root: join(import.meta.dirname, ".."), preview: { port: 0 }, logLevel: "error" });
  return { url: server.resolvedUrls?.local[0] ?? "", close: () => server.close() };
}
