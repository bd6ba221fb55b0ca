import { expect, test } from "vitest";
import { Engine } from "../../src/engine/engine.ts";
import { viewFrame } from "../../src/engine/frame.ts";
import { meshMentions, needsFiles } from "../../src/engine/source.ts";
import { FigureGeometry } from "../../src/view/figure.ts";
import { sheet } from "../support/scenes.ts";

test("the vertices that a program gives reach the frame, in the obstacle's own space, and are drawn", async () => {
  const mesh = { positions: [0, 0, 0, 0, 0, 1, 1, 0, 0], triangles: [0, 1, 2] };
  const figure = { type: "mesh", name: "figure", mesh, deforms: true, position: [0, -2, 0] };
  const bytes = new TextEncoder().encode(JSON.stringify({ version: 1, bodies: [sheet()], obstacles: [figure] }));
  const engine = await Engine.load({ kind: "scene", file: { name: "a.json", bytes } });
  const tilted = [0, 0, 0, 0, 0, 1, 1, 0.125, 0];
  engine.setVertices("figure", Float32Array.from(tilted));
  engine.step();

  const geometry = new FigureGeometry(9, mesh.triangles);
  geometry.reshape(viewFrame(engine.frame(), engine.layout).shapes);
  expect([...geometry.getAttribute("position").array]).toEqual(tilted);
  expect(geometry.getAttribute("normal").getX(0)).toBeCloseTo(-0.125 / Math.hypot(1, 0.125));
  expect(() => engine.setVertices("figure", new Float32Array(3))).toThrow("needs 9 numbers, not 3");
});

test("a pattern is one of a scene's files, which saving cannot put into its text", () => {
  const scene = '{ "bodies": [{ "type": "cloth", "pattern": "skirt.json" }] }';
  expect(meshMentions(scene).map(({ path }) => path)).toEqual(["skirt.json"]);
  expect(needsFiles(scene)).toBe(true);
  expect(needsFiles('{ "name": "pattern", "bodies": [{ "mesh": "a.obj" }] }')).toBe(false);
});
