import { readFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { afterAll, expect, test } from "vitest";
import { launchChromium } from "../../tools/browser.ts";
import { ROOT } from "../support/cli.ts";
import { plainHost } from "../support/hosts.ts";
import { colourShare, press, saved, seriousFaults, status, visit } from "../support/visit.ts";

const [browser, host] = await Promise.all([launchChromium(), plainHost()]);
afterAll(() => Promise.all([browser.close(), host.close()]));

const paused = { reducedMotion: "reduce" };
const meshText = (name) => readFileSync(join(ROOT, "scenes/meshes", name), "utf8");
const shown = (page, label) => page.getByLabel(label, { exact: true }).locator("option:checked").innerText();

async function choose(page, label, option) {
  await page.getByLabel(label, { exact: true }).selectOption({ label: option });
  await expect.poll(() => shown(page, label)).toBe(option);
}

function open(page, name, text) {
  return page.getByLabel("Open a mesh").setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
}

test("the opening figure keeps its clip and fabric in another garment, and a reload keeps all three", async () => {
  const page = await visit(browser, host.url, paused);
  await choose(page, "Made of", "Silk");
  await choose(page, "Clip", "Walk");
  await choose(page, "Garment", "Cape");
  expect([await shown(page, "Clip"), await shown(page, "Made of")]).toEqual(["Walk", "Silk"]);
  expect(await seriousFaults(page)).toEqual([]);
  await expect.poll(() => page.url()).toContain("state=");
  await page.reload();
  expect([await shown(page, "Clip"), await shown(page, "Garment")]).toEqual(["Walk", "Cape"]);
  await press(page, "Share");
  const files = unzipSync(readFileSync(await saved(page, "Save as a scene")));
  expect(JSON.parse(Buffer.from(files["cape.json"]).toString())).toMatchObject({
    bodies: [{ name: "cape", material: { preset: "silk" } }],
    obstacles: [{ animation: { clip: "Walk_Loop" } }, {}],
  });
});

test("a rigged glTF is dressed, plays its clips, and its texture moves with it", async () => {
  const gltf = JSON.parse(meshText("mannequin.gltf"));
  const [primitive] = gltf.meshes[0].primitives;
  // Tall enough for its arms to reach across the picture.
  const viewport = { width: 360, height: 800 };
  const page = await visit(browser, `${host.url}#/scene/mat`, { ...paused, drawn: true, viewport });
  const uri = await page.evaluate(() => {
    const pen = document.createElement("canvas").getContext("2d");
    pen.fillStyle = "#0f0";
    pen.fillRect(0, 0, 300, 150);
    return pen.canvas.toDataURL();
  });
  // Any numbers serve as UVs for a picture of one colour.
  primitive.attributes.TEXCOORD_0 =
    gltf.accessors.push({ ...gltf.accessors[0], type: "VEC2", min: undefined, max: undefined }) - 1;
  primitive.material = 0;
  const materials = [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }];
  await open(page, "hero.gltf", JSON.stringify({ ...gltf, materials, textures: [{ source: 0 }], images: [{ uri }] }));
  await choose(page, "Garment", "Skirt and cape");
  await choose(page, "Clip", "Walk");
  expect(await shown(page, "Use it as")).toBe("Figure");
  expect(await page.locator(".warnings").count()).toBe(0);

  const { x, y, width, height } = await page.locator(".picture").boundingBox();
  const isGreen = (red, green, blue) => green > 2 * Math.max(red, blue);
  const arm = { x, y, width: 0.3 * width, height: 0.4 * height };
  await expect.poll(() => colourShare(page, isGreen, arm)).toBeGreaterThan(0.002);
  await page.evaluate(() => {
    for (const key of ".".repeat(45)) dispatchEvent(new KeyboardEvent("keydown", { key }));
  });
  await expect.poll(() => status(page)).toMatchObject({ frame: "45", crossings: "0" });
  expect(await colourShare(page, isGreen, arm)).toBe(0);
  expect(await colourShare(page, isGreen)).toBeGreaterThan(0.005);
});

test("a pattern is sewn round the gallery's figure, and a faulty one is named by its panel and edge", async () => {
  const page = await visit(browser, `${host.url}#/scene/mat`, paused);
  const pattern = JSON.parse(meshText("top.pattern"));
  await open(page, "top.json", JSON.stringify(pattern));
  await expect.poll(() => status(page)).toMatchObject({ view: "top sewn.json", crossings: "0" });
  expect([await shown(page, "Clip"), await page.locator(".warnings").count()]).toEqual(["Walk", 0]);

  pattern.pattern.stitches[0][1].edge = 9;
  await open(page, "bad.json", JSON.stringify(pattern));
  await expect.poll(() => page.getByRole("alert").innerText()).toMatch(/^bad\.json: .*panel "bodice-back", edge 9/);
});
