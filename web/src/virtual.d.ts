// Modules that the plugins in `tools/` make when the page is built.

/** From the files in `scenes/`. The first scene is what the page opens on. */
declare module "virtual:gallery" {
  /** See `tools/captions.ts`. */
  export type Scene = {
    id: string;
    name: string;
    description: string;
    watch?: string;
    crosses?: string;
    isLabelled?: boolean;
    /** The id of a smaller scene that the gallery shows in its place. */
    reduced?: string;
    /** And the other way round. */
    fullSize?: string;
  };
  export const gallery: { title: string; isShowcase: boolean; scenes: Scene[] }[];
}

/** The repository, or an archive on the site; null if the site was built with neither. */
declare module "virtual:site" {
  export const sourceUrl: string | null;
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

/** More of that font, for formulas that come in a lecturer's own file. */
declare module "virtual:wide-math-font.css" {}

/** From the files in `exercises/`, in order. */
declare module "virtual:exercises" {
  export const exercises: import("./pages/exercises/exercise.ts").Exercise[];
}

/** From the files in `lessons/`, in order. */
declare module "virtual:lessons" {
  export const lessons: import("./pages/lessons/lesson.ts").Lesson[];
}

/** What `pleat schema` prints. */
declare module "virtual:schema" {
  export const schema: import("./pages/lab/schema-help.ts").Schema;
}
