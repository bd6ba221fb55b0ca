import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { unzipSync } from "fflate";
import { afterAll, expect, test } from "vitest";
import { decodeState } from "../../src/pages/lab/link.ts";
import { isolatedHost, launchChromium } from "../../tools/browser.ts";
import { pleat, ROOT, SAMPLES } from "../support/cli.ts";
import { dracoSheet, glb, meshoptSheet } from "../support/compressed.ts";
import { readVideo } from "../support/video.ts";
import {
  clothShare,
  frameNumber,
  playsOn,
  press,
  rewind,
  saved,
  seriousFaults,
  status,
  visit,
} from "../support/visit.ts";

const [browser, host] = await Promise.all([launchChromium(), isolatedHost()]);
afterAll(() => Promise.all([browser.close(), host.close()]));

async function openSample(name, options) {
  const page = await visit(browser, `${host.url}#/scene/mat`, options);
  await playsOn(page, 1);
  await page.getByLabel("Open a mesh").setInputFiles(join(SAMPLES, name));
  await expect.poll(async () => (await status(page)).view).toBe(name);
  return page;
}

const chosenFile = (name, buffer) => ({ name, mimeType: "application/octet-stream", buffer });

async function turnAndPin(page) {
  await press(page, "Turn upright");
  await page.getByRole("button", { name: "Turn upright", pressed: true }).waitFor();
  await press(page, "Place pins");
  await expect.poll(() => frameNumber(page)).toBe(0);
  const { x, y, width, height } = await page.locator(".picture").boundingBox();
  await page.mouse.click(x + width / 2, y + 0.4 * height);
  await page.getByText("Pinned: 1").waitFor();
}

test("a mesh is turned, pinned by a click and saved as a scene that the CLI runs", async () => {
  const page = await openSample("binary.stl");
  await turnAndPin(page);
  expect(await seriousFaults(page)).toEqual([]);

  const path = await saved(page, "Save scene");
  expect(JSON.parse(readFileSync(path, "utf8")).bodies[0]).toMatchObject({
    rotation: [-90, 0, 0],
    pins: [{ vertices: [expect.any(Number)] }],
  });
  expect(JSON.parse(pleat(".", "run", path, "--set", "duration=0.1"))).toMatchObject({ frames: 6, vertices: 18 });
});

test("an obstacle takes no pins, and can become a body again", async () => {
  const page = await openSample("binary.stl");
  const useAs = async (use) => {
    await page.getByLabel("Use it as").selectOption(use);
    await expect.poll(() => page.getByLabel("Use it as").inputValue()).toBe(use);
  };
  await press(page, "Place pins");
  await useAs("obstacle");
  await rewind(page);
  const { x, y, width, height } = await page.locator(".picture").boundingBox();
  for (const down of [0.2, 0.3, 0.4]) await page.mouse.click(x + width / 2, y + down * height);
  await useAs("rigid");
  expect(JSON.parse(readFileSync(await saved(page, "Save scene"), "utf8")).bodies[0].pins).toBeUndefined();
});

test("a banner with no inside is seen on its pole, as a rigid body and as a soft one", async () => {
  const pole = "v 0 0 0\nv .1 0 0\nv 0 0 .1\nv 0 1 0\nf 1 2 3\nf 1 4 2\nf 2 4 3\nf 3 4 1\n";
  // Each face is there twice, as modellers make a sheet. The first, which is kept, faces away from the camera.
  const banner = "v .1 .3 0\nv 1 .3 0\nv 1 1 0\nv .1 1 0\nf 5 7 6\nf 5 8 7\nf 5 6 7\nf 5 7 8\n";
  const page = await visit(browser, `${host.url}#/scene/mat`, { reducedMotion: "reduce", drawn: true });
  await page.getByLabel("Open a mesh").setInputFiles(chosenFile("flag.obj", Buffer.from(pole + banner)));
  for (const use of ["rigid", "soft"]) {
    await page.getByLabel("Use it as").selectOption(use);
    await expect.poll(() => page.getByLabel("Use it as").inputValue()).toBe(use);
    expect(await clothShare(page)).toBeGreaterThan(0.01); // The pole alone has a tenth of the banner's area.
  }
});

test.each([
  [320, 560],
  [740, 360],
  [1000, 600],
])("at %d × %d the tools are on the screen, and clear of the mesh and of a message", async (width, height) => {
  const page = await openSample("binary.stl");
  await press(page, "Pause");
  await page.setViewportSize({ width, height });
  await page.getByLabel("Open a mesh").setInputFiles(chosenFile("bad.obj", Buffer.from("v 1")));
  await page.getByText("a vertex needs three numbers").waitFor();
  const boxOf = (element) => element.getBoundingClientRect().toJSON();
  const others = await Promise.all([".picture", ".alerts > div"].map((name) => page.locator(name).evaluate(boxOf)));
  for (const tool of await page.locator(".mesh-tools :is(button, select), .dock > button, .tools > *").all()) {
    const { left, right, top, bottom } = await tool.evaluate(boxOf);
    const overlaps = (box) => left < box.right && box.left < right && top < box.bottom && box.top < bottom;
    const fits = left >= 0 && right <= width && bottom <= height;
    expect([fits, ...others.map(overlaps)], await tool.innerText()).toEqual([true, false, false]);
  }
});

test("a mesh and its pins outlast Back, Forward, the lab and the lessons", async () => {
  const page = await openSample("binary.stl");
  await turnAndPin(page);
  const shows = (view) => expect.poll(() => page.locator("[data-status]").first().getAttribute("data-view")).toBe(view);
  const scene = async () => readFileSync(await saved(page, "Save scene"), "utf8");
  const pinned = await scene();

  await page.goBack();
  await shows("mat");
  await page.goForward();
  await shows("binary.stl");
  expect(await scene()).toBe(pinned);

  await page.getByRole("link", { name: "Lab", exact: true }).click();
  await page.waitForURL(/state=/);
  const { text } = await decodeState(new URLSearchParams(page.url().split("?")[1]));
  expect(JSON.parse(text).bodies[0].pins).toEqual(JSON.parse(pinned).bodies[0].pins);
  await page.goBack();
  expect(await scene()).toBe(pinned);

  await page.getByRole("link", { name: "Lessons" }).click();
  await page.getByRole("link", { name: "Pleat", exact: true }).click();
  await page.getByRole("link", { name: "binary.stl" }).click();
  expect(await scene()).toBe(pinned);
});

test("the page saves a picture, a video and the frames", async () => {
  const page = await openSample("text.ply", { drawn: true });
  const bytes = async (button) => readFileSync(await saved(page, button));
  await press(page, "More");
  await press(page, "Export");
  const png = await bytes("PNG picture");
  expect(png.toString("latin1", 1, 4)).toBe("PNG");
  expect(png.length).toBeGreaterThan(8000); // An empty picture packs into less.
  expect(await seriousFaults(page)).toEqual([]);
  expect(Object.keys(unzipSync(await bytes("OBJ frames"))).at(-1)).toBe("frame_0240.obj");
  expect((await bytes("Animated glTF")).toString("latin1", 0, 4)).toBe("glTF");

  await press(page, "Record a video");
  await rewind(page);
  await press(page, "Play");
  await playsOn(page, 90);
  const { width, corner } = await readVideo(page, await bytes("End video"));
  expect(width).toBe(png.readUInt32BE(16));
  // The backdrop, within the codec's rounding. Read in the wrong range, it would be over 14 levels lighter.
  for (const [channel, level] of [0xf1, 0xec, 0xe1].entries())
    expect(Math.abs(corner[channel] - level)).toBeLessThan(5);
});

test("meshopt and Draco files open, and each decoder is downloaded only when it is needed", async () => {
  const page = await visit(browser, `${host.url}#/scene/mat`);
  await playsOn(page, 1);
  const asked = [];
  page.context().on("request", (request) => asked.push(request.url()));
  const decodersAfter = async (name, buffer) => {
    await page.getByLabel("Open a mesh").setInputFiles(chosenFile(name, buffer));
    await expect.poll(async () => (await status(page)).view).toBe(name);
    return [/decoder-worker/, /draco.*\.wasm/].map((pattern) => asked.some((url) => pattern.test(url)));
  };
  expect(await decodersAfter("plain.glb", readFileSync(join(SAMPLES, "nodes.glb")))).toEqual([false, false]);
  expect(await decodersAfter("meshopt.glb", glb(await meshoptSheet()))).toEqual([true, false]);
  expect(await decodersAfter("draco.glb", glb(await dracoSheet()))).toEqual([true, true]);
  expect(JSON.parse(pleat(".", "run", await saved(page, "Save scene"), "--set", "duration=0")).vertices).toBe(25);

  await page.getByRole("link", { name: "Lab", exact: true }).click();
  await expect.poll(() => page.locator(".lab [data-status]").first().getAttribute("data-view")).toBe("draco.glb");
});

test("the page on a disk opens a Draco file", async () => {
  const page = await visit(browser, `${pathToFileURL(join(ROOT, "web/dist/index.html"))}#/scene/napkin`);
  await page.waitForURL(/pleat-offline/);
  await page.getByLabel("Open a mesh").setInputFiles(chosenFile("draco.glb", glb(await dracoSheet())));
  await expect.poll(async () => (await status(page)).view).toBe("draco.glb");
});

test("of two meshes the first opens, and the page says that the second did not", async () => {
  const page = await visit(browser, `${host.url}#/scene/mat`);
  await page.getByLabel("Open a mesh").setInputFiles(["text.ply", "text.stl"].map((name) => join(SAMPLES, name)));
  await expect.poll(() => page.getByRole("alert").innerText()).toMatch(/Opened text\.ply, and left out text\.stl/);
});

test("the lab runs a binary mesh", async () => {
  const page = await visit(browser, `${host.url}#/lab?scene=mat`);
  await page.locator("[data-status]").first().waitFor();
  await page.locator("input[type=file]").setInputFiles(join(SAMPLES, "binary-4.msh"));
  await expect.poll(() => page.locator("[data-status]").first().getAttribute("data-view")).toBe("binary-4.msh");
});
