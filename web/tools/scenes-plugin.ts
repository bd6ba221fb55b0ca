import { readdirSync, readFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import sirv from "sirv";
import type { Plugin } from "vite";

const FOLDER = join(import.meta.dirname, "../../scenes");
const MODULE = "virtual:gallery";

/** These lead the gallery, and the page opens on the first. The rest follow by id. */
const FEATURED = ["skirt", "drape", "curtain", "tablecloth", "laundry", "pile", "ribbon", "twist", "wring"];

export function sceneIds(): string[] {
  const ids = readdirSync(FOLDER).flatMap((file) => /^(.*)\.json$/.exec(file)?.[1] ?? []);
  return [...new Set([...FEATURED.filter((id) => ids.includes(id)), ...ids.sort()])];
}

/** Puts `scenes/` on the site as it is, and lists it in the module `virtual:gallery`. */
export function scenesPlugin(): Plugin {
  return {
    name: "pleat-scenes",
    resolveId: (id) => (id === MODULE ? `\0${MODULE}` : null),
    load(id) {
      if (id !== `\0${MODULE}`) return null;
      const gallery = sceneIds().map((id) => {
        const { name = id, description = "" } = JSON.parse(readFileSync(join(FOLDER, `${id}.json`), "utf8"));
        return { id, name, description };
      });
      return `export const gallery = ${JSON.stringify(gallery)};`;
    },
    configureServer(server) {
      server.middlewares.use("/scenes", sirv(FOLDER, { dev: true }));
    },
    generateBundle() {
      for (const entry of readdirSync(FOLDER, { recursive: true, withFileTypes: true })) {
        if (!entry.isFile()) continue;
        const path = join(entry.parentPath, entry.name);
        const fileName = `scenes/${relative(FOLDER, path).replaceAll(sep, "/")}`;
        this.emitFile({ type: "asset", fileName, source: readFileSync(path) });
      }
    },
  };
}
