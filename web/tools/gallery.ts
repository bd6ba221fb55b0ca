import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";

export const SCENES = join(import.meta.dirname, "../../scenes");

/** In order, as patterns for ids. The page opens on the first scene, and shows these groups unasked. */
const SHOWCASE: Record<string, string> = {
  "Worn and hung": "dancer layers cape skirt flag curtain laundry",
  "Draped and twisted": "fabrics drape tablecloth pile ribbon twist wring",
  "Ropes and toys": "spaghetti knot net funnel everything",
  Surgery: "trainer",
};

/** The rest, which open when pressed. */
const EXPERIMENTS: Record<string, string> = {
  "Small, for the lab": "napkin folding small-pile petticoat sliding-cable",
  Zachmann: "spring spring-grid soft-solids thin-slab swallowed",
  "Volino and Magnenat-Thalmann": "monster-pile(-reduced)? monster-pile.* volino-.*",
  "Huh, Metaxas and Badler": `huh-balls(-reduced)? huh-balls-stiff.* huh-balls.* huh-rod(-reduced)? huh-rod-stiff.* huh-.*
    sticking-zones`,
  Raghupathi: `intestine.* pulley single-constraints hanging-cable dependent-contacts cylinders? cable-on-plane
    toppling-edge pinned-cloth falling-cloth springs-cap strain-sweeps press`,
  GAMES103: "tunnelling ball-and-curtain dress barrier-lag frozen-zones push-out tangled-.*",
  More: ".*",
};

/** Each scene goes to the first pattern that fits it. */
export function sceneGroups(): { title: string; isShowcase: boolean; ids: string[] }[] {
  const left = new Set(
    readdirSync(SCENES)
      .flatMap((file) => /^(.*)\.json$/.exec(file)?.[1] ?? [])
      .sort(),
  );
  const take = (pattern: string): string[] =>
    [...left].filter((id) => new RegExp(`^(${pattern})$`).test(id) && left.delete(id));
  return Object.entries({ ...SHOWCASE, ...EXPERIMENTS })
    .map(([title, patterns]) => ({ title, isShowcase: title in SHOWCASE, ids: patterns.split(/\s+/).flatMap(take) }))
    .filter(({ ids }) => ids.length > 0);
}

/** `ID-reduced` makes the point of a slow scene within ten seconds, and the gallery shows it in that one's place. */
export function otherSizesOf(id: string): { reduced?: string; fullSize?: string } {
  const ifShipped = (other: string): string | undefined =>
    other !== id && existsSync(join(SCENES, `${other}.json`)) ? other : undefined;
  return { reduced: ifShipped(`${id}-reduced`), fullSize: ifShipped(id.replace(/-reduced$/, "")) };
}

export function sceneIds(): string[] {
  return sceneGroups().flatMap(({ ids }) => ids);
}
