// The benchmark scenes, and two larger ones made from them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./engines.ts";
import type { Triple } from "./obj.ts";

interface Scene {
  bodies: { name?: string; position: Triple; grid: { vertices: [number, number] } }[];
  obstacles: { type: string; position: Triple }[];
}

function shipped(name: string): Scene {
  return JSON.parse(readFileSync(join(ROOT, "scenes", `${name}.json`), "utf8"));
}

function fineDrape(): Scene {
  const scene = shipped("drape");
  scene.bodies[0].grid.vertices = [128, 128];
  return scene;
}

/** In a row, a metre apart, on one floor. */
function tenPiles(): Scene {
  const scene = shipped("pile");
  const inRow = <T extends { position: Triple }>(items: T[]): T[] =>
    Array.from({ length: 10 }).flatMap((_, k) =>
      items.map((item) => ({ ...item, name: undefined, position: item.position.with(0, k - 4.5) })),
    );
  const [floor, ...balls] = scene.obstacles;
  return { ...scene, bodies: inRow(scene.bodies), obstacles: [floor, ...inRow(balls)] };
}

export function sceneNamed(name: string): Scene {
  if (name === "drape-128") return fineDrape();
  return name === "ten-piles" ? tenPiles() : shipped(name);
}
