import { deflateSync } from "node:zlib";
import { expect, test } from "vitest";
import { Engine } from "../../src/engine/engine.ts";
import { toCsv } from "../../src/lib/chart.ts";
import { placeFaults } from "../../src/pages/lab/faults.ts";
import { decodeState, encodeState, freshState } from "../../src/pages/lab/link.ts";
import { file } from "../support/scenes.ts";

const STATE = freshState({
  scene: "Été <b>&.json",
  solvers: [null, { response: ["bridson"] }],
  drags: [[2, 5, 0.1, 0.2, -0.3], [7]],
  frame: 9,
  layers: ["strain"],
  camera: [1, 2, 3, 0, 0, 0],
});
const decode = (state, v = "1") => decodeState(new URLSearchParams({ v, state }));
const packed = (value) => deflateSync(JSON.stringify(value)).toString("base64url");

test("a state comes back from its link, which needs no escaping", async () => {
  const text = await encodeState(STATE);
  expect(text).toMatch(/^[\w-]+$/);
  expect(await decode(text)).toEqual(STATE);
});

test("a link of version 1 keeps its meaning", async () => {
  expect(
    await decode(
      "eJwljF0KwjAQhK8i--DTGPqDiEW8SMhD2kapxER2qyClB_AonqMXc4sM8zLzzUwkXUiBGlo-4_LdnNrz1twkJwJJjq_AQo1NzxgxEQd55CRKW2p56FfMzQ7Us7-unK2wR2FKdYVdYWoHe3AKXNjfdXYERf_-f5KM7Ac9AHVastesRIUaxSo3_wDQKzDk",
    ),
  ).toEqual(STATE);
});

test("a link that is cut anywhere, or has any letter changed, is called damaged", async () => {
  const text = await encodeState(STATE);
  // The last letter has spare bits.
  for (let at = 0; at < text.length - 1; at++) {
    const changed = text.slice(0, at) + (text[at] === "A" ? "g" : "A") + text.slice(at + 1);
    await expect(decode(text.slice(0, at))).rejects.toThrow(/damaged/);
    expect(await decode(changed).catch(({ message }) => message)).toEqual(expect.stringMatching(/damaged/));
  }
});

test.each([{ frame: -1 }, { frame: 1e9 }, { solvers: [] }, { layers: ["aura"] }, { camera: [1] }, { scene: 1 }])(
  "a link with %j is called damaged",
  (change) => expect(decode(packed({ ...STATE, ...change }))).rejects.toThrow(/damaged/),
);

test("a link of a later version says so", () => expect(decode(packed(STATE), "2")).rejects.toThrow(/version 2/));

test.each([
  ['"grid": { "size": [1, 1], "vertices": [3, 3] }, "materail": {}', /^"materail"/],
  ['"grid": { "size": [1, 1], "vertices": [3, 3] }, "material": { "bend": -1 }', /^"bend": -1$/],
  ['"grid": { "size": [1, 1], "vertices": [3, 3] } ! ', /^!$/],
])("the editor marks the place of the fault in %s", async (fields, marked) => {
  const text = `{\n  "version": 1,\n  "bodies": [{ "type": "cloth", ${fields} }]\n}`;
  const { message } = await Engine.load({ kind: "scene", file: file("a.json", text), meshes: [] }).catch((e) => e);
  const [{ from, to }] = placeFaults(text, message.replaceAll("a.json: ", ""));
  expect(text.slice(from, to)).toMatch(marked);
});

test("a plot's CSV has every point, and quotes its text", () => {
  const series = [{ name: 'A "b", c', points: [[0.1, 1 / 3]] }];
  expect(toCsv({ x: { label: "Time, s" }, y: { label: "J" }, series })).toBe(
    `"series","Time, s","J"\n"A ""b"", c",0.1,${1 / 3}\n`,
  );
});
