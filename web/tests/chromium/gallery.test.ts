import { unzipSync } from "fflate";
import { afterAll, expect, test } from "vitest";
import { launchChromium } from "../../tools/browser.ts";
import { plainHost } from "../support/hosts.ts";
import { PIERCED_OBJ } from "../support/scenes.ts";
import { playsOn, press, seriousFaults, visit } from "../support/visit.ts";

const [browser, host] = await Promise.all([launchChromium(), plainHost()]);
afterAll(() => Promise.all([browser.close(), host.close()]));

test("the showcase comes first by what is seen, then the experiments, each with a line on what to watch for", async () => {
  const page = await visit(browser, `${host.url}#/scene/mat`);
  await page.locator(".gallery h2").first().waitFor({ state: "attached" });
  const headings = await page.locator(".gallery h2").allTextContents();
  expect([headings[0], headings.at(-1)]).toEqual(["Worn and hung", "The papers' experiments"]);
  expect(await page.locator(".gallery .experiment ~ a:not(.experiment)").count()).toBe(0);
  const lines = await page.locator(".gallery .experiment small").allTextContents();
  expect(lines.length).toBeGreaterThan(36);
  expect(lines.filter((line) => line.length < 15)).toEqual([]);
});

test("a link to the site has a title and a description, without running its scripts", async () => {
  const html = await (await fetch(host.url)).text();
  expect(html).toMatch(/<title>Pleat: cloth/);
  for (const key of ["og:title", "og:description", "description"]) {
    expect(html).toMatch(new RegExp(`<meta \\w+="${key}" content="[^"]{30,}"`));
  }
});

test("on a phone, the names of the experiments are shown whole", async () => {
  const page = await visit(browser, `${host.url}#/scene/mat`);
  await playsOn(page, 1);
  await press(page, "Pause");
  await page.getByRole("button", { name: /^Huh/ }).click();
  const names = page.locator(".gallery .experiment:visible span");
  expect(await names.count()).toBeGreaterThan(3);
  const cut = (spans) => spans.filter((span) => span.scrollWidth > span.clientWidth).map((span) => span.textContent);
  expect(await names.evaluateAll(cut)).toEqual([]);
});

test("a scene that crosses on purpose says why beside its count, and what to watch for", async () => {
  const page = await visit(browser, `${host.url}#/scene/thin-slab`, { viewport: { width: 800, height: 480 } });
  await expect.poll(() => page.locator(".crossed").innerText()).toMatch(/crossings \(meant to fail\)/);
  await press(page, "Pause");
  expect(await page.locator(".gallery [aria-current] small").innerText()).toMatch(/stuck/);
  expect(await seriousFaults(page)).toEqual([]);

  const scene = { version: 1, solver: { response: "none" }, bodies: [{ type: "cloth", mesh: "a.obj" }] };
  const files = Object.entries({ "a.json": JSON.stringify(scene), "a.obj": PIERCED_OBJ });
  await page
    .getByLabel("Open a mesh")
    .setInputFiles(files.map(([name, text]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) })));
  await expect.poll(() => page.locator(".crossed").innerText()).toBe("2 crossings (collisions are off)");
});

test("a slow experiment opens reduced, and its full size is a link away and says how slowly it runs", async () => {
  const page = await visit(browser, `${host.url}#/scene/mat`);
  await page.getByRole("button", { name: /^Huh/ }).click();
  expect(await page.locator('.gallery a[href$="/huh-balls-stiff"]').count()).toBe(0);
  await page.locator('.gallery a[href$="/huh-balls-stiff-reduced"]').click();
  await page.getByRole("link", { name: /^Full size/ }).click();
  await page.getByRole("link", { name: /^A smaller one/ }).waitFor();
  expect(await page.locator(".gallery [aria-current]").getAttribute("href")).toMatch(/stiff-reduced$/);

  // Whatever this machine takes over a frame, the line must say what that is in frames of 20 ms.
  await playsOn(page, 2);
  const [ms, line] = await page.locator("[data-status]").evaluate((p) => [Number(p.dataset.ms), p.textContent]);
  const said = Number(/ms\/frame([\d.]+)× slower than real time/.exec(line)?.[1] ?? 1);
  expect(Math.abs(said - Math.max(ms / 20, 1))).toBeLessThan(0.51);
});

test("the links to the docs, the source and the package work from a sub-folder, as does the preview", async () => {
  const page = await visit(browser, `${host.url}#/scene/mat`);
  const linked = (name) => page.getByRole("link", { name, exact: true }).evaluate(({ href }) => href);
  const [docs, source, packages] = await Promise.all(["Docs", "Source", "Package"].map(linked));
  expect(await (await fetch(packages)).text()).toContain("npm pack");
  if (!process.env.PLEAT_SOURCE_URL) {
    const paths = Object.keys(unzipSync(await (await fetch(source)).bytes()));
    expect(paths).toContain("pleat/core/CMakeLists.txt");
    expect(paths.filter((path) => path.includes("/solutions/"))).toEqual([]);
  }
  const preview = await page.locator('meta[property="og:image"]').getAttribute("content");
  expect((await fetch(new URL(preview, host.url))).headers.get("Content-Type")).toBe("image/jpeg");

  await page.goto(docs);
  await page.getByRole("link", { name: "Meshes and results" }).click();
  await page.getByRole("heading", { name: "Repairs" }).waitFor();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});
