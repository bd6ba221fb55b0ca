// The examples as someone's own Vite app, outside the checkout, with Pleat installed as they would install it.
import { execFile, spawn } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify, stripVTControlCharacters } from "node:util";
import sirv from "sirv";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { launchChromium } from "../../tools/browser.ts";
import { ROOT } from "../support/cli.ts";
import { serve } from "../support/hosts.ts";
import { visit } from "../support/visit.ts";

const browser = await launchChromium();
afterAll(() => browser.close());

const run = async (cwd, ...words) => (await promisify(execFile)("npm", words, { cwd, maxBuffer: 2 ** 26 })).stdout;

/** Without this checkout's toolchain on PATH, so that a clone installs its own, as a new user's does. */
function install(cwd) {
  const folders = process.env.PATH.split(delimiter).filter((folder) => !folder.includes(".toolchain"));
  const env = { ...process.env, PATH: folders.join(delimiter) };
  const words = [process.env.npm_execpath, "install", "--prefer-offline", "--no-audit"];
  return promisify(execFile)(process.execPath, words, { cwd, env, maxBuffer: 2 ** 26 });
}

const packed = async (app) => join(app, (await run(app, "pack", ROOT, "--silent")).trim().split("\n").at(-1));
// From git, npm builds the last commit from nothing.
const cloned = async () => `git+${pathToFileURL(ROOT)}`;

/** Counts the steps that the worker answers. */
function countSteps(page) {
  return page.addInitScript(() => {
    globalThis.steps = 0;
    globalThis.Worker = class extends Worker {
      constructor(...inputs) {
        super(...inputs);
        this.addEventListener("message", ({ data }) => {
          globalThis.steps = data.value?.frame ?? globalThis.steps;
        });
      }
    };
  });
}

describe.each([["a packed file", packed], ...(process.env.PLEAT_FULL ? [["a git URL", cloned]] : [])])(
  "installed from %s",
  (_, source) => {
    const app = mkdtempSync(join(tmpdir(), "pleat-app-"));
    beforeAll(async () => {
      cpSync(join(ROOT, "examples/three"), app, { recursive: true, filter: (path) => !path.endsWith("node_modules") });
      await run(app, "pkg", "set", `dependencies.pleat=${await source(app)}`);
      await install(app);
      await run(app, "run", "build");
    }, 3_000_000);
    afterAll(() => rmSync(app, { recursive: true }));

    async function expectMotion(url) {
      const page = await visit(browser, url, { before: countSteps, viewport: { width: 240, height: 240 } });
      await expect.poll(() => page.evaluate("steps")).toBeGreaterThan(0);
      const before = await page.screenshot();
      await page.mouse.move(120, 120);
      const from = await page.evaluate("steps");
      await expect.poll(() => page.evaluate("steps")).toBeGreaterThan(from + 30);
      expect((await page.screenshot()).equals(before)).toBe(false);
    }

    test("it runs under Node", async () => {
      expect(await run(app, "run", "headless")).toContain("height 0.002 m, 0 crossings");
    });

    test("the program frozen at version 0.1 still runs", async () => {
      cpSync(join(ROOT, "compatibility/0.1"), join(app, "frozen"), { recursive: true });
      expect(await run(app, "exec", "--call", "node frozen/program.mjs")).toBe("ok\n");
    });

    test.each(["drape", "flag", "curtain", "cape"])("the built %s moves", async (name) => {
      const host = await serve(sirv(join(app, "dist")));
      onTestFinished(() => host.close());
      await expectMotion(`${host.url}?${name}`);
    });

    test("Vite's development server finds the worker and the module", async () => {
      const vite = spawn(process.execPath, ["node_modules/vite/bin/vite.js", "--host", "127.0.0.1"], { cwd: app });
      onTestFinished(() => void vite.kill());
      let said = "";
      vite.stdout.on("data", (text) => {
        said += stripVTControlCharacters(String(text));
      });
      await expect.poll(() => said).toMatch(/http:\S+/);
      await expectMotion(`${/http:\S+/.exec(said)[0]}?flag`);
    });
  },
);
