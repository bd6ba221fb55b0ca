import { afterAll, expect, test } from "vitest";
import { isolatedHost, launchChromium } from "../../tools/browser.ts";
import { centreOf, finger, mouse, TOUCH } from "../support/pointers.ts";
import { colourShare, frameNumber, playsOn, press, seriousFaults, status, visit } from "../support/visit.ts";

const [browser, host] = await Promise.all([launchChromium(), isolatedHost()]);
afterAll(() => Promise.all([browser.close(), host.close()]));

/** Once the intestine has settled. */
async function open(options) {
  const page = await visit(browser, `${host.url}#/scene/trainer`, options);
  await expect.poll(() => frameNumber(page)).toBeGreaterThan(90);
  const report = () => page.locator(".instruments p").innerText();
  const figure = (pattern) => async () => Number(pattern.exec(await report())?.[1]);
  return {
    page,
    report,
    moved: figure(/(\d+) cm from where/),
    turned: figure(/turned (\d+)°/),
    depth: figure(/(\d+) cm in/),
  };
}

test.each([
  ["a mouse", mouse, {}],
  ["a finger", finger, TOUCH],
])("%s sends the probe to the intestine, lifts it, and pivots the laparoscope", async (_, makePointer, options) => {
  const { page, report, moved, turned } = await open(options);
  const pointer = await makePointer(page);
  const button = (name) => page.getByRole("button", { name, exact: true });
  const { x, y } = await centreOf(page.locator(".picture"));
  await pointer.tap(x + 20, y + 30);
  await expect.poll(report).toMatch(/within reach\. Grasp/);
  await pointer.press(button("Grasp"));
  await pointer.down(x, y + 30);
  await pointer.move(x + 10, y - 40);
  await pointer.up();
  await expect.poll(moved).toBeGreaterThan(5);

  await pointer.press(button("Camera"));
  await pointer.down(x, y);
  await pointer.move(x + 60, y);
  await pointer.up();
  await expect.poll(turned).toBeGreaterThan(10);
  expect((await status(page)).crossings).toBe("0");
});

test("the keys steer both instruments and grasp; Reset puts all back", async () => {
  const { page, report, moved, turned, depth } = await open();
  const type = async (key, times) => {
    for (let k = 0; k < times; k++) await page.keyboard.press(key);
  };
  await type("g", 1);
  await expect.poll(report).toMatch(/Nothing is within reach/);
  await type("+", 8);
  // It feels its way left, towards the middle of the picture.
  const feel = async () => {
    await type("ArrowLeft", 1);
    await type("+", 1);
    await playsOn(page, 12);
    return report();
  };
  await expect.poll(feel).toMatch(/within reach\. Grasp/);
  await type("g", 1);
  await type("-", 6);
  await expect.poll(moved).toBeGreaterThan(5);

  await type("2", 1);
  await type("ArrowRight", 4);
  await type("+", 3);
  await expect.poll(turned).toBeGreaterThan(10);
  await expect.poll(depth).toBe(11);
  await press(page, "Pause");
  expect(await seriousFaults(page)).toEqual([]);
  await press(page, "Reset");
  await press(page, "Play");
  await playsOn(page, 10);
  expect([await turned(), await depth()]).toEqual([0, 5]);
});

test("the inset swaps the laparoscope's picture for the one from outside", async () => {
  const page = await visit(browser, `${host.url}#/scene/trainer`, { reducedMotion: "reduce", drawn: true });
  const flesh = () => colourShare(page, (r, g, b) => r > 1.4 * g && r > 1.4 * b);
  await expect.poll(flesh).toBeGreaterThan(0.6);
  await press(page, "Look from outside");
  await expect.poll(flesh).toBeLessThan(0.15);
  await page.keyboard.press("v");
  await expect.poll(flesh).toBeGreaterThan(0.6);
});
