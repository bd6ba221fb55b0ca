import { afterAll, expect, test } from "vitest";
import { isolatedHost, launchChromium } from "../../tools/browser.ts";
import { KINDS, PIERCED_OBJ } from "../support/scenes.ts";
import { clothShare, frameNumber, picture, playsOn, press, rewind, status, visit } from "../support/visit.ts";

const [browser, host] = await Promise.all([launchChromium(), isolatedHost()]);
afterAll(() => Promise.all([browser.close(), host.close()]));

function openScene(json) {
  const before = (page) =>
    page.route("**/scenes/own.json", (route) => route.fulfill({ json: { version: 1, ...json } }));
  return visit(browser, `${host.url}#/scene/own`, { before });
}

test.each(Object.keys(KINDS))("a %s is drawn, and can be lifted", async (kind) => {
  const page = await openScene({
    solver: { response: "bridson" },
    bodies: [KINDS[kind]],
    obstacles: [{ type: "plane" }],
  });
  await playsOn(page);
  // Zooming stops the camera from following the body.
  for (let times = 0; times < 3; times++) await page.locator("canvas").press("-");
  expect(await clothShare(page)).toBeGreaterThan(0.002);
  const box = await page.locator(".picture").boundingBox();
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  const held = page.locator(".tether .vertex");
  await page.mouse.move(x, y);
  await page.mouse.down();
  const start = await held.boundingBox();
  await page.mouse.move(x, y - 100, { steps: 3 });
  await expect.poll(async () => start.y - (await held.boundingBox()).y).toBeGreaterThan(70);
  expect((await status(page)).crossings).toBe("0");
});

test("the controls list the core's methods, explain a refusal, and show why a run diverged", async () => {
  const page = await visit(browser, `${host.url}#/scene/mat`);
  await playsOn(page, 1);
  await press(page, "Methods");
  const running = () => page.locator("[data-running]").getAttribute("data-running");
  const integrator = page.getByRole("combobox", { name: "Integrator" });
  await integrator.selectOption("explicit-euler");
  expect(await page.locator(".refused").innerText()).toMatch(/"realtime" brings its own.*"bridson"/);
  expect(await running()).toBe("realtime");

  await page.getByRole("combobox", { name: "Response" }).selectOption("bridson");
  await expect.poll(running).toMatch(/explicit-euler.*bridson/);
  await page.getByText("Parameters of bridson").click();
  expect(await page.getByLabel("Max rounds").inputValue()).toBe("200");

  await page.getByLabel("Substeps").fill("1");
  await page.getByLabel("Substeps").press("Enter");
  await expect.poll(() => page.locator(".alerts").innerText()).toMatch(/has stopped: body-0.*raise solver\.substeps/);
  await press(page, "Use the scene's own");
  await expect.poll(running).toBe("realtime");
  await playsOn(page);
});

test("each overlay draws on a scene with every kind of body", async () => {
  const page = await visit(browser, `${host.url}#/scene/kinds`);
  await playsOn(page, 20);
  await press(page, "Pause");
  await press(page, "Methods");
  const seen = new Set();
  for (const name of ["Cells", "Boxes", "Contacts"]) {
    await page.getByRole("checkbox", { name }).check();
    await expect.poll(() => page.locator(".legend").innerText()).toMatch(new RegExp(`^${name}: [1-9]`));
    seen.add((await picture(page)).toString("base64"));
    await page.getByRole("checkbox", { name }).uncheck();
  }
  expect(seen.size).toBe(3);
});

test("a tangled mesh shows its candidate pair and its contour", async () => {
  const page = await visit(browser, `${host.url}#/scene/mat`);
  await playsOn(page, 1);
  const buffer = Buffer.from(PIERCED_OBJ);
  await page.getByLabel("Open an OBJ").setInputFiles({ name: "pierced.obj", mimeType: "text/plain", buffer });
  await expect.poll(async () => (await status(page)).view).toBe("pierced.obj");
  await rewind(page);
  await press(page, "Methods");
  await page.getByLabel("Candidate pairs").check();
  await page.getByLabel("Intersection contours").check();
  await expect.poll(() => page.locator(".legend").innerText()).toBe("Candidate pairs: 1\nIntersection contours: 1");
  expect(await frameNumber(page)).toBe(0);
});
