// Each part of the site fails to download, and then the network comes back.
import { afterAll, expect, test } from "vitest";
import { launchChromium } from "../../tools/browser.ts";
import { dracoSheet, glb } from "../support/compressed.ts";
import { plainHost } from "../support/hosts.ts";
import { labHash } from "../support/links.ts";
import { frameNumber, press, status, visit } from "../support/visit.ts";

const [browser, host] = await Promise.all([launchChromium(), plainHost()]);
afterAll(() => Promise.all([browser.close(), host.close()]));

const FAILURES = {
  "a lost connection": (route) => route.abort(),
  "a busy server": (route) => route.fulfill({ status: 503, body: "Busy" }),
  "a sign-in page": (route) => route.fulfill({ contentType: "text/html", body: "<!doctype html><p>Sign in" }),
};

/** Opens the page, does `act`, and waits for the message. The network is back when it returns. */
async function failing(hash, pattern, failure, act) {
  // Emscripten's loader throws its failure as well as returning it.
  const before = (tab) => tab.removeAllListeners("pageerror").context().route(pattern, FAILURES[failure]);
  const page = await visit(browser, host.url + hash, { before, reducedMotion: "reduce" });
  await act?.(page);
  const message = page.getByRole("alert").filter({ hasText: /download.*Check the connection, and try again/s });
  expect(await message.innerText()).not.toMatch(/Error|WebAssembly|import|fetch/);
  await page.context().unroute(pattern);
  return page;
}

test.each([
  ["**/*.wasm", "a sign-in page"],
  ["**/worker-*.js", "a busy server"],
  ["**/experiments-*.js", "a lost connection"],
])("a lesson runs at the next try after %s met %s", async (pattern, failure) => {
  const page = await failing("#/lesson/cable?step=1", pattern, failure);
  await press(page, "Try again");
  await expect.poll(() => page.locator(".words").innerText()).toContain("30 particles");
});

test.each([
  ["**/*.wasm", "a lost connection"],
  ["**/scenes/spring.json", "a sign-in page"],
])("a link to the lab opens whole at the next try after %s met %s", async (pattern, failure) => {
  const page = await failing(await labHash({ scene: "spring", frame: 3 }), pattern, failure);
  await press(page, "Try again");
  await expect.poll(() => frameNumber(page)).toBe(3);
});

test("the lab's own code, and then its editor, come at the next try", async () => {
  const page = await failing("#/lab?scene=mat", "**/lab-*.{js,css}", "a lost connection");
  await page.context().route("**/texts-*.js", FAILURES["a busy server"]);
  await page.getByRole("link", { name: "try again" }).click();
  await press(page, "Edit");
  await page.getByText("The editor could not be downloaded").waitFor();
  await page.context().unroute("**/texts-*.js");
  await press(page, "Try again");
  await page.getByLabel("Scene file").waitFor();
  expect(await page.locator(".lab").evaluate((lab) => getComputedStyle(lab).position)).toBe("fixed");
});

test("a scene of the gallery opens at the second click", async () => {
  const choose = (page) => page.getByRole("link", { name: "Twist" }).click();
  const page = await failing("#/scene/mat", "**/scenes/twist.json", "a busy server", choose);
  await choose(page);
  await expect.poll(async () => (await status(page)).view).toBe("twist");
});

test("Export opens at the second press", async () => {
  const pressExport = (page) => press(page, "More").then(() => press(page, "Export"));
  const page = await failing("#/scene/mat", "**/exports-*.js", "a lost connection", pressExport);
  await pressExport(page);
  await page.getByRole("dialog").waitFor();
});

test.each([
  ["**/files-*.js", "a lost connection"],
  ["**/decoder-worker-*.js", "a busy server"],
  ["**/draco*.wasm", "a lost connection"],
  ["**/draco*.wasm", "a sign-in page"],
])("a compressed glTF file opens at the next try after %s met %s", async (pattern, failure) => {
  const file = { name: "draco.glb", mimeType: "model/gltf-binary", buffer: glb(await dracoSheet()) };
  const choose = (page) => page.getByLabel("Open a mesh").setInputFiles(file);
  const page = await failing("#/scene/mat", pattern, failure, choose);
  await choose(page);
  await expect.poll(async () => (await status(page)).view).toBe("draco.glb");
});
