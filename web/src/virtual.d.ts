// Modules that the plugins in `tools/` make when the page is built.

/** From the files in `scenes/`. The first scene is what the page opens on. */
declare module "virtual:gallery" {
  export const gallery: { title: string; scenes: { id: string; name: string; description: string }[] }[];
}

/** The text of each file in `scenes/`, by path, in the page that is one file; otherwise null. */
declare module "virtual:scene-files" {
  export const sceneFiles: Record<string, string> | null;
}

/** From `core/src/` and `formulas.md`. A method's own file comes first. */
declare module "virtual:sources" {
  export const methods: Record<string, { paths: string[]; formulas: string } | undefined>;
  export const files: Record<string, string>;
}

/** The font of the formulas. */
declare module "virtual:math-font.css" {}

/** From the files in `lessons/`, in order. */
declare module "virtual:lessons" {
  export const lessons: import("./lessons/lesson.ts").Lesson[];
}

/** What `pleat schema` prints. */
declare module "virtual:schema" {
  export const schema: import("./lab/schema-help.ts").Schema;
}
