import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { afterAll, expect, test } from "vitest";
import { decodeState } from "../../src/pages/lab/link.ts";
import { launchChromium } from "../../tools/browser.ts";
import { readExercises } from "../../tools/exercises.ts";
import { frozen } from "../support/frozen.ts";
import { DIST, plainHost } from "../support/hosts.ts";
import { HASHES, labHash } from "../support/links.ts";
import { solutionOf } from "../support/solutions.ts";
import { dropText, writeCode } from "../support/typing.ts";
import { press, seriousFaults, visit } from "../support/visit.ts";

const [browser, host] = await Promise.all([launchChromium(), plainHost()]);
afterAll(() => Promise.all([browser.close(), host.close()]));

const LAPTOP = { viewport: { width: 1024, height: 700 } };
const open = (hash: string, options?: object): Promise<Page> => visit(browser, host.url + hash, options);
const codeOf = (page: Page): Promise<string> => page.getByLabel("Your code").innerText();
const markedLine = (page: Page): Promise<string> => page.locator(".cm-line:has(.cm-lintRange-error)").innerText();
const namesOf = (page: Page): Promise<string[]> => page.locator(".pane h2").allInnerTexts();
/** The count of operations would allow this for days. */
const SLOW_LOOP = "for (const long = new Array(1e6).fill(0); ; ) long.indexOf(1);";

async function check(page: Page): Promise<string> {
  await press(page, "Check");
  await page.locator('.outcome[aria-busy="false"] h2:not(:has(small))').waitFor();
  return page.locator(".outcome").innerText();
}

test("on a phone every starter fails with a picture, and every page fits", async () => {
  const page = await open("#/exercises");
  await page.getByRole("link", { name: "Spring forces" }).click();
  for (const [index, { title }] of readExercises().entries()) {
    if (index > 0) await page.getByRole("link", { name: title }).click();
    await page.getByRole("heading", { name: title }).waitFor();
    expect(await check(page)).toMatch(/^\d of \d checks pass/);
    await expect.poll(() => page.locator('.case svg[role="img"] path').count()).toBeGreaterThan(0);
    expect(await page.evaluate("document.documentElement.scrollWidth"), title).toBe(360);
  }
  expect(await seriousFaults(page)).toEqual([]);
});

test("work survives a reload and Back, is saved as a file, and is not lost to the starter", async () => {
  const page = await open("#/exercise/spring-force", LAPTOP);
  await writeCode(page, solutionOf("spring-force"));
  await page.getByPlaceholder("Your name").fill("Zoë");
  await page.reload();
  expect(await check(page)).toContain("All 5 checks pass");
  await page.getByRole("link", { name: "Exercises" }).click();
  expect(await page.locator(".exercise-list li").first().innerText()).toContain("Passed");
  expect(await seriousFaults(page)).toEqual([]);
  await page.goBack();

  const [file] = await Promise.all([page.waitForEvent("download"), press(page, "Save")]);
  const saved = readFileSync(await file.path(), "utf8");
  expect(saved).toBe(`${solutionOf("spring-force")}\n// Pleat exercise: spring-force\n// Pleat student: Zoë\n`);
  await press(page, "Start again");
  await expect.poll(() => codeOf(page)).not.toContain("damper");
  await press(page, "Undo");
  await expect.poll(() => codeOf(page)).toContain("damper");

  const other = await open("#/exercise/friction");
  await dropText(other, "a.js", saved);
  await other.getByText('a.js: it is work on the exercise "spring-force"').waitFor();
  await other.goto(`${host.url}#/exercise/spring-force`);
  await other.getByRole("heading", { name: "Spring forces" }).waitFor();
  await dropText(other, "a.js", saved);
  await expect.poll(() => codeOf(other)).toContain("damper");
  expect(other.workers()).toEqual([]);
});

test("work that 0.2 has stored is found", async () => {
  const before = (tab: Page): Promise<unknown> =>
    tab.addInitScript(`Object.assign(localStorage, ${frozen("storage.json")})`);
  const page = await open("#/exercises", { before });
  await expect
    .poll(() => page.locator(".exercise-list").innerText())
    .toMatch(/Spring forces\s*✓ Passed.*friction\s*Started/s);
  await dropText(page, "exercise.md", frozen("exercise.md"));
  expect(await check(page)).toContain("The check passed");
  expect(await page.getByPlaceholder("Your name").inputValue()).toBe("Zoë Müller");
});

test("a fault is marked at its line, and an endless loop is stopped with the work kept", async () => {
  const page = await open("#/exercise/spring-force", LAPTOP);
  for (const [line, message] of [
    ["return 1 +* 2;", "line 2: SyntaxError"],
    ['throw "<img src=x>";', "line 2: Error: <img src=x>"],
    ["for (let i = 0; i < 3; ) {}", "loop that never ends"],
  ]) {
    await writeCode(page, `function springForce() {\n${line}\n}`);
    expect(await check(page)).toContain(message);
    expect(await markedLine(page)).toBe(line);
  }
  await writeCode(page, SLOW_LOOP);
  await press(page, "Check");
  await press(page, "Stop");
  await expect.poll(() => page.workers()).toEqual([]);
  await page.reload();
  expect(await codeOf(page)).toBe(SLOW_LOOP);
});

test.each(["**/emscripten-module*.wasm", "**/marking-*.js"])("Check works again after %s was lost", async (pattern) => {
  const page = await open("#/exercise/spring-force");
  // Emscripten's loader throws its failure as well as returning it.
  page.removeAllListeners("pageerror");
  await page.context().route(pattern, (route) => route.abort());
  await press(page, "Check");
  await page.getByText("could not be downloaded. Check the connection").waitFor();
  await page.context().unroute(pattern);
  expect(await check(page)).toContain("of 5 checks pass");
});

test("from the one file with no network, an exercise is checked and runs in the lab beside the built-in method", async () => {
  const url = pathToFileURL(join(DIST, "pleat-offline.html")).href;
  const page = await visit(browser, `${url}#/exercise/symplectic-euler`, { ...LAPTOP, offline: true });
  await writeCode(page, solutionOf("symplectic-euler"));
  expect(await check(page)).toContain("All 4 checks pass");
  await press(page, "Run in the lab");
  await expect.poll(() => namesOf(page)).toEqual(["A none, symplectic-euler", "B your advance(), none"]);
  await press(page, "Frame");
  await page.locator('[data-frame="1"][data-crossings="0"]').nth(1).waitFor();
  await press(page, "Plots");
  await expect.poll(() => page.locator(".plot").first().textContent()).toContain("your advance");
  await page.goBack();
  await page.getByRole("heading", { name: "Symplectic Euler" }).waitFor();
  expect(await codeOf(page)).toContain("newV");
});

test("code in a link of 0.2 is shown, and runs only after a click, after each reload too", async () => {
  const page = await open(frozen("code-link.txt").trim(), LAPTOP);
  const outcomes = async (): Promise<number> => {
    await page.locator('[data-frame="3"]').nth(1).waitFor();
    return new Set(await page.evaluate<string[]>(HASHES)).size;
  };
  for (let visits = 0; visits < 2; visits++) {
    const address = page.url();
    expect([await outcomes(), await namesOf(page)]).toEqual([1, ["A none", "B without its code, none"]]);
    expect(await codeOf(page)).toContain("9.81 * mass");
    await press(page, "Run the code");
    await expect.poll(() => namesOf(page)).toEqual(["A none", "B your force(), none"]);
    expect(await outcomes()).toBe(2);
    expect(await page.locator(".fault").count()).toBe(0);
    if (visits > 0) continue;
    await expect.poll(() => page.url()).not.toBe(address);
    await page.reload();
  }
  await press(page, "Methods");
  await press(page, "B");
  await page.getByLabel("Integrator").selectOption("verlet");
  await expect.poll(() => namesOf(page)).toContain("B your force(), none, verlet");
});

test("in the lab, code gets a pane, its faults their lines, and a reload keeps what was typed", async () => {
  const page = await open("#/lab?scene=mat", LAPTOP);
  await press(page, "Code");
  await writeCode(page, "function force() {\nreturn +;\n}");
  await press(page, "Run in a new pane");
  expect(await markedLine(page)).toBe("return +;");
  await writeCode(page, "function force() {\n\nfetch(location);\n}");
  await press(page, "Run in a new pane");
  await page.getByText(/stopped at frame 0: line 3: ReferenceError: 'fetch' is not defined/).waitFor();
  await expect.poll(() => markedLine(page)).toBe("fetch(location);");
  await press(page, "Pause");
  expect(await seriousFaults(page)).toEqual([]);

  await writeCode(page, "// Not run yet.");
  const stored = async (): Promise<string | undefined> =>
    (await decodeState(new URLSearchParams(page.url().split("?")[1]))).code;
  await expect.poll(stored).toBe("// Not run yet.");
  await page.reload();
  expect(await codeOf(page)).toBe("// Not run yet.");
  await press(page, "Show it here");
  await expect.poll(() => codeOf(page)).toContain("fetch(location)");
});

test("code in a link that cannot start stays there to be mended, and a hung pane is ended", async () => {
  const solvers = [{ response: ["none"], code: "function force( {" }];
  const page = await open(await labHash({ scene: "spring", solvers }), {
    ...LAPTOP,
    before: (tab: Page) => tab.clock.install(),
  });
  await press(page, "Run the code");
  expect(await markedLine(page)).toBe("function force( {");
  await writeCode(page, `function force() { ${SLOW_LOOP} }`);
  await press(page, "Run in A");
  await expect.poll(() => namesOf(page)).toEqual(["your force(), none"]);
  const later = async (): Promise<string> => {
    await page.clock.fastForward(61_000);
    return page.locator(".notices").innerText();
  };
  await expect.poll(later).toContain("took too long");
  await writeCode(page, "const force = (step, x) => x.map(() => [0, 0, 0]);");
  await press(page, "Run in A");
  await expect
    .poll(async () => Number(await page.locator("[data-frame]").getAttribute("data-frame")))
    .toBeGreaterThan(2);
});
