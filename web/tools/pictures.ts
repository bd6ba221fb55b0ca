// Retakes the gallery's thumbnails from the built page: all, or those named. `screenshot` is the picture for
// links to the site, and `film` the README's moving one, which needs ffmpeg.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { isolatedHost, launchChromium } from "./browser.ts";
import { otherSizesOf, sceneIds } from "./gallery.ts";

/** The frame at which a scene looks most like itself, where that is not the usual one. */
const FRAMES: Record<string, number> = {
  dancer: 330,
  layers: 330,
  cape: 150,
  everything: 200,
  fabrics: 90,
  funnel: 100,
  knot: 100,
  spaghetti: 240,
  curtain: 150,
  ribbon: 100,
  twist: 200,
  wring: 70,
  "huh-balls-reduced": 9,
  "huh-balls-stiff-reduced": 8,
  "huh-balls-realtime": 13,
  "huh-rod-reduced": 14,
  "huh-rod-stiff-reduced": 12,
  "huh-rod-realtime": 30,
  "monster-pile-reduced": 26,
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
/** In frames of the opening scene, of which every `stride`-th is shown. It spans its clip once, so that it loops. */
const FILM = { from: 240, to: 600, stride: 4, size: { width: 420, height: 380 } };
const PICTURE_ALONE = `.app, .stage { display: grid; grid-template: "stage" 100% / 100% }
  .stage { grid-template-areas: "picture" } .picture { margin: 0 }
  .stage > :not(.picture), nav, header, .body-label { display: none !important }`;

const host = await isolatedHost();
const browser = await launchChromium();

async function stepTo(page: Page, frame: number, keys: string): Promise<void> {
  await page.evaluate((keys) => {
    for (const key of keys) dispatchEvent(new KeyboardEvent("keydown", { key }));
  }, keys);
  await page.waitForSelector(`[data-frame="${frame}"]`, { state: "attached" });
}

/** Steps in a small window, since every frame on the way is drawn in software. */
async function pausedAt(id: string, frame: number, deviceScaleFactor = 1): Promise<Page> {
  const page = await browser.newPage({ viewport: THUMBNAIL, deviceScaleFactor });
  page.setDefaultTimeout(300_000);
  await page.goto(`${host.url}#/scene/${id}`);
  await page.waitForSelector(`[data-view="${id}"]`, { state: "attached" });
  await stepTo(page, frame, ` r${".".repeat(frame)}`);
  return page;
}

async function drawn(page: Page): Promise<void> {
  // The picture is drawn again on the refresh after the one that lays it out.
  for (let refresh = 0; refresh < 3; refresh++) await page.evaluate(() => new Promise(requestAnimationFrame));
}

async function save(page: Page, path: string, quality: number): Promise<void> {
  await drawn(page);
  await page.screenshot({ path: join(import.meta.dirname, path), quality });
  await page.close();
}

async function film(id: string, path: string): Promise<void> {
  const page = await pausedAt(id, FILM.from);
  await page.addStyleTag({ content: PICTURE_ALONE });
  await page.setViewportSize(FILM.size);
  const pictures: Buffer[] = [];
  for (let frame = FILM.from + FILM.stride; frame <= FILM.to; frame += FILM.stride) {
    await stepTo(page, frame, ".".repeat(FILM.stride));
    await drawn(page);
    pictures.push(await page.screenshot());
  }
  const input = ["-f", "image2pipe", "-framerate", String(60 / FILM.stride), "-i", "-"];
  // Each frame is coded whole, since libwebp_anim leaves blocks of old shadows on the floor.
  const output = ["-c:v", "libwebp", "-quality", "60", "-loop", "0", "-y", join(import.meta.dirname, path)];
  execFileSync("ffmpeg", ["-loglevel", "error", ...input, ...output], { input: Buffer.concat(pictures) });
  await page.close();
}

try {
  const asked = process.argv.slice(2);
  for (const id of asked.length > 0 ? asked : sceneIds().filter((id) => !otherSizesOf(id).reduced)) {
    if (id === "film") {
      await film(sceneIds()[0], "../../docs/film.webp");
    } else if (id === "screenshot") {
      const page = await pausedAt(sceneIds()[0], FRAMES[sceneIds()[0]]);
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
