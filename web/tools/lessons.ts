import type { Lesson } from "../src/pages/lessons/lesson.ts";
import { parseLesson } from "../src/pages/lessons/lesson-file.ts";
import { readFolder } from "./markdown-folder.ts";

export function readLessons(watch?: (path: string) => void): Lesson[] {
  return readFolder("lessons", parseLesson, watch);
}
