// Reads the site's lessons or exercises. docs/lesson-files.md describes their format.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** In the order of the numbers that start their names. Throws with the file, the place and the cause of a fault. */
export function readFolder<Item>(
  folder: string,
  parse: (name: string, text: string) => Item,
  watch: (path: string) => void = () => {},
): Item[] {
  const place = join(import.meta.dirname, "..", folder);
  return readdirSync(place)
    .filter((name) => name.endsWith(".md"))
    .sort((a, b) => Number.parseFloat(a) - Number.parseFloat(b))
    .map((name) => {
      watch(join(place, name));
      try {
        if (!/^[\d.]+-[\w-]+\.md$/.test(name)) throw new Error("its name must be a number and an id, as in 19-wind.md");
        return parse(name, readFileSync(join(place, name), "utf8"));
      } catch (cause) {
        throw new Error(`${folder}/${name}: ${cause instanceof Error ? cause.message : cause}`);
      }
    });
}
