import { readFileSync } from "node:fs";
import { join } from "node:path";

/** A right answer to an exercise. None of these is part of the site. */
export function solutionOf(id: string): string {
  return readFileSync(join(import.meta.dirname, `../solutions/${id}.js`), "utf8");
}
