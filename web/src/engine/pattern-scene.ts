// The scene for a sewing pattern that comes without one.
import { parse } from "jsonc-parser";
import type { NamedBytes } from "./protocol.ts";

/** The gallery's, among the site's scenes. */
export const SITE_FIGURE = "meshes/mannequin.gltf";
/** It makes the figure 1.7 m tall, about as the bodies are that the published patterns were cut for. */
const FIGURE_SCALE = 0.92;
/** m. GarmentCode has its origin between the feet, and Garment-Pattern-Generator this far up, in the chest. */
const CHEST = 1.15;
/** m. Even a skirt reaches this far above the feet, and no garment this far above the chest. */
const HIPS = 0.7;
const SUFFIX = " sewn.json";

interface Pattern {
  properties?: { units_in_meter?: number };
  pattern?: { panels?: Record<string, { translation?: number[]; vertices?: number[][] } | null> };
}

/** The file may be faulty in any way, which the core will then say. */
function startsFromFeet(file: NamedBytes): boolean {
  const { properties, pattern }: Pattern = parse(new TextDecoder().decode(file.bytes));
  const hips = HIPS * (properties?.units_in_meter ?? 100);
  return Object.values(pattern?.panels ?? {}).some(
    (panel) =>
      Array.isArray(panel?.vertices) && panel.vertices.some((p) => p?.[1] + (panel.translation?.[1] ?? 0) > hips),
  );
}

/** A `body` of the user's own stays where its file has it, and so does the pattern. */
export function patternScene(pattern: NamedBytes, body?: string): NamedBytes {
  const position = [0, body || startsFromFeet(pattern) ? 0 : CHEST, 0];
  const figure = { type: "mesh", name: "figure", mesh: SITE_FIGURE, scale: FIGURE_SCALE };
  const scene = {
    version: 1,
    name: pattern.name,
    description: `Cut from its panels, and sewn round ${body ?? "the gallery's figure"}.`,
    bodies: [
      { type: "cloth", name: pattern.name, pattern: pattern.name, cell: 0.025, position, material: { preset: "wool" } },
    ],
    obstacles: body
      ? [{ type: "mesh", name: body, mesh: body }]
      : [
          { ...figure, animation: { clip: "Walk_Loop", start: 0.5, blend: 0.8 } },
          { type: "plane", name: "floor" },
        ],
  };
  const name = pattern.name.replace(/\.json$/i, "") + SUFFIX;
  return { name, bytes: new TextEncoder().encode(JSON.stringify(scene, null, 2)) };
}

/** The user never saw that scene, so an error should speak only of their own files. */
export function withoutPatternScene(error: string): string {
  return error.replace(new RegExp(`^.*${SUFFIX}: (bodies\\.0\\.pattern|obstacles\\.0\\.mesh): `, "gm"), "");
}
