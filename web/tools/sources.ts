import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { sectionsOf, toHtml } from "../src/pages/lessons/markdown.ts";

const CORE = join(import.meta.dirname, "../../core/src");
/** The real-time solver's entry in the list of methods says nothing of how it works. */
const REALTIME = ["solver.cpp", "stepper.cpp", "ccd/ccd_pass.cpp", "ccd/fail_safe.cpp"].map(
  (name) => `realtime/${name}`,
);

/** Finds each method's file by its id, and adds the parts of the pipeline that it includes. */
export function readSources(): {
  methods: Record<string, { paths: string[]; formulas: string }>;
  files: Record<string, string>;
} {
  const all = readdirSync(CORE, { recursive: true, encoding: "utf8" }).map((path) => path.replaceAll(sep, "/"));
  const read = (path: string): string => readFileSync(join(CORE, path), "utf8");
  const formulas = sectionsOf(readFileSync(join(import.meta.dirname, "../formulas.md"), "utf8"));
  const methods: ReturnType<typeof readSources>["methods"] = {};
  const add = (id: string, paths: string[]): void => {
    methods[id] ??= { paths, formulas: toHtml(formulas[id] ?? "") };
  };
  add("realtime", REALTIME);
  for (const path of all.filter((name) => /^textbook\/.*\.cpp$/.test(name)).sort()) {
    const parts = [...read(path).matchAll(/#include "((?:textbook|linalg)\/[\w/]+)\.hpp"/g)]
      .flatMap(([, stem]) => [`${stem}.cpp`, `${stem}.hpp`].find((name) => all.includes(name)) ?? [])
      .filter((name) => name !== "textbook/method.hpp");
    for (const [, id] of read(path).matchAll(/\.id = "([\w-]+)"/g)) add(id, [path, ...parts]);
  }
  const used = Object.values(methods).flatMap(({ paths }) => paths);
  return { methods, files: Object.fromEntries(used.map((path) => [path, read(path)])) };
}
