import { readdirSync, readFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import sirv from "sirv";
import type { Plugin } from "vite";
import { SCENES, sceneGroups } from "./gallery.ts";

const MODULE = "virtual:gallery";

function captionOf(id: string): { id: string; name: string; description: string } {
  const { name = id, description = "" } = JSON.parse(readFileSync(join(SCENES, `${id}.json`), "utf8"));
  return { id, name, description };
}

/** Puts `scenes/` on the site as it is, and lists it in the module `virtual:gallery`. */
export function scenesPlugin(): Plugin {
  return {
    name: "pleat-scenes",
    resolveId: (id) => (id === MODULE ? `\0${MODULE}` : null),
    load(id) {
      if (id !== `\0${MODULE}`) return null;
      const gallery = sceneGroups().map(({ title, ids }) => ({ title, scenes: ids.map(captionOf) }));
      return `export const gallery = ${JSON.stringify(gallery)};`;
    },
    configureServer(server) {
      server.middlewares.use("/scenes", sirv(SCENES, { dev: true }));
    },
    generateBundle() {
      for (const entry of readdirSync(SCENES, { recursive: true, withFileTypes: true })) {
        if (!entry.isFile()) continue;
        const path = join(entry.parentPath, entry.name);
        const fileName = `scenes/${relative(SCENES, path).replaceAll(sep, "/")}`;
        this.emitFile({ type: "asset", fileName, source: readFileSync(path) });
      }
    },
  };
}
