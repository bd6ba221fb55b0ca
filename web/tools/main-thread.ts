// Measures what the page's main thread spends on each frame that it shows while a scene plays.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isolatedHost, launchChromium } from "./browser.ts";
import { SCENES } from "./gallery.ts";

const WARM_FRAMES = 60;
const LAST_FRAME = 240;

/** Runs in the page, before its own scripts. */
function countFramesShown(): void {
  // Drawing in software would leave few frames to measure.
  for (const call of ["drawArrays", "drawElements", "drawArraysInstanced", "drawElementsInstanced"]) {
    Reflect.set(WebGL2RenderingContext.prototype, call, () => {});
  }
  const tally = { shown: 0 };
  Object.assign(globalThis, { tally });
  new MutationObserver(() => ++tally.shown).observe(document, { subtree: true, attributeFilter: ["data-frame"] });
}

const scene = JSON.parse(readFileSync(join(SCENES, "drape.json"), "utf8"));
scene.bodies[0].grid.vertices = [128, 128];

const host = await isolatedHost();
const browser = await launchChromium();
try {
  const page = await browser.newPage({ viewport: { width: 360, height: 400 } });
  page.setDefaultTimeout(300_000);
  await page.addInitScript(countFramesShown);
  await page.goto(host.url);
  await page.waitForSelector("[data-view]", { state: "attached" });
  const buffer = Buffer.from(JSON.stringify(scene));
  await page.setInputFiles("input[type=file]", { name: "fine.json", mimeType: "application/json", buffer });
  await page.waitForSelector('[data-view="fine.json"]', { state: "attached" });
  const devtools = await page.context().newCDPSession(page);
  // The thread's own processor time, since the solver's threads may take its core for a while.
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });

  const readingAt = async (frame: number): Promise<Record<string, number>> => {
    const reached = `document.querySelector('[data-view="fine.json"]')?.dataset.frame >= ${frame}`;
    await page.waitForFunction(reached, null, { polling: 500 });
    const { metrics } = await devtools.send("Performance.getMetrics");
    const durations = Object.fromEntries(metrics.map(({ name, value }) => [name, 1000 * value]));
    return { ...durations, shown: await page.evaluate<number>("tally.shown") };
  };
  const [from, to] = [await readingAt(WARM_FRAMES), await readingAt(LAST_FRAME)];
  const shown = to.shown - from.shown;
  const each = (key: string): number => (to[key] - from[key]) / shown;
  console.log(`ms for each of ${shown} frames of 16,384 vertices:`);
  console.log(`${each("ScriptDuration").toFixed(2)} in scripts, with every WebGL call but the draws`);
  console.log(`${(each("LayoutDuration") + each("RecalcStyleDuration")).toFixed(2)} in style and layout`);
  console.log(`${each("TaskDuration").toFixed(2)} in all, with the browser's painting`);
} finally {
  await browser.close();
  await host.close();
}
