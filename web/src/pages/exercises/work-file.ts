// A student's work as a file: their JavaScript, and after it two comments. So an editor numbers its lines as the page does.
import { readText } from "../../lib/text-file.ts";

export interface Work {
  /** Null in a file that the page did not save. */
  exercise: string | null;
  student: string;
  code: string;
}

const LABEL = /^\/\/ Pleat (exercise|student):[ \t]*(.*?)[ \t]*$\n?/gm;

export function writeWork({ exercise, student, code }: Work): string {
  const name = student.replace(/\s+/g, " ").trim();
  return `${code.trimEnd()}\n\n// Pleat exercise: ${exercise}\n// Pleat student: ${name}\n`;
}

/** Rejects with the file's name and the cause. */
export async function readWorkFile(file: File): Promise<Work> {
  const text = await readText(file);
  const labels = Object.fromEntries([...text.matchAll(LABEL)].map(([, key, value]) => [key, value]));
  return {
    exercise: labels.exercise ?? null,
    student: labels.student ?? "",
    code: `${text.replace(LABEL, "\n").trimEnd()}\n`,
  };
}
