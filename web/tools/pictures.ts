// Retakes the gallery's thumbnails from the built page: all, or those named. `screenshot` is the README's picture.
import { join } from "node:path";
import type { Page } from "playwright-core";
import { isolatedHost, launchChromium } from "./browser.ts";
import { sceneIds } from "./gallery.ts";

/** The frame at which a scene looks most like itself, where that is not the usual one. */
const FRAMES: Record<string, number> = {
  everything: 200,
  fabrics: 90,
  funnel: 100,
  knot: 100,
  spaghetti: 240,
  curtain: 150,
  ribbon: 100,
  twist: 200,
  wring: 70,
  "huh-balls": 9,
  "huh-balls-stiff": 8,
  "huh-balls-realtime": 13,
  "huh-rod": 14,
  "huh-rod-stiff": 12,
  "huh-rod-realtime": 30,
  "monster-pile": 26,
  "volino-ribbon": 200,
  dress: 30,
  "ball-and-curtain": 70,
  pulley: 50,
  "springs-cap": 40,
  tunnelling: 20,
  swallowed: 15,
  "thin-slab": 10,
  "toppling-edge": 30,
  "tangled-tip": 2,
  "tangled-border": 2,
  "tangled-layers": 20,
  "sliding-cable": 30,
  "barrier-lag": 40,
  "frozen-zones": 50,
  "sticking-zones": 12,
  "strain-sweeps": 60,
  "push-out": 30,
  press: 30,
  "dependent-contacts": 50,
  "falling-cloth": 45,
  "single-constraints": 60,
};
const USUAL_FRAME = 120;
const THUMBNAIL = { width: 320, height: 256 };
/** A wide window fetches the whole showcase, which counts towards the first visit. This leaves twice the size shown. */
const THUMBNAIL_SCALE = 0.75;
const THUMBNAIL_QUALITY = 70;
const PICTURE_ALONE = `.app, .stage { display: grid; grid-template: "stage" 100% / 100% }
  .stage { grid-template-areas: "picture" } .picture { margin: 0 }
  .stage > :not(.picture), nav, header, .body-label { display: none !important }`;

const host = await isolatedHost();
const browser = await launchChromium();

/** Steps in a small window, since every frame on the way is drawn in software. */
async function pausedAt(id: string, frame: number, deviceScaleFactor = 1): Promise<Page> {
  const page = await browser.newPage({ viewport: THUMBNAIL, deviceScaleFactor });
  page.setDefaultTimeout(300_000);
  await page.goto(`${host.url}#/scene/${id}`);
  await page.waitForSelector(`[data-view="${id}"]`, { state: "attached" });
  await page.evaluate((steps) => {
    for (const key of ` r${".".repeat(steps)}`) dispatchEvent(new KeyboardEvent("keydown", { key }));
  }, frame);
  await page.waitForSelector(`[data-frame="${frame}"]`, { state: "attached" });
  return page;
}

async function save(page: Page, path: string, quality: number): Promise<void> {
  // The picture is drawn again on the refresh after the one that lays it out.
  for (let refresh = 0; refresh < 3; refresh++) await page.evaluate(() => new Promise(requestAnimationFrame));
  await page.screenshot({ path: join(import.meta.dirname, path), quality });
  await page.close();
}

try {
  const asked = process.argv.slice(2);
  for (const id of asked.length > 0 ? asked : sceneIds()) {
    if (id === "screenshot") {
      const page = await pausedAt(sceneIds()[0], USUAL_FRAME);
      await page.setViewportSize({ width: 1280, height: 800 });
      await save(page, "../../docs/screenshot.jpg", 85);
    } else {
      const page = await pausedAt(id, FRAMES[id] ?? USUAL_FRAME, THUMBNAIL_SCALE);
      await page.addStyleTag({ content: PICTURE_ALONE });
      await save(page, `../src/pages/player/thumbnails/${id}.webp`, THUMBNAIL_QUALITY);
    }
  }
} finally {
  await browser.close();
  await host.close();
}
