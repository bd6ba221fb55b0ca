import { afterAll, expect, test } from "vitest";
import { isolatedHost, launchChromium } from "../../tools/browser.ts";
import { KINDS } from "../support/scenes.ts";
import { clothShare, ownScene, playsOn, status, visit } from "../support/visit.ts";

const [browser, host] = await Promise.all([launchChromium(), isolatedHost()]);
afterAll(() => Promise.all([browser.close(), host.close()]));

function openScene(json) {
  return visit(browser, `${host.url}#/scene/own`, { before: ownScene(json), drawn: true });
}

test.each(Object.keys(KINDS))("a %s is drawn, and can be lifted", async (kind) => {
  const page = await openScene({
    solver: { response: "bridson" },
    bodies: [KINDS[kind]],
    obstacles: [{ type: "plane" }],
  });
  // Zooming stops the camera from following the body, so it is given time to arrive.
  await playsOn(page, 60);
  // Under this response a box creeps, and on a slow machine would be gone before it is pressed.
  await page.locator("canvas").press("Space");
  for (let times = 0; times < 3; times++) await page.locator("canvas").press("-");
  expect(await clothShare(page)).toBeGreaterThan(0.002);
  const box = await page.locator(".picture").boundingBox();
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  const held = page.locator(".tether .vertex");
  await page.mouse.move(x, y);
  await page.mouse.down();
  const start = await held.boundingBox();
  await page.keyboard.press("Space");
  await page.mouse.move(x, y - 100, { steps: 3 });
  await expect.poll(async () => start.y - (await held.boundingBox()).y).toBeGreaterThan(70);
  expect((await status(page)).crossings).toBe("0");
});
