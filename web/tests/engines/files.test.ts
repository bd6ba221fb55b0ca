import { unzipSync } from "fflate";
import validator from "gltf-validator";
import { afterAll, expect, test } from "vitest";
import { dracoSheet, glb, meshoptSheet } from "../support/compressed.ts";
import { firefox, webkit } from "../support/engines.ts";
import { plainHost } from "../support/hosts.ts";

const host = await plainHost();
afterAll(() => host.close());

// These run in the page, since the two drivers have no common way to choose a file or to catch a download.
function choose(name, base64) {
  const files = new DataTransfer();
  files.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name));
  const input = document.querySelector("input[type=file]");
  input.files = files.files;
  return input.dispatchEvent(new Event("change"));
}

function catchDownloads() {
  globalThis.saved = {};
  HTMLAnchorElement.prototype.click = async function () {
    const reader = new FileReader();
    reader.onload = () => Object.assign(saved, { [this.download]: reader.result.replace(/^.*,/, "") });
    reader.readAsDataURL(await (await fetch(this.href)).blob());
  };
  return true;
}

function pressIfThere(label) {
  const button = [...document.querySelectorAll("button:enabled")].find(({ textContent }) => textContent === label);
  button?.click();
  return button !== undefined;
}

test.each([
  ["Firefox", firefox],
  ["WebKit", webkit],
])("%s opens compressed meshes, and exports one", async (_, launch) => {
  const tab = await launch();
  const call = (work, ...inputs) => tab.evaluate(`(${work})(...${JSON.stringify(inputs)})`);
  const shows = (view) =>
    expect.poll(() => tab.evaluate(`document.querySelector("[data-view]")?.dataset.view`)).toBe(view);
  const press = (label) => expect.poll(() => call(pressIfThere, label)).toBe(true);
  await tab.open(`${host.url}#/scene/napkin`);
  await shows("napkin");
  for (const [name, sheet] of Object.entries({ "meshopt.glb": meshoptSheet, "sheet.glb": dracoSheet })) {
    await press("Pause"); // Drawing in software would starve the workers.
    await call(choose, name, glb(await sheet()).toString("base64"));
    await shows(name);
  }

  await call(catchDownloads);
  await press("Pause");
  await press("More");
  await press("Export");
  const saved = async (label, name) => {
    await press(label);
    await expect.poll(() => tab.evaluate(`"${name}" in saved`)).toBe(true);
    return Buffer.from(await tab.evaluate(`saved["${name}"]`), "base64");
  };
  expect((await saved("PNG picture", "sheet.png")).toString("latin1", 1, 4)).toBe("PNG");
  expect(JSON.parse(await saved("Scene file", "sheet.json")).bodies[0].mesh.positions).toHaveLength(3 * 25);
  expect(await saved("PC2 point cache", "sheet.pc2")).toHaveLength(32 + 241 * 25 * 12);
  expect(Object.keys(unzipSync(await saved("OBJ frames", "sheet.zip")))).toHaveLength(241);
  const { issues, info } = await validator.validateBytes(new Uint8Array(await saved("Animated glTF", "sheet.glb")));
  expect([issues.numErrors, info.animationCount]).toEqual([0, 1]);
});
