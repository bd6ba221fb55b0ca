// The visitor's own pictures, and the textures of a dropped mesh.
import { afterAll, expect, test } from "vitest";
import { isolatedHost, launchChromium } from "../../tools/browser.ts";
import { dropText } from "../support/typing.ts";
import { colourShare, playsOn, press, rewind, status, visit } from "../support/visit.ts";

const [browser, host] = await Promise.all([launchChromium(), isolatedHost()]);
afterAll(() => Promise.all([browser.close(), host.close()]));

/** Green above and magenta below. No fabric has either. */
const HALVES = `<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8">
  <path d="M0 0h8v4H0z" fill="#0f0"/><path d="M0 4h8v4H0z" fill="#f0f"/></svg>`;
const isGreen = (r, g, b) => g > 2 * r && g > 2 * b;
const isMagenta = (r, g, b) => r > 2 * g && b > 2 * g;

const png = await (async () => {
  const page = await browser.newPage();
  await page.setContent(HALVES);
  return page
    .locator("svg")
    .screenshot()
    .finally(() => page.close());
})();

const chosen = (files) =>
  Object.entries(files).map(([name, content]) => ({ name, mimeType: "", buffer: Buffer.from(content) }));

/** Both colours show, and the top of the picture is uppermost. */
async function expectHalves(page) {
  await expect.poll(() => colourShare(page, isMagenta)).toBeGreaterThan(0.003);
  const { y, height } = await page.locator(".picture").boundingBox();
  const top = { x: 0, y: 0, width: 360, height: y + 0.4 * height };
  expect(await colourShare(page, isGreen, top)).toBeGreaterThan(2 * (await colourShare(page, isMagenta, top)));
}

test("a picture is chosen or dropped, goes upright on the cloth of every scene, and comes off", async () => {
  const page = await visit(browser, `${host.url}#/scene/mat`, { reducedMotion: "reduce", drawn: true });
  await press(page, "Adjust");
  await page.getByLabel("Your picture").setInputFiles(chosen({ "a.png": png }));
  await expect.poll(() => colourShare(page, isGreen)).toBeGreaterThan(0.003);
  await press(page, "Take it off");
  await expect.poll(() => colourShare(page, isGreen)).toBe(0);
  await press(page, "Adjust");

  await dropText(page, "torn.png", "no picture", "canvas");
  await expect.poll(() => page.getByRole("alert").innerText()).toMatch(/^torn\.png: not a picture/);
  await page.getByLabel("Open a mesh").setInputFiles(chosen({ "a.png": png }));
  await page.goto(`${host.url}#/scene/folding`);
  await expect.poll(async () => (await status(page)).view).toBe("folding");
  await expectHalves(page);
});

// A tall box, with v running up its sides.
const CORNERS = [0, 1, 2, 3, 4, 5, 6, 7].map((bits) => [bits & 1, 3 * ((bits >> 1) & 1), bits >> 2]);
const QUADS = [
  [0, 2, 3, 1],
  [4, 5, 7, 6],
  [0, 1, 5, 4],
  [2, 6, 7, 3],
  [0, 4, 6, 2],
  [1, 3, 7, 5],
];
const OBJ = [
  "mtllib box.mtl",
  ...CORNERS.map((corner) => `v ${corner.join(" ")}`),
  ...CORNERS.map(([, y]) => `vt 0.5 ${y > 0 ? 0.9 : 0.1}`),
  "usemtl paint",
  ...QUADS.map((quad) => `f ${quad.map((corner) => `${corner + 1}/${corner + 1}`).join(" ")}`),
].join("\n");

function gltf(image) {
  const numbers = QUADS.flatMap(([a, b, c, d]) => [a, b, c, a, c, d]).flatMap((corner) => [
    ...CORNERS[corner],
    0.5,
    CORNERS[corner][1] > 0 ? 0.1 : 0.9,
  ]);
  const bytes = Buffer.from(new Float32Array(numbers).buffer);
  const floats = { bufferView: 0, componentType: 5126, count: 36 };
  return JSON.stringify({
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0, translation: [5, 1, 0], scale: [2, 2, 2] }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
    textures: [{ source: 0 }],
    images: [{ uri: image }],
    accessors: [
      { ...floats, type: "VEC3", min: [0, 0, 0], max: [1, 3, 1] },
      { ...floats, type: "VEC2", byteOffset: 12 },
    ],
    bufferViews: [{ buffer: 0, byteLength: bytes.length, byteStride: 20 }],
    buffers: [{ byteLength: bytes.length, uri: `data:application/octet-stream;base64,${bytes.toString("base64")}` }],
  });
}

async function drop(files) {
  const page = await visit(browser, `${host.url}#/scene/mat`, { reducedMotion: "reduce", drawn: true });
  const asked = [];
  page.context().on("request", (request) => asked.push(request.url()));
  await page.getByLabel("Open a mesh").setInputFiles(chosen(files));
  await expect.poll(async () => (await status(page)).view).toBe(Object.keys(files)[0]);
  return { page, asked };
}

test.each([
  ["a glTF file, beside it", { "box.gltf": gltf("maps/The%20Paint.PNG"), "the paint.png": png }],
  ["an OBJ file's MTL", { "box.obj": OBJ, "box.mtl": "newmtl paint\nKd 1 1 1\nmap_Kd maps\\a.png", "a.png": png }],
  ["no file, beside an OBJ", { "box.obj": OBJ, "a.png": png }],
])("a texture that is named by %s is kept", async (_, files) => {
  await expectHalves((await drop(files)).page);
});

test("a texture within the file stays on cloth, a soft body, a rigid body and an obstacle, and through a throw", async () => {
  const { page } = await drop({ "box.gltf": gltf(`data:image/png;base64,${png.toString("base64")}`) });
  await expectHalves(page);
  for (const use of ["obstacle", "soft", "rigid"]) {
    await page.getByLabel("Use it as").selectOption(use);
    await expect.poll(() => page.getByLabel("Use it as").inputValue()).toBe(use);
    await expect.poll(() => colourShare(page, isMagenta)).toBeGreaterThan(0.003);
  }
  await page.locator("canvas").press("b");
  await press(page, "Play");
  await rewind(page);
  await expect.poll(() => colourShare(page, isMagenta)).toBeGreaterThan(0.003);
});

test("a texture that was not chosen is named, and is not fetched", async () => {
  const { page, asked } = await drop({ "box.gltf": gltf(`${host.url}elsewhere/paint.png`) });
  await page.getByText(/\d warning/).click();
  await page.getByText("box.gltf: its texture paint.png is not among the files").waitFor();
  expect(asked.filter((url) => url.includes("elsewhere"))).toEqual([]);
  await press(page, "Play");
  await playsOn(page, 1);
});
