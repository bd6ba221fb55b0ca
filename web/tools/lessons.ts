import type { Lesson } from "../src/lessons/lesson.ts";
import { parseLesson } from "../src/lessons/lesson-file.ts";
import { readFolder } from "./markdown-folder.ts";

export function readLessons(watch?: (path: string) => void): Lesson[] {
  return readFolder("lessons", parseLesson, watch);
}
