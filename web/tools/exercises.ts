import type { Exercise } from "../src/pages/exercises/exercise.ts";
import { parseExercise } from "../src/pages/exercises/exercise-file.ts";
import { readFolder } from "./markdown-folder.ts";

export function readExercises(watch?: (path: string) => void): Exercise[] {
  return readFolder("exercises", parseExercise, watch);
}
