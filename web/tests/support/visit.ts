import { join } from "node:path";
import { gzipSync } from "node:zlib";
import axe from "axe-core";
import { expect, onTestFinished } from "vitest";
import { scratchFolder } from "./cli.ts";
import { EVERY_KIND, sheet } from "./scenes.ts";

/** Few pixels and few vertices, since all is drawn in software. The sheet lies in the middle of the picture. */
const MAT = { version: 1, name: "Mat", bodies: [sheet({ position: [0, 0.01, 0] })], obstacles: [{ type: "plane" }] };

/** For `visit`: serves this as the scene `own`. */
export function ownScene(json) {
  return (page) => page.route("**/scenes/own.json", (route) => route.fulfill({ json: { version: 1, ...json } }));
}

/** Runs in the page. Shaders still compile, but software has no pixels to shade, which is half of a test's time. */
function drawNothing() {
  for (const call of ["drawArrays", "drawElements", "drawElementsInstanced", "clear"])
    WebGL2RenderingContext.prototype[call] = () => {};
}

const drawnPages = new WeakSet();

/**
 * Opens `url` in a new 360 px tab, in which `mat` and `kinds` are small scenes. An uncaught error fails the test.
 * The 3D picture stays blank unless it is to be `drawn`.
 */
export async function visit(browser, url, { before, drawn = false, ...options } = {}) {
  const context = await browser.newContext({
    viewport: { width: 360, height: 560 },
    serviceWorkers: "block",
    ...options,
  });
  context.setDefaultTimeout(120_000);
  await context.route("**/scenes/mat.json", (route) => route.fulfill({ json: MAT }));
  await context.route("**/scenes/kinds.json", (route) => route.fulfill({ json: EVERY_KIND }));
  const page = await context.newPage();
  if (drawn) drawnPages.add(page);
  else await page.addInitScript(drawNothing);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.text().includes("THREE.WebGLProgram") && errors.push(message.text()));
  onTestFinished(async () => {
    await context.close();
    expect(errors).toEqual([]);
  });
  await before?.(page);
  await page.goto(url);
  return page;
}

const downloads = new WeakMap();

/** Notes what the page and its workers ask for. */
export async function countDownloads(page) {
  // While any request is routed, the scripts of a worker's own workers go unreported.
  await page.context().unrouteAll();
  downloads.set(page, new Set());
  page.context().on("request", (request) => downloads.get(page).add(request.url()));
}

export async function compressedBytes(page) {
  const urls = [...downloads.get(page)].filter((url) => url.startsWith("http"));
  expect(urls.filter((url) => url.endsWith(".wasm"))).toHaveLength(1);
  const sizes = await Promise.all(urls.map(async (url) => gzipSync(await (await fetch(url)).bytes()).length));
  return sizes.reduce((sum, size) => sum + size);
}

export function status(page) {
  return page.locator("[data-status]").evaluate((element) => ({ ...element.dataset }));
}

export async function frameNumber(page) {
  return Number((await status(page)).frame);
}

export async function playsOn(page, frames = 5) {
  const from = await frameNumber(page);
  await expect.poll(() => frameNumber(page)).toBeGreaterThanOrEqual(from + frames);
}

export function press(page, name) {
  return page.getByRole("button", { name, exact: true }).click();
}

/** The path of the file that the button downloads. */
export async function saved(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, button)]);
  const path = join(scratchFolder(), download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

/** Pauses and resets, which leaves a known picture. */
export async function rewind(page) {
  await playsOn(page, 1);
  await press(page, "Pause");
  await press(page, "Reset");
  await expect.poll(() => frameNumber(page)).toBe(0);
}

/** What the canvas shows, without the text that lies over it. */
export function picture(page, clip) {
  if (!drawnPages.has(page)) throw new Error("A test that looks at the picture must visit with { drawn: true }.");
  const style = ".stage > :not(.picture) { visibility: hidden }";
  return clip ? page.screenshot({ style, clip }) : page.locator("canvas[tabindex]").screenshot({ style });
}

/** The share of the picture that is dyed, as cloth is and as the floor and the backdrop are not. */
export function clothShare(page) {
  return colourShare(page, (...rgb) => Math.min(...rgb) < 0.55 * Math.max(...rgb));
}

/** The share of the picture, or of a `clip` of the window, whose red, green and blue pass a test, which runs in the page. */
export async function colourShare(page, test, clip) {
  const png = (await picture(page, clip)).toString("base64");
  return page.evaluate(
    async ([base64, source]) => {
      const passes = new Function(`return ${source}`)();
      const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${base64}`)).blob());
      const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
      context.drawImage(image, 0, 0);
      const { data } = context.getImageData(0, 0, image.width, image.height);
      let dyed = 0;
      for (let i = 0; i < data.length; i += 4) if (passes(data[i], data[i + 1], data[i + 2])) dyed++;
      return dyed / (data.length / 4);
    },
    [png, String(test)],
  );
}

/** What axe-core finds serious or worse. */
export async function seriousFaults(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate("axe.run()");
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}
