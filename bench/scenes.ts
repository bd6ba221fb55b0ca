// The benchmark scenes, and three larger ones made from the gallery's.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./engines.ts";
import type { Triple } from "./obj.ts";

interface Scene {
  bodies: { name?: string; position: Triple; grid: { vertices: [number, number] } }[];
  obstacles: { type: string; position: Triple }[];
}

interface DressedScene {
  bodies: { pattern: string; cell: number }[];
  obstacles: [figure: { mesh: string; animation: { clip: string } }, floor: object];
}

function shipped<Kind = Scene>(name: string): Kind {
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

/** A top over a skirt, of over 3,000 vertices, on a dancing figure of 7,000. */
function dressed(): DressedScene {
  const scene = shipped<DressedScene>("layers");
  const [figure] = scene.obstacles;
  for (const body of scene.bodies) Object.assign(body, { pattern: join(ROOT, "scenes", body.pattern), cell: 0.022 });
  figure.mesh = join(ROOT, "scenes", figure.mesh);
  figure.animation.clip = "Dance_Loop";
  return scene;
}

export function sceneNamed(name: string): Scene | DressedScene {
  if (name === "dressed") return dressed();
  if (name === "drape-128") return fineDrape();
  return name === "ten-piles" ? tenPiles() : shipped(name);
}
