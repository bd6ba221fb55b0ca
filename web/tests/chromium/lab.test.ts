import { readFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { decodeState } from "../../src/pages/lab/link.ts";
import { launchChromium } from "../../tools/browser.ts";
import { plainHost } from "../support/hosts.ts";
import { draggedNapkin, HASHES, labHash } from "../support/links.ts";
import { PIERCED_OBJ } from "../support/scenes.ts";
import { frameNumber, playsOn, press, seriousFaults, status, visit } from "../support/visit.ts";

const [browser, host] = await Promise.all([launchChromium(), plainHost()]);
afterAll(() => Promise.all([browser.close(), host.close()]));

const open = (hash, options) => visit(browser, host.url + hash, { viewport: { width: 360, height: 720 }, ...options });
const hashes = (page) => page.evaluate(HASHES);
const alerts = async (page) => (await page.getByRole("alert").allInnerTexts()).join("");

/** Lets the test keep back what the page asks of its panes, as a busy worker would. */
function gateRequests() {
  const { postMessage } = Worker.prototype;
  const gate = { held: null };
  globalThis.gate = gate;
  Worker.prototype.postMessage = function (...message) {
    const send = () => postMessage.apply(this, message);
    if (gate.held) gate.held.push(send);
    else send();
  };
  gate.open = () => {
    for (const send of gate.held) send();
    gate.held = null;
  };
}

async function sharedLink(page) {
  await press(page, "Share");
  await page.getByAltText("QR code").waitFor();
  const link = await page.getByLabel("Link", { exact: true }).inputValue();
  await press(page, "Close");
  return link;
}

test("the lab is one click from a scene; it lists the core's methods, explains a refusal and shows a divergence", async () => {
  const page = await open("#/scene/napkin");
  await playsOn(page, 1);
  expect(await seriousFaults(page)).toEqual([]);
  await page.getByRole("link", { name: "Lab", exact: true }).click();
  const running = () => page.locator("[data-running]").getAttribute("data-running");
  await page.getByRole("combobox", { name: "Integrator" }).selectOption("explicit-euler");
  await expect.poll(() => alerts(page)).toMatch(/"realtime" brings its own, and cannot run "explicit-euler"\./);
  expect(await running()).toBe("realtime");

  await press(page, "Use the response bridson");
  await expect.poll(running).toMatch(/explicit-euler.*bridson/);
  await page.getByText("Parameters of bridson").click();
  expect(await page.getByLabel("Max rounds").inputValue()).toBe("200");

  await page.getByLabel("Substeps").fill("1");
  await page.getByLabel("Substeps").press("Enter");
  await press(page, "Play");
  await expect.poll(() => alerts(page)).toMatch(/has stopped at frame \d+: body-0.*raise solver\.substeps/);
  // The counter stays at the last frame that there is, however one tries to go on.
  const [, last] = /stopped at frame (\d+)/.exec(await alerts(page));
  for (const button of ["Frame", "Play"]) {
    await press(page, button);
    await page.getByRole("button", { name: "Play", exact: true }).waitFor();
    await expect.poll(() => page.locator(".timeline").innerText()).toContain(`Frame ${last} ·`);
  }
  await press(page, "Use the scene's own");
  await expect.poll(running).toBe("realtime");
});

test("a link gives the bits of a plain run in each pane, and so does rewinding", async () => {
  const link = await draggedNapkin();
  const page = await open(link.hash);
  await expect.poll(() => hashes(page)).toEqual(link.hashes);
  await page.locator(".timeline input").fill("2");
  await expect.poll(() => page.locator('[data-frame="2"]').count()).toBe(2);
  for (let frame = 2; frame < 24; frame++) await page.keyboard.press(".");
  await expect.poll(() => hashes(page)).toEqual(link.hashes);
});

test("a drag with the pointer acts on both panes, and is in the link, the address and the saved file", async () => {
  const page = await open(await labHash({ scene: "mat", solvers: [null, null] }));
  await expect.poll(async () => (await hashes(page)).length).toBe(2);
  const { x, y, width, height } = await page.locator(".picture").first().boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width / 2, y + 10);
  await expect.poll(() => page.locator(".tether").count()).toBe(2);
  for (let frame = 0; frame < 6; frame++) await page.keyboard.press(".");
  await page.mouse.up();
  await expect.poll(() => page.locator('[data-frame="6"]').count()).toBe(2);
  const dragged = await hashes(page);
  expect(dragged[0]).toBe(dragged[1]);
  const link = await sharedLink(page);
  await press(page, "Share");
  const [saved] = await Promise.all([page.waitForEvent("download"), press(page, "Save as a file")]);

  const other = await visit(browser, link);
  await expect.poll(() => hashes(other)).toEqual(dragged);
  await other.keyboard.press("r");
  // Until the panes have gone back, the frame 6 on show is the old one.
  await expect.poll(() => other.locator('[data-frame="0"]').count()).toBe(2);
  for (let frame = 0; frame < 6; frame++) await other.keyboard.press(".");
  await expect.poll(() => other.locator('[data-frame="6"]').count()).toBe(2);
  expect(await hashes(other)).not.toEqual(dragged);
  const buffer = Buffer.concat(await (await saved.createReadStream()).toArray());
  await other.locator("input[type=file]").setInputFiles({ name: "lab.pleat", mimeType: "text/plain", buffer });
  await expect.poll(() => hashes(other)).toEqual(dragged);
});

test("a reset forgets the frames that were still on their way", async () => {
  const before = (tab) => tab.addInitScript(gateRequests);
  const page = await open(await labHash({ scene: "mat", frame: 3 }), { before });
  const lastFrame = () => page.locator(".timeline input").getAttribute("max");
  await expect.poll(lastFrame).toBe("3");
  await page.evaluate("gate.held = []");
  await page.keyboard.press(".");
  await page.keyboard.press("r");
  await page.evaluate("gate.open()");
  await expect.poll(() => frameNumber(page)).toBe(0);
  expect(await lastFrame()).toBe("0");
});

test("it steps by iteration and by stage, plots the solve, and comes out at the next frame", async () => {
  const page = await open(
    await labHash({ scene: "napkin", frame: 20, solvers: [{ response: "bridson", substeps: 1 }] }),
  );
  const inside = () => page.locator(".inside").innerText();
  await expect.poll(() => frameNumber(page)).toBe(20);
  await press(page, "Plots");
  for (const expected of [/^start/, /^linear solve, iteration 1 · residual/, /iteration 2/]) {
    await press(page, "Iteration");
    await expect.poll(inside).toMatch(expected);
  }
  await page.getByRole("img", { name: /Residual in this solve/ }).waitFor();
  await press(page, "Stage");
  await press(page, "Stage");
  await expect.poll(inside).toBe("integrator");
  await page.locator(".inside input").press("End");
  await press(page, "Stage");
  await expect.poll(() => frameNumber(page)).toBe(21);

  for (const name of ["Energy", "Momentum", "Crossings", "Residual", "Time per frame", "Time per stage"]) {
    await page.getByLabel("First plot").selectOption(name);
    const curve = page.locator(".plot").first().locator("polyline").first();
    expect((await curve.getAttribute("points")).split(" ").length, name).toBeGreaterThan(19);
  }
  expect(await seriousFaults(page)).toEqual([]);
});

test("overlays draw on every kind of body, and the keyboard can pull", async () => {
  const page = await open(await labHash({ scene: "kinds", frame: 10 }), { drawn: true });
  await expect.poll(() => frameNumber(page)).toBe(10);
  await press(page, "Overlays");
  const seen = new Set();
  for (const name of ["Cells", "Boxes", "Proximities", "Forces", "Strain"]) {
    await page.getByRole("checkbox", { name }).check();
    await expect.poll(() => page.locator(".legend").innerText()).toMatch(new RegExp(`^${name}.*: .*[1-9]`));
    seen.add((await page.locator("canvas").screenshot()).toString("base64"));
    await page.getByRole("checkbox", { name }).uncheck();
  }
  expect(seen.size).toBe(5);
  await page.getByRole("button", { name: "+y" }).press("Enter");
  await page.locator(".tether").waitFor({ state: "attached" });
  expect(await seriousFaults(page)).toEqual([]);
});

test.each([360, 1024])("at %i px, each count of four panes has its own name and its own place", async (width) => {
  const solvers = ["realtime", "bridson", "none", "rigid-zones"].map((response) => ({ response }));
  const hash = await labHash({ scene: "mat", solvers, layers: ["contacts"], frame: 6 });
  const page = await open(hash, { viewport: { width, height: 720 } });
  await expect.poll(() => page.locator('[data-frame="6"]').count()).toBe(4);
  // The overlay counts what touches, and the status line what a solver worked on, which is nothing under "none".
  await expect
    .poll(() => page.locator(".legend").innerText())
    .toMatch(/^Proximities: A\s[1-9][\d,]* · B\s[\d,]+ · C\s[1-9][\d,]* · D\s[\d,]+$/);
  expect(await page.locator(".status").nth(2).textContent()).toMatch(/frame0 contacts/);

  for (const pane of await page.locator(".pane").all()) {
    const frame = await pane.boundingBox();
    const counts = await pane.locator(".status span:visible").all();
    const boxes = await Promise.all(counts.map((count) => count.boundingBox()));
    expect(boxes.length).toBeGreaterThanOrEqual(2);
    boxes.forEach(({ x, y, width: own }, index) => {
      const next = boxes[index + 1];
      const room = next?.y === y ? next.x : frame.x + frame.width;
      expect(Math.min(x - frame.x, room - x - own)).toBeGreaterThanOrEqual(4);
    });
  }
});

test("a tangled mesh of one's own shows its candidate pair and its contour", async () => {
  const page = await open("#/lab?scene=mat");
  await status(page);
  const buffer = Buffer.from(PIERCED_OBJ);
  await page.locator("input[type=file]").setInputFiles({ name: "pierced.obj", mimeType: "text/plain", buffer });
  await expect.poll(async () => (await status(page)).view).toBe("pierced.obj");
  await press(page, "Overlays");
  await page.getByLabel("Candidate pairs").check();
  await page.getByLabel("Intersection contours").check();
  await expect.poll(() => page.locator(".legend").innerText()).toBe("Candidate pairs: 1\nIntersection contours: 1");
});

test("the source is the method's own, and an edit is marked in place and survives a reload", async () => {
  const page = await open(await labHash({ scene: "napkin", solvers: [{ response: "frozen-zones" }] }));
  await press(page, "Source");
  await expect.poll(() => page.locator(".cm-content").innerText()).toMatch(/^\/\/ Frozen impact zones/);
  expect(await page.locator(".formula math").count()).toBe(1);
  expect(await seriousFaults(page)).toEqual([]);

  // A pane that has just opened shows no hash yet.
  await expect.poll(() => hashes(page)).toHaveLength(1);
  const start = await hashes(page);
  const type = async (key) => {
    await page.getByLabel("Scene file").press("Control+a");
    await page.keyboard.insertText(
      `{"version": 1, "description": "<img src=x>", "bodies": [{"type": "cloth", "${key}": {"size": [1, 1], "vertices": [3, 3]}}]}`,
    );
  };
  const reload = async () => {
    // The address is written shortly after the last change. A fitted camera goes on moving, and is fitted again.
    const { camera: _, ...shared } = await stateIn(await sharedLink(page));
    await expect.poll(() => stateIn(page.url()).catch(() => ({}))).toMatchObject(shared);
    await page.reload();
    await press(page, "Edit");
  };
  await press(page, "Edit");
  await type("gird");
  await expect.poll(() => page.locator(".cm-lintRange-error").allInnerTexts()).toContain('"gird"');
  expect(await seriousFaults(page)).toEqual([]);
  await reload();
  await expect.poll(() => alerts(page)).toMatch(/gird.*"grid"/);
  await expect.poll(() => hashes(page)).toEqual(start);

  await type("grid");
  await expect.poll(() => hashes(page)).toSatisfy(([hash]) => hash !== undefined && hash !== start[0]);
  const edited = await hashes(page);
  await reload();
  await expect.poll(() => hashes(page)).toEqual(edited);
  expect(await page.locator(".picker p").textContent()).toBe("<img src=x>");
});

test("a link that is damaged, too new, or from a release with other results says so, over a scene", async () => {
  const good = await labHash({ scene: "mat", frame: 1, hashes: ["0"] });
  const page = await open(good.slice(0, -9));
  await expect.poll(() => alerts(page)).toMatch(/This link is damaged/);
  expect((await status(page)).view).toBe("napkin");
  for (const [hash, message] of [
    [good.replace("v=1", "v=2"), /version 2/],
    [good, /another release/],
    [await labHash({ scene: "<b>x" }), /<b>x\.json: not found/],
  ]) {
    await page.goto(host.url + hash);
    await expect.poll(() => alerts(page)).toMatch(message);
  }
});

const stateIn = (link) => decodeState(new URLSearchParams(link.split("?")[1]));
const inAddress = (page, field) =>
  expect.poll(() =>
    stateIn(page.url()).then(
      (state) => state[field],
      () => null,
    ),
  );

async function middleOfPicture(page) {
  const { x, y, width, height } = await page.locator(".picture").first().boundingBox();
  return [x + width / 2, y + height / 2];
}

test("drags outlast a click in the past and an edit, and one that replaces them can be undone", async () => {
  const drags = [[4, 40, 0, 0.3, 0], [6]];
  const page = await open(await labHash({ scene: "mat", drags, frame: 8 }));
  await expect.poll(() => frameNumber(page)).toBe(8);
  const end = await hashes(page);
  await page.locator(".timeline input").fill("2");
  await expect.poll(() => frameNumber(page)).toBe(2);
  await page.mouse.click(...(await middleOfPicture(page)));
  await page.getByText("It is paused, and a pull needs time to act.").waitFor();
  await page.locator(".timeline input").fill("8");
  await expect.poll(() => hashes(page)).toEqual(end);

  await page.locator(".timeline input").fill("2");
  await press(page, "Overlays");
  await press(page, "+x");
  await press(page, "Frame");
  await inAddress(page, "drags").toHaveLength(1);
  await press(page, "Undo");
  await inAddress(page, "drags").toEqual(drags);

  await press(page, "Edit");
  await page.getByLabel("Scene file").press("End");
  await page.keyboard.type(" ");
  await inAddress(page, "text").toMatch(/ $/);
  await inAddress(page, "drags").toEqual(drags);
  const text = await page.getByLabel("Scene file").innerText();
  await page.getByLabel("Scene file").fill(text.replace("[9,9]", "[3,3]"));
  await page.getByText("The drags were for another mesh.").waitFor();
  await page.getByLabel("Scene file").fill(text);
  await inAddress(page, "text").toContain("[9,9]");
  await inAddress(page, "drags").toEqual(drags);
});

test("while it plays, the address takes the camera and the drags, and the link and the file hold one frame", async () => {
  const page = await open("#/lab?scene=mat", { permissions: ["clipboard-read", "clipboard-write"] });
  await inAddress(page, "fitted").toBe(true);
  await press(page, "Play");
  await page.locator("canvas").press("+");
  await inAddress(page, "fitted").toBe(false);
  const { camera } = await stateIn(page.url());
  await page.mouse.move(...(await middleOfPicture(page)));
  await page.mouse.down();
  // The first frames to come may have been asked for before the press, and a hold within one frame leaves no drag.
  for (let batch = 0; batch < 2; batch++) await playsOn(page, 1);
  await page.mouse.up();
  await inAddress(page, "drags").toSatisfy((drags) => drags?.at(-1)?.length === 1);
  const { drags } = await stateIn(page.url());

  await press(page, "Share");
  await page.getByRole("button", { name: "Copy" }).first().click();
  await page.getByRole("button", { name: "Copied" }).waitFor();
  await playsOn(page, 2);
  const [saved] = await Promise.all([page.waitForEvent("download"), press(page, "Save as a file")]);
  const link = await page.evaluate("navigator.clipboard.readText()");
  expect(readFileSync(await saved.path(), "utf8").trim()).toBe(link.split("?")[1]);

  await page.reload();
  await status(page);
  expect(await stateIn(await sharedLink(page))).toMatchObject({ camera, fitted: false, drags });
});

test("an added pane has other methods and fits after a reload, and another scene keeps the panes", async () => {
  const page = await open("#/lab?scene=napkin");
  const names = () => page.locator(".pane h2").allInnerTexts();
  const distance = ([x, y, z, a, b, c]) => Math.hypot(x - a, y - b, z - c);
  await inAddress(page, "fitted").toBe(true);
  await page.reload();
  await status(page);
  const alone = distance((await stateIn(page.url())).camera);
  await press(page, "Add a pane");
  await expect.poll(names).toEqual(["A realtime", "B bridson"]);
  // A narrower picture needs the camera further back.
  await expect.poll(async () => distance((await stateIn(await sharedLink(page))).camera)).toBeGreaterThan(1.2 * alone);

  await page.getByLabel("Scene", { exact: true }).selectOption("cable-on-plane");
  await expect.poll(names).toEqual(["A qp-collide", "B bridson"]);
  await page.getByRole("combobox", { name: "Response" }).selectOption("particle-impulse");
  await expect.poll(names).toEqual(["A particle-impulse", "B bridson"]);
  await page.getByLabel("Scene", { exact: true }).selectOption("napkin");
  await page.getByText("The methods of pane A cannot run this scene").waitFor();
  await page.goBack();
  await expect.poll(names).toEqual(["A particle-impulse", "B bridson"]);
});

test("a pane that diverges leaves the other's curve its axes, and can be hidden or plotted in logarithms", async () => {
  const solvers = ["implicit-euler", "explicit-euler"].map((integrator) => ({
    response: "none",
    integrator,
    substeps: 1,
  }));
  const page = await open(await labHash({ scene: "napkin", solvers, frame: 60 }));
  await page.locator('[data-frame="60"]').waitFor();
  await press(page, "Plots");
  const plot = page.locator(".plot").first();
  const height = () =>
    plot
      .locator("polyline")
      .first()
      .evaluate((line) => line.getBBox().height);
  const linear = await height();
  expect(linear).toBeGreaterThan(50);
  await page.getByLabel("Log scale").first().check();
  await expect.poll(height).not.toBe(linear);
  await page.getByLabel("Plot B").uncheck();
  await expect.poll(() => plot.locator("polyline").count()).toBe(1);
  await plot.getByRole("button", { name: "Table" }).click();
  expect(await plot.locator("caption").innerText()).toMatch(/^51 of 61 rows.*The CSV file has them all/);
  expect(await plot.locator("tbody tr").count()).toBe(51);
  const [saved] = await Promise.all([page.waitForEvent("download"), plot.getByRole("button", { name: "CSV" }).click()]);
  expect(
    readFileSync(await saved.path(), "utf8")
      .trim()
      .split("\n"),
  ).toHaveLength(1 + 61);
});

test("the editor completes and explains keys, and reports a fault in a solver that Methods has replaced", async () => {
  const page = await open(await labHash({ scene: "mat", solvers: [{ response: "bridson" }] }));
  await press(page, "Edit");
  await page.getByLabel("Scene file").press("Control+Home");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.type(" sol");
  await page.locator(".cm-completionInfo").getByText("The methods that run the scene").waitFor();
  await page.getByRole("option", { name: '"solver"' }).click();
  await page.keyboard.insertText('{"response": "bridsen"}, ');
  await expect.poll(() => alerts(page)).toMatch(/solver\.response.*"bridson"/);
  const { x, y, height } = await page.locator(".cm-line").first().boundingBox();
  await page.mouse.move(x + 50, y + height / 2, { steps: 3 });
  await page.locator(".cm-tooltip-hover").getByText("The methods that run the scene").waitFor();
});
