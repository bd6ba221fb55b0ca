// A lecturer's own files, which open with no build.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { FrameLocator, Page } from "playwright-core";
import sirv from "sirv";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { launchChromium } from "../../tools/browser.ts";
import { frozen } from "../support/frozen.ts";
import { DIST, serve } from "../support/hosts.ts";
import { dropText } from "../support/typing.ts";
import { clothShare, picture, press, seriousFaults, status, visit } from "../support/visit.ts";

const LESSON = frozen("lesson.md");
const NET = { type: "cloth", mesh: "net.obj", pins: [{ vertices: [0, 1] }] };
const COURSE: Record<string, string | undefined> = {
  "/course/sag.md": LESSON.replace("scene: spring-grid", "scene: scenes/net.json"),
  "/course/scenes/net.json": JSON.stringify({ version: 1, solver: { response: "none" }, bodies: [NET] }),
  "/course/scenes/net.obj": "v 0 0 0\nv 1 0 0\nv 0 -1 0\nv 1 -1 0\nf 1 2 3\nf 2 4 3\n",
  "/course/drag.md": frozen("exercise.md"),
  "/course/typo.md": LESSON.replace("seconds", "<b>secs</b>"),
};
const site = sirv(DIST, { dev: true });
const [browser, host] = await Promise.all([
  launchChromium(),
  serve((request, response) => (COURSE[request.url] ? response.end(COURSE[request.url]) : site(request, response))),
]);
afterAll(() => Promise.all([browser.close(), host.close()]));

const STILL = { reducedMotion: "reduce" };
const words = (page: Page | FrameLocator): Promise<string> => page.locator(".words").innerText();

async function dropOf(page: Page | FrameLocator): Promise<number> {
  await page.locator('.words[aria-busy="false"] .result').waitFor();
  return Number(/dropped by ([\d.]+) cm/.exec(await words(page))?.[1]);
}

test("a lesson dropped on the front page shows its scene in 3D, turns it, and survives a reload and Back", async () => {
  const page = await visit(browser, `${host.url}#/scene/mat`, { ...STILL, drawn: true });
  await status(page);
  await dropText(page, "My lesson (2).md", `\uFEFF${LESSON.replaceAll("\n", "\r\n")}`);
  await press(page, "Run it");
  const stiff = await dropOf(page);
  await expect.poll(() => clothShare(page)).toBeGreaterThan(0.03);
  const before = await picture(page);
  await page.getByLabel("Springs, N/m").selectOption("15");
  await expect.poll(() => dropOf(page)).toBeGreaterThan(stiff);
  await expect.poll(async () => (await picture(page)).equals(before)).toBe(false);
  expect(await page.locator(".plot").textContent()).toContain("Drop, cm");
  expect(await seriousFaults(page)).toEqual([]);

  const soft = await dropOf(page);
  await expect.poll(() => page.url()).toContain("k=15");
  await page.reload();
  expect(await dropOf(page)).toBe(soft);
  expect(await dropOf(await visit(browser, host.url + frozen("lesson-link.txt").trim()))).toBe(soft);
  await page.goBack();
  await expect.poll(async () => (await status(page)).view).toBe("mat");
});

test("a lesson on the host runs the scene and mesh beside it, in Share's frame and in the lab too", async () => {
  const page = await visit(browser, `${host.url}#/lesson?src=course/sag.md&step=1`);
  const drop = await dropOf(page);
  expect(drop).toBeGreaterThan(0);
  await press(page, "Share");
  const html = await page.getByLabel("For slides and course pages").inputValue();
  await press(page, "Close");
  for (let steps = 0; steps < 3; steps++) await press(page, "Next");
  await page.getByRole("link", { name: "Open it in the lab" }).click();
  await expect.poll(async () => (await status(page)).view).toBe("scenes/net.json");

  const slides = await serve((_, response) => response.setHeader("Content-Type", "text/html").end(html));
  onTestFinished(() => slides.close());
  expect(await dropOf((await visit(browser, slides.url)).frameLocator("iframe"))).toBe(drop);
});

test("a file that is wrong, missing or elsewhere gets a message, and a lost connection a second try", async () => {
  const elsewhere = await serve(() => expect.unreachable());
  onTestFinished(() => elsewhere.close());
  const page = await visit(browser, `${host.url}#/lessons`);
  for (const [query, message] of [
    ["src=course/typo.md", "typo.md: line 4: <b>secs</b>: unknown key"],
    ["src=course/none.md", "course/none.md: not found on this host"],
    [`src=${elsewhere.url}a.md`, "it must be on the same host"],
    ["file=cut", "This link is damaged"],
  ]) {
    await page.goto(`${host.url}#/lesson?${query}`);
    await page.getByText(message).waitFor();
  }
  await page.context().route("**/drag.md", (route) => route.abort());
  await page.goto(`${host.url}#/lesson?src=course/drag.md`);
  await page.getByText("could not be downloaded").waitFor();
  await page.context().unroute("**/drag.md");
  await page.getByRole("link", { name: "Try again" }).click();
  await press(page, "Check");
  await page.getByText("The force is [0, 0, 0].").waitFor();
});

test("the 3D view comes at the next try, if its download has failed", async () => {
  const before = (tab: Page): Promise<unknown> => tab.context().route("**/films-*.js", (route) => route.abort());
  const page = await visit(browser, `${host.url}#/lesson/stiff`, { before });
  await page.getByText("The 3D view could not be downloaded").waitFor();
  await page.context().unroute("**/films-*.js");
  await press(page, "Try again");
  await expect.poll(() => page.locator("canvas").count()).toBe(2);
});

test("dropped on the one file with no network, a lesson runs, and all its text stays text", async () => {
  const tag = "<img src=x>";
  const text = [
    "How far",
    "Springs, N/m",
    "Drop, cm",
    "Stiff springs",
    "A net with",
    "What do",
    "It hangs",
    "After 2",
  ].reduce((lesson, words) => lesson.replace(words, `${tag}${words}`), LESSON);
  const url = pathToFileURL(join(DIST, "pleat-offline.html")).href;
  const page = await visit(browser, `${url}#/lessons`, { ...STILL, offline: true });
  const tags = async (): Promise<number> => ((await page.locator(".lesson").textContent()) ?? "").split(tag).length - 1;
  await dropText(page, "tags.md", text);
  await expect.poll(tags).toBeGreaterThanOrEqual(6);
  await press(page, "Run it");
  expect(await dropOf(page)).toBeGreaterThan(0);
  expect([(await tags()) >= 6, await page.locator('img[src="x"]').count()]).toEqual([true, 0]);
});
