// The examples as someone's own Vite app, outside the checkout, with Pleat installed as they would install it.
import { spawn } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { stripVTControlCharacters } from "node:util";
import sirv from "sirv";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { launchChromium } from "../../tools/browser.ts";
import { ROOT } from "../support/cli.ts";
import { serve } from "../support/hosts.ts";
import { install, npm, packed } from "../support/installed.ts";
import { press, visit } from "../support/visit.ts";

const browser = await launchChromium();
afterAll(() => browser.close());

// From git, npm builds the last commit from nothing.
const cloned = async () => `git+${pathToFileURL(ROOT)}`;

/** Keeps the count of steps, the names of the bodies and their positions, as the worker last gave them. */
function watchWorker(page) {
  return page.addInitScript(() => {
    globalThis.steps = 0;
    globalThis.Worker = class extends Worker {
      constructor(...inputs) {
        super(...inputs);
        this.addEventListener("message", ({ data }) => {
          const snapshot = data.value?.snapshot;
          if (!snapshot) return;
          globalThis.steps = snapshot.frame;
          globalThis.positions = snapshot.positions;
          globalThis.names = snapshot.layout?.bodies.map(({ name }) => name) ?? globalThis.names;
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
      await npm(app, "pkg", "set", `dependencies.pleat=${await source(app)}`);
      await install(app);
      await npm(app, "run", "build");
    }, 3_000_000);
    afterAll(() => rmSync(app, { recursive: true }));

    async function expectMotion(url) {
      const page = await visit(browser, url, {
        before: watchWorker,
        drawn: true,
        viewport: { width: 240, height: 240 },
      });
      await expect.poll(() => page.evaluate("steps")).toBeGreaterThan(0);
      const before = await page.screenshot();
      await page.mouse.move(120, 120);
      const from = await page.evaluate("steps");
      await expect.poll(() => page.evaluate("steps")).toBeGreaterThan(from + 30);
      expect((await page.screenshot()).equals(before)).toBe(false);
    }

    test("it runs under Node", async () => {
      expect(await npm(app, "run", "headless")).toContain("height 0.002 m, 0 crossings");
    });

    test("the program frozen at version 0.1 still runs", async () => {
      cpSync(join(ROOT, "compatibility/0.1"), join(app, "frozen"), { recursive: true });
      expect(await npm(app, "exec", "--call", "node frozen/program.mjs")).toBe("ok\n");
    });

    test.each(["drape", "flag", "curtain", "cape"])("the built %s moves", async (name) => {
      const host = await serve(sirv(join(app, "dist")));
      onTestFinished(() => host.close());
      await expectMotion(`${host.url}?${name}`);
    });

    test("the hammock, in under 100 lines, is dragged, takes a ball and is reset", async () => {
      expect(readFileSync(join(app, "hammock.ts"), "utf8").split("\n").length).toBeLessThan(100);
      const host = await serve(sirv(join(app, "dist")));
      onTestFinished(() => host.close());
      const page = await visit(browser, `${host.url}?hammock`, {
        before: watchWorker,
        viewport: { width: 320, height: 240 },
      });
      const balls = () => page.evaluate("names.filter((name) => name.startsWith('ball')).length");
      // Of the hammock's middle, and of a vertex of the last body.
      const [middle, last] = ["positions[3 * 217 + 1]", "positions.at(-2)"].map((code) => () => page.evaluate(code));
      const wait = async (frames) => {
        const from = await page.evaluate("steps");
        await expect.poll(() => page.evaluate("steps")).toBeGreaterThan(from + frames);
      };
      await wait(1);

      await page.mouse.move(160, 122);
      await page.mouse.down();
      await page.mouse.move(160, 60, { steps: 3 });
      await expect.poll(middle).toBeGreaterThan(0.8);
      await page.mouse.up();
      await expect.poll(middle).toBeLessThan(0.55);
      expect(await balls()).toBe(0);

      await press(page, "Reset");
      await page.mouse.click(300, 170);
      await expect.poll(balls).toBe(1);
      await wait(120);
      expect(await last()).toSatisfy((height) => height > 0.3 && height < 0.9);
      await press(page, "Reset");
      await expect.poll(balls).toBe(0);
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
