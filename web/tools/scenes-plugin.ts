import { readdirSync, readFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { parse } from "jsonc-parser";
import sirv from "sirv";
import type { Plugin } from "vite";
import { CROSSES, LABELLED, WATCH } from "./captions.ts";
import { otherSizesOf, SCENES, sceneGroups } from "./gallery.ts";
import { virtualModule } from "./virtual.ts";

function readScenes(): Record<string, string> {
  const entries = readdirSync(SCENES, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(
    paths.map((path) => [relative(SCENES, path).replaceAll(sep, "/"), readFileSync(path, "utf8")]),
  );
}

function captionOf(id: string): object {
  const { name = id, description = "" } = parse(readFileSync(join(SCENES, `${id}.json`), "utf8"));
  const sizes = otherSizesOf(id);
  return {
    ...sizes,
    id,
    name,
    description,
    watch: WATCH[sizes.fullSize ?? id],
    crosses: CROSSES[id],
    isLabelled: LABELLED.includes(id) || undefined,
  };
}

/** Lists `scenes/` for the gallery, and puts its files on the site or, with `inline`, into the script. */
export function scenesPlugins(inline: boolean): Plugin[] {
  const copier: Plugin = {
    name: "pleat-scenes",
    configureServer(server) {
      server.middlewares.use("/scenes", sirv(SCENES, { dev: true }));
    },
    generateBundle() {
      for (const [path, source] of Object.entries(inline ? {} : readScenes())) {
        this.emitFile({ type: "asset", fileName: `scenes/${path}`, source });
      }
    },
  };
  return [
    virtualModule("gallery", () => ({
      gallery: sceneGroups().map(({ ids, ...group }) => ({ ...group, scenes: ids.map(captionOf) })),
    })),
    virtualModule("scene-files", () => ({ sceneFiles: inline ? readScenes() : null })),
    copier,
  ];
}
