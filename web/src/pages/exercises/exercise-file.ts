// Reads an exercise's file, when the page is built, in the page itself, or in the checking command.
import * as v from "valibot";
import { plainText, readFile } from "../lessons/front-matter.ts";
import { toHtml } from "../lessons/markdown.ts";
import type { Exercise } from "./exercise.ts";

const Id = v.pipe(v.string(), v.regex(/^[\w-]+$/, "may have only letters, digits and hyphens"));
const Head = v.strictObject({
  title: v.string(),
  id: v.optional(Id),
  source: v.optional(v.string(), ""),
  lab: v.optional(v.strictObject({ scene: v.union([v.string(), v.looseObject({})]), solver: v.looseObject({}) })),
});

export function isExercise(text: string): boolean {
  return /^## +(Starter|Checks) *$/m.test(plainText(text));
}

/** Throws with the place and the cause of a fault. */
export function parseExercise(name: string, text: string): Exercise {
  const { head, lead, section } = readFile(text, Head);
  const codeUnder = (title: string): string => {
    const code = /^(`{3,})\w*[ \t]*\n(.*?)^\1/ms.exec(section(title))?.[2];
    if (!code) throw new Error(`${title}: put its JavaScript between two lines of \`\`\``);
    return code;
  };
  const [starter, checks] = [codeUnder("Starter"), codeUnder("Checks")];
  const whole = plainText(text);
  const id = head.id ?? name.replace(/^\d+-|\.\w+$/g, "").replace(/[^\w-]+/g, "-");
  const { scene, solver = {} } = head.lab ?? {};
  return {
    id,
    title: head.title,
    source: head.source,
    task: toHtml(lead),
    starter,
    checks: whole.slice(0, whole.lastIndexOf(checks)).replace(/[^\n]/g, "") + checks,
    functions: [...new Set([...checks.matchAll(/\bstudent\.([A-Za-z_]\w*)\(/g)].map(([, own]) => own))],
    lab:
      typeof scene === "string"
        ? { scene, solver }
        : scene && { scene: id, text: JSON.stringify(scene, null, 2), solver },
  };
}
