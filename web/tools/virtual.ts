import type { Plugin } from "vite";

/** A module whose exports are plain data, made when the page is built. */
export function virtualModule(name: string, make: (watch: (path: string) => void) => object): Plugin {
  const id = `virtual:${name}`;
  return {
    name: `pleat-${name}`,
    resolveId: (wanted) => (wanted === id ? `\0${id}` : null),
    load(wanted) {
      if (wanted !== `\0${id}`) return null;
      return Object.entries(make((path) => this.addWatchFile(path)))
        .map(([key, value]) => `export const ${key} = ${JSON.stringify(value)};`)
        .join("\n");
    },
  };
}
