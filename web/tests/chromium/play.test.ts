import { readFileSync } from "node:fs";
import { afterAll, describe, expect, test } from "vitest";
import { decodeState } from "../../src/pages/lab/link.ts";
import { isolatedHost, launchChromium } from "../../tools/browser.ts";
import { pleat } from "../support/cli.ts";
import { frozen } from "../support/frozen.ts";
import { plainHost } from "../support/hosts.ts";
import { centreOf, finger, keys, mouse, TOUCH } from "../support/pointers.ts";
import { sheet, tubeObj } from "../support/scenes.ts";
import { dropText } from "../support/typing.ts";
import {
  colourShare,
  frameNumber,
  ownScene,
  playsOn,
  press,
  rewind,
  saved,
  seriousFaults,
  status,
  visit,
} from "../support/visit.ts";

const [browser, isolated, plain] = await Promise.all([launchChromium(), isolatedHost(), plainHost()]);
afterAll(() => Promise.all([browser.close(), isolated.close(), plain.close()]));

const button = (page, name) => page.getByRole("button", { name, exact: true });

/** What has been built, as the address holds it. */
async function built(page) {
  const query = new URLSearchParams(page.url().split("?")[1]);
  return query.has("state") ? JSON.parse((await decodeState(query)).text) : null;
}

const kindsIn = async (page) =>
  (await built(page))?.bodies.map(({ name }) => name.replace(/ \d+$/, "").replace("body-0", "mat"));

describe.each([
  ["a mouse", mouse, isolated, {}],
  ["a finger", finger, plain, TOUCH],
  ["the keys", keys, plain, {}],
])("with %s", (_, makePointer, host, options) => {
  async function open(id, more = {}) {
    const page = await visit(browser, `${host.url}#/scene/${id}`, { ...options, ...more });
    await rewind(page);
    return { page, pointer: await makePointer(page), middle: () => centreOf(page.locator(".picture")) };
  }

  test("a ball, a box and a sheet are added, and land; Reset takes them away", async () => {
    const { page, pointer, middle } = await open("mat");
    await pointer.press(button(page, "Add"));
    await pointer.press(button(page, "Ball"));
    await expect.poll(() => kindsIn(page)).toEqual(["mat", "ball"]);
    const { x, y } = await middle();
    await pointer.tap(x + 48, y);
    await expect.poll(() => kindsIn(page)).toEqual(["mat", "ball", "ball"]);
    await pointer.press(button(page, "Box"));
    await expect.poll(() => kindsIn(page)).toHaveLength(4);
    await pointer.press(button(page, "Sheet"));
    await expect.poll(() => kindsIn(page)).toEqual(["mat", "ball", "ball", "box", "sheet"]);

    await pointer.press(button(page, "Play"));
    await playsOn(page, 50);
    await pointer.press(button(page, "Pause"));
    expect([(await status(page)).crossings, await page.getByRole("alert").innerText()]).toEqual(["0", ""]);
    await pointer.press(button(page, "Reset"));
    await expect.poll(() => page.url()).toMatch(/#\/scene\/mat$/);
  });

  test("a tap pins, and another unpins", async () => {
    const { page, pointer, middle } = await open("mat");
    await pointer.press(button(page, "Pin"));
    await page.getByText("Tap to pin").waitFor();
    const { x, y } = await middle();
    await pointer.tap(x, y);
    const pins = async () => (await built(page))?.bodies[0].pins ?? [];
    await expect.poll(pins).toMatchObject([{ vertices: [expect.toBeOneOf([39, 40, 41, 48, 49, 50])] }]); // Amid 9 × 9.
    await pointer.tap(x, y);
    await expect.poll(pins).toEqual([]);
  });

  test("an obstacle is dragged, and what lay on it falls", async () => {
    const bodies = [
      sheet({ grid: { size: [0.45, 0.45], vertices: [4, 4] }, position: [0, 0.61, 0], color: "#00ff00" }),
    ];
    const obstacles = [{ type: "plane" }, { type: "box", size: [0.5, 0.6, 0.5], position: [0, 0.3, 0], friction: 0 }];
    const { page, pointer, middle } = await open("own", { drawn: true, before: ownScene({ bodies, obstacles }) });
    await page.locator("canvas").press("-"); // So that the camera stays where it is.
    await page.keyboard.press("Space");
    const { x, y } = await middle();
    const top = { x: 0, y: 0, width: 360, height: y };
    const isGreen = (r, g, b) => g > 1.3 * r && g > 1.3 * b;
    expect(await colourShare(page, isGreen, top)).toBeGreaterThan(0.001);
    await pointer.down(x, y + 24);
    await pointer.move(x + 144, y + 24);
    await pointer.up();
    await expect.poll(async () => (await built(page))?.obstacles[1].position[0]).toBeGreaterThan(0.4);
    await expect.poll(() => colourShare(page, isGreen, top)).toBe(0);
    expect((await status(page)).crossings).toBe("0");
  });

  test("without self-collision, crossings are counted and drawn in red, until Reset", async () => {
    const strip = { grid: { size: [0.2, 0.9], vertices: [5, 25] }, position: [0, 0.5, 0], rotation: [86, 50, 0] };
    const bodies = [sheet({ ...strip, color: "#23699a" })];
    const { page, pointer } = await open("own", {
      drawn: true,
      before: ownScene({ bodies, obstacles: [{ type: "plane" }] }),
    });
    const red = () => colourShare(page, (r, g, b) => r > 200 && g < 70 && b < 70);
    const toggle = page.getByRole("switch", { name: "Self-collision" });
    const crossingsAt = async (frame) => {
      await page.evaluate((steps) => {
        for (const key of ".".repeat(steps)) dispatchEvent(new KeyboardEvent("keydown", { key }));
      }, frame);
      await expect.poll(() => frameNumber(page)).toBe(frame);
      return async () => Number((await status(page)).crossings);
    };
    await pointer.press(toggle);
    await expect.poll(await crossingsAt(30)).toBeGreaterThan(0);
    await expect.poll(red).toBeGreaterThan(1e-4);

    await pointer.press(button(page, "Reset"));
    await expect.poll(() => frameNumber(page)).toBe(0);
    expect(await toggle.isChecked()).toBe(true);
    await expect.poll(await crossingsAt(30)).toBe(0);
    expect(await red()).toBe(0);
  });
});

test("what is dragged with Pin in hand stays where it is left, in a shared scene too", async () => {
  const page = await visit(browser, `${isolated.url}#/scene/mat`);
  await playsOn(page);
  await page.keyboard.press("n");
  await page.getByText("Tap to pin").waitFor();
  const pointer = mouse(page);
  const { x, y } = await centreOf(page.locator(".picture"));
  await pointer.down(x, y);
  await pointer.move(x, y - 100);
  await expect.poll(async () => y - (await centreOf(page.locator(".tether .vertex"))).y).toBeGreaterThan(80);
  await pointer.up();
  await expect
    .poll(async () => (await built(page))?.bodies[0].pins[0].keyframes[0].translation[1])
    .toBeGreaterThan(0.2);
});

test("the skirt is held for three seconds while the figure twirls, and nothing gives way", async () => {
  const page = await visit(browser, `${plain.url}#/scene/skirt`, { reducedMotion: "reduce" });
  await button(page, "Play").waitFor();
  const { x, y, width, height } = await page.locator(".picture").boundingBox();
  const pointer = mouse(page);
  await pointer.down(x + width / 2, y + 0.65 * height);
  await page.locator(".tether").waitFor();
  await pointer.move(x + width / 2 + 40, y + 0.62 * height);
  await page.keyboard.press("Space");
  for (let second = 0; second < 3; second++) await playsOn(page, 60);
  await page.keyboard.press("Space");
  expect(await page.locator(".tether").count()).toBe(1);
  expect([await page.locator(".warnings").allTextContents(), (await status(page)).crossings]).toEqual([[], "0"]);
});

test("the settings change by touch and by keys, outlast Reset, and go back to the scene's own", async () => {
  const page = await visit(browser, `${isolated.url}#/scene/mat`, TOUCH);
  await rewind(page);
  await button(page, "Adjust").tap();
  await page.getByLabel("Fabric", { exact: true }).selectOption("denim");
  await page.getByLabel("Wind").tap();
  await page.getByLabel("Gravity").press("Home");
  await page.getByLabel("Friction").press("End");
  const changed = { gravity: [0, 0, 0], contact: { friction: 1 }, bodies: [{ material: { preset: "denim" } }] };
  await expect.poll(() => built(page)).toMatchObject(changed);
  expect(Math.hypot(...(await built(page)).wind.velocity)).toBeCloseTo(10);
  expect(await seriousFaults(page)).toEqual([]);

  await press(page, "Reset");
  await press(page, "Share");
  expect(JSON.parse(readFileSync(await saved(page, "Save as a scene"), "utf8"))).toMatchObject(changed);
  await press(page, "Defaults");
  await expect.poll(() => built(page)).toBeNull();
  expect(await page.getByLabel("Friction").inputValue()).toBe("0.4");
});

test("what is built outlasts a reload, the lab and Back, and its link and its file open by themselves", async () => {
  const page = await visit(browser, `${plain.url}#/scene/mat`);
  await rewind(page);
  for (const [index, key] of [..."bbh"].entries()) {
    await page.keyboard.press(key);
    await expect.poll(() => kindsIn(page)).toHaveLength(2 + index);
  }
  const scene = await built(page);
  await press(page, "Share");
  expect(await seriousFaults(page)).toEqual([]);
  const link = await page.getByLabel("Link", { exact: true }).inputValue();
  const path = await saved(page, "Save as a scene");
  // No warning: all that was added one by one also starts apart when it starts at once.
  const { vertices, warnings } = JSON.parse(pleat(".", "run", path, "--set", "duration=0.1"));
  expect([vertices > 81 + 2 * 162, warnings]).toEqual([true, []]);

  const sceneShown = async (tab) => {
    await playsOn(tab, 1);
    await press(tab, "Pause");
    await press(tab, "Share");
    return JSON.parse(readFileSync(await saved(tab, "Save as a scene"), "utf8"));
  };
  await page.reload();
  expect(await sceneShown(page)).toEqual(scene);
  await page.getByRole("link", { name: "Lab", exact: true }).click();
  await page.locator(".lab [data-status]").waitFor();
  expect(await built(page)).toEqual(scene);
  await page.goBack();
  expect(await sceneShown(page)).toEqual(scene);
  expect(await sceneShown(await visit(browser, link))).toEqual(scene);
});

test("a link carries a dropped mesh, which the address leaves out", async () => {
  const page = await visit(browser, `${plain.url}#/scene/mat`);
  await playsOn(page, 1);
  await dropText(page, "tube.obj", tubeObj(1), "canvas");
  await expect.poll(async () => (await status(page)).view).toBe("tube.obj");
  await press(page, "Pause");
  await page.keyboard.press("b");
  await press(page, "Share");
  const link = await page.getByLabel("Link", { exact: true }).inputValue();
  const other = await visit(browser, link);
  await playsOn(other, 1);
  expect([(await status(other)).view, await kindsIn(other)]).toEqual(["tube.obj", ["tube.obj", "ball"]]);
  expect(page.url()).toMatch(/\?file=tube\.obj$/);
});

test("a link of release 0.2 opens, and one that is cut short says so over cloth", async () => {
  const hash = frozen("play-link.txt").trim();
  const page = await visit(browser, plain.url + hash);
  await playsOn(page, 1);
  expect([(await status(page)).view, await page.getByRole("alert").innerText()]).toEqual(["napkin", ""]);
  await page.goto(plain.url + hash.slice(0, -9));
  await expect.poll(() => page.getByRole("alert").innerText()).toMatch(/link is damaged/);
  await playsOn(page, 1);
});

test("the fabrics wear their names", async () => {
  const page = await visit(browser, `${plain.url}#/scene/fabrics`, { reducedMotion: "reduce" });
  await expect.poll(() => page.locator(".body-label").allInnerTexts()).toHaveLength(7);
  const [first, last] = await Promise.all(
    ["Silk", "Paper"].map((name) => centreOf(page.getByText(name, { exact: true }))),
  );
  expect([0 < first.x, first.x < last.x, last.x < 360]).toEqual([true, true, true]);
});
