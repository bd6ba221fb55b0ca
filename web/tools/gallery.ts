import { readdirSync } from "node:fs";
import { join } from "node:path";

export const SCENES = join(import.meta.dirname, "../../scenes");

/** In order, as patterns for ids. The page opens on the first scene, and shows only the first group unasked. */
const GROUPS: Record<string, string> = {
  "Real time":
    "skirt drape flag spaghetti knot net funnel everything curtain tablecloth laundry pile ribbon twist wring",
  "Small, for the lab": "napkin folding small-pile sliding-cable",
  Zachmann: "spring spring-grid soft-solids thin-slab swallowed",
  "Volino and Magnenat-Thalmann": "monster-pile.* volino-.*",
  "Huh, Metaxas and Badler": "huh-.* sticking-zones",
  Raghupathi: `intestine.* pulley single-constraints hanging-cable dependent-contacts cylinders? cable-on-plane
    toppling-edge pinned-cloth falling-cloth springs-cap strain-sweeps press`,
  GAMES103: "tunnelling ball-and-curtain dress barrier-lag frozen-zones push-out tangled-.*",
  More: ".*",
};

/** Each scene goes to the first pattern that fits it. */
export function sceneGroups(): { title: string; ids: string[] }[] {
  const left = new Set(
    readdirSync(SCENES)
      .flatMap((file) => /^(.*)\.json$/.exec(file)?.[1] ?? [])
      .sort(),
  );
  const take = (pattern: string): string[] =>
    [...left].filter((id) => new RegExp(`^(${pattern})$`).test(id) && left.delete(id));
  return Object.entries(GROUPS)
    .map(([title, patterns]) => ({ title, ids: patterns.split(/\s+/).flatMap(take) }))
    .filter(({ ids }) => ids.length > 0);
}

export function sceneIds(): string[] {
  return sceneGroups().flatMap(({ ids }) => ids);
}
