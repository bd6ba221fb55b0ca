import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { launchChromium } from "../../tools/browser.ts";
import { readLessons } from "../../tools/lessons.ts";
import { DIST, plainHost, serve } from "../support/hosts.ts";
import { tourLessons } from "../support/tour.ts";
import { compressedBytes, countDownloads, playsOn, press, seriousFaults, status, visit } from "../support/visit.ts";

const [browser, host] = await Promise.all([launchChromium(), plainHost()]);
afterAll(() => Promise.all([browser.close(), host.close()]));

const ids = readLessons().map(({ id }) => id);
const PROJECTOR = { viewport: { width: 1024, height: 768 } };
const ready = (page) => page.locator('.figures[aria-busy="false"]').waitFor();
const words = (page) => page.locator(".words").innerText();

async function open(route, options) {
  const page = await visit(browser, `${host.url}#/lesson/${route}`, options);
  await ready(page);
  return page;
}

test.each([
  ["at 360 px", "", {}],
  ["on a projector", "?projector", PROJECTOR],
])("every step of every lesson runs and fits %s", { tags: "slow" }, async (_, query, options) => {
  const page = await open(ids[0] + query, { ...options, reducedMotion: "reduce" });
  expect(await page.evaluate(tourLessons, query !== "")).toEqual({ ids, faults: [] });
  expect(await page.locator('a[href^="#/lesson/"]').count()).toBe(ids.length);
});

test("a lesson with no 3D view downloads under 1 MB compressed", async () => {
  const page = await open("energy", { before: countDownloads });
  expect(await compressedBytes(page)).toBeLessThan(1e6);
});

test("a lesson hides its result until the prediction is made, and a clicker leads through it", async () => {
  const page = await open("energy?projector", PROJECTOR);
  expect([(await status(page)).frame, await page.locator(".plot polyline").count()]).toEqual(["0", 0]);
  expect(await page.locator("main").innerText()).not.toContain("2.7048");
  await page.getByLabel("It drains away").check();
  await page.keyboard.press("PageDown");
  await expect.poll(() => words(page)).toMatch(/Not what you predicted.*2\.7048/s);
  await playsOn(page);
  await page.keyboard.press("PageDown");
  await expect.poll(() => words(page)).toContain("0.3697");

  const sizes = await page.evaluate(() =>
    [...document.querySelectorAll(".lesson :not(math *)")]
      .filter((element) => element.checkVisibility() && [...element.childNodes].some((node) => node.data?.trim()))
      .map((element) => Number.parseFloat(getComputedStyle(element).fontSize)),
  );
  const widths = await page.evaluate(() =>
    [...document.querySelectorAll(".drawn [stroke]")].map((line) => Number(line.getAttribute("stroke-width"))),
  );
  expect([Math.min(...sizes), Math.min(...widths)]).toEqual([24, 3]);
  await page.keyboard.press("r");
  await expect.poll(() => words(page)).toContain("Predict.");
});

test("a knob runs the core again, its link repeats that, and the plot can be taken away", async () => {
  const page = await open("energy?step=1");
  await page.getByLabel("Step, s").fill("0.02");
  const grown = (1.04 ** 100).toFixed(4);
  await expect.poll(() => words(page)).toContain(grown);
  const [csv] = await Promise.all([page.waitForEvent("download"), press(page, "CSV")]);
  const row = readFileSync(await csv.path(), "utf8").split("\n")[101];
  expect(Number(row.split(",")[2]).toFixed(4)).toBe(grown);
  const [image] = await Promise.all([page.waitForEvent("download"), press(page, "Image")]);
  expect(readFileSync(await image.path(), "utf8")).toMatch(/^<svg.*xmlns.*polyline/s);

  await press(page, "Share");
  const other = await visit(browser, await page.getByLabel("Link", { exact: true }).inputValue());
  await expect.poll(() => words(other)).toContain(grown);
});

test("a setting made before the reveal is described and run, and the verdict is only for the lesson's own", async () => {
  const page = await open("friction?step=0&angle=35");
  expect(await words(page)).toMatch(/slopes of 35°.*your own settings/s);
  await press(page, "Run it");
  await expect.poll(() => words(page)).toMatch(/^Volino's accelerates at 1\.640/);
  await press(page, "Use the lesson's");
  await expect.poll(() => words(page)).toMatch(/The answer: Only Volino's.*stays/s);
  await page.getByLabel("Slope").fill("40");
  await expect.poll(() => words(page)).toMatch(/^Volino's accelerates at 2\.598/);
});

test("a new step shows no sentence until its numbers have come, and a knob without effect is disabled", async () => {
  const page = await open("cable?step=3");
  expect(await page.getByLabel("Iterations").isDisabled()).toBe(false);
  const meanwhile = await page.evaluate(async () => {
    document.querySelector(".onwards").click();
    for (let turn = 0; turn < 20; turn++) await null; // The page is drawn again before any worker can answer.
    return document.querySelector(".words").textContent;
  });
  expect(meanwhile).toBe("Running…");
  await expect.poll(() => words(page)).toContain("Elimination gets");
  expect(await page.getByLabel("Iterations").isDisabled()).toBe(true);
});

test("on a phone each step starts at its words", async () => {
  const page = await open("energy?step=1");
  await page.evaluate("scrollTo(0, 1000)");
  expect(await page.evaluate("scrollY")).toBeGreaterThan(100);
  await press(page, "Next");
  await expect.poll(() => page.evaluate("scrollY")).toBe(0);
});

test("a reload keeps the step, the knobs and the projector, and a clicker turns no knob and goes back a lesson", async () => {
  const page = await open("order", { ...PROJECTOR, reducedMotion: "reduce" });
  const step = () => page.locator(".story nav span").innerText();
  await page.keyboard.press("p");
  await page.keyboard.press("PageDown");
  await page.getByLabel("Integrator").selectOption("rk4");
  await expect.poll(() => page.url()).toContain("rk4");
  await page.reload();
  await expect.poll(() => words(page)).toContain("16.0");
  expect([await step(), await page.locator("html").getAttribute("class")]).toEqual(["2 of 10", "projector"]);

  for (const [key, wanted] of [
    ["ArrowRight", "symplectic-euler"],
    ["PageDown", "implicit-euler"],
    ["ArrowLeft", "symplectic-euler"],
  ]) {
    await page.getByLabel("Integrator").press(key);
    await expect.poll(() => page.getByLabel("Integrator").inputValue()).toBe(wanted);
  }
  expect(await step()).toBe("3 of 10");
  for (let times = 0; times < 3; times++) await page.keyboard.press("PageUp");
  await expect.poll(step).toBe("6 of 6");
  await expect.poll(() => page.url()).toMatch(/lesson\/energy\?.*projector/);
});

test("in the frame that Share gives, a plot can be saved", async () => {
  const own = await open("energy?step=1");
  await press(own, "Share");
  const html = await own.getByLabel("For slides and course pages").inputValue();
  const slides = await serve((_, response) => response.setHeader("Content-Type", "text/html").end(html));
  onTestFinished(() => slides.close());
  const page = await visit(browser, slides.url, PROJECTOR);
  const [csv] = await Promise.all([page.waitForEvent("download"), press(page.frameLocator("iframe"), "CSV")]);
  expect(readFileSync(await csv.path(), "utf8")).toContain("explicit-euler");
});

test("a handle moves by the keyboard", async () => {
  const page = await open("coplanar?step=1");
  expect(await words(page)).toContain("0.788675");
  for (let times = 0; times < 12; times++) await page.getByRole("button", { name: /Drag it/ }).press("ArrowRight");
  await expect.poll(() => words(page)).not.toContain("0.788675");
});

test("a wrong link gets a message, in which its text stays text", async () => {
  const page = await open("energy?integrator=<img src=x>");
  expect(await page.getByRole("alert").innerText()).toMatch(/damaged: integrator cannot be <img src=x>/);
  await page.goto(`${host.url}#/lesson/nothing`);
  await expect.poll(() => page.getByRole("alert").innerText()).toContain("no lesson called nothing");
});

test("with reduced motion nothing plays unasked", async () => {
  const page = await open("energy", { reducedMotion: "reduce" });
  await press(page, "Run it");
  await expect.poll(async () => (await status(page)).frame).toBe("200");
  expect(await page.getByRole("button", { name: "Play" }).count()).toBe(1);
});

test("axe-core finds no serious fault in the lessons", async () => {
  const page = await open("coplanar");
  const routes = process.env.PLEAT_FULL ? ids : ["coplanar", "stability"];
  for (const route of routes.flatMap((id) => [id, `${id}?step=1`, `${id}?step=99`])) {
    await page.goto(`${host.url}#/lessons`);
    await page.locator(".syllabus").waitFor();
    await page.goto(`${host.url}#/lesson/${route}`);
    await ready(page);
    expect(await seriousFaults(page), route).toEqual([]);
  }
  await page.goto(`${host.url}#/lesson/stability?step=5&projector`);
  await press(page, "Share");
  expect(await seriousFaults(page)).toEqual([]);
  await page.goto(`${host.url}#/lessons`);
  await page.locator(".syllabus").waitFor();
  expect(await seriousFaults(page)).toEqual([]);
});

test("the one file runs a lesson, the lab and a scene with meshes from disk, with no request", async () => {
  const url = pathToFileURL(join(DIST, "pleat-offline.html")).href;
  const requests = [];
  const before = (page) => page.context().on("request", (request) => requests.push(request.url()));
  const page = await visit(browser, `${url}#/lesson/energy?step=1`, { before, offline: true });
  await expect.poll(() => words(page)).toContain("2.7048");
  await press(page, "Share");
  expect(await page.locator(".share input").evaluateAll((all) => all.map(({ value }) => value))).toEqual([
    expect.stringMatching(/^#\/lesson\/energy\?/),
  ]);
  await press(page, "Close");
  await page.getByRole("link", { name: "Lab" }).click();
  await press(page, "Source");
  await expect.poll(() => page.locator(".cm-content").innerText()).toContain("#include");
  await page.getByRole("link", { name: "Pleat" }).click();
  await expect.poll(async () => (await status(page)).view).toBe("dancer");
  await playsOn(page, 2);
  expect(requests.filter((own) => !/^(blob|data):/.test(own) && !own.startsWith(url))).toEqual([]);
});

test("embedded on another origin with only scripts allowed, it runs and leaves the slides their keys and wheel", async () => {
  const slides = await serve((_, response) => {
    response.setHeader("Content-Type", "text/html");
    response.end(`<body style="height: 3000px" onkeydown="document.title = event.key">
      <iframe src="${host.url}#/lesson/energy?embed" sandbox="allow-scripts" width="960" height="600"></iframe>`);
  });
  onTestFinished(() => slides.close());
  const page = await visit(browser, slides.url, PROJECTOR);
  const frame = page.frameLocator("iframe");
  await ready(frame);
  await press(frame, "Run it");
  await expect.poll(() => words(frame)).toContain("2.7048");
  await expect.poll(() => page.keyboard.press("ArrowRight").then(() => page.title())).toBe("ArrowRight");
  expect(await words(frame)).toContain("2.7048");

  await frame.locator("body").evaluate(() => location.assign("#/lab"));
  await expect.poll(async () => (await status(frame)).view).toBe("napkin");
  await press(frame, "Frame");
  await expect.poll(async () => (await status(frame)).frame).toBe("1");
  await frame.locator("canvas").hover();
  await page.mouse.wheel(0, 200);
  await expect.poll(() => page.evaluate("scrollY")).toBeGreaterThan(0);
});
