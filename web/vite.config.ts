import { defineConfig, type Plugin, type PreviewServer, type UserConfig, type ViteDevServer } from "vite";
import { viteSingleFile } from "vite-plugin-singlefile";
import { docsPlugins } from "./tools/docs-plugin.ts";
import { readExercises } from "./tools/exercises.ts";
import { readLessons } from "./tools/lessons.ts";
import { mathFont } from "./tools/math-font.ts";
import { scenesPlugins } from "./tools/scenes-plugin.ts";
import { readSchemaText } from "./tools/schema.ts";
import { readSources } from "./tools/sources.ts";
import { virtualModule } from "./tools/virtual.ts";

// Vite's own `headers` option leaves these off 304 replies, which breaks workers in WebKit.
function isolate(server: ViteDevServer | PreviewServer): void {
  server.middlewares.use((_request, response, next) => {
    response.setHeader("Cross-Origin-Opener-Policy", "same-origin");
    response.setHeader("Cross-Origin-Embedder-Policy", "require-corp");
    next();
  });
}

const isolation: Plugin = { name: "pleat-isolation", configureServer: isolate, configurePreviewServer: isolate };

const offlineName: Plugin = {
  name: "pleat-offline-name",
  enforce: "post",
  generateBundle(_, bundle) {
    const page = bundle["index.html"];
    delete bundle["index.html"];
    if (page.type === "asset") this.emitFile({ type: "asset", fileName: "pleat-offline.html", source: page.source });
  },
};

// The mode "offline" adds to the site one file that holds all of it.
export default defineConfig(({ mode }): UserConfig => {
  const offline = mode === "offline";
  return {
    base: "./",
    appType: "mpa", // A missing scene is a 404, as on a static host.
    plugins: [
      isolation,
      mathFont,
      scenesPlugins(offline),
      docsPlugins(!offline),
      virtualModule("sources", readSources),
      virtualModule("schema", () => ({ schema: JSON.parse(readSchemaText()) })),
      virtualModule("lessons", (watch) => ({ lessons: readLessons(watch) })),
      virtualModule("exercises", (watch) => ({ exercises: readExercises(watch) })),
      offline && [viteSingleFile(), offlineName],
    ],
    // A page without an origin can start only a classic worker from a blob.
    resolve: { alias: offline ? [{ find: /\?worker$/, replacement: "?worker&inline" }] : [] },
    // Emscripten's loaders, ours and Draco's, import these only under Node, where the tests run them.
    worker: { format: offline ? "iife" : "es", rolldownOptions: { external: ["module", "node:fs"] } },
    server: { host: "127.0.0.1", fs: { allow: [".", "../build/wasm"] } },
    build: {
      emptyOutDir: !offline,
      assetsInlineLimit: (path) => offline || path.endsWith(".svg"),
      chunkSizeWarningLimit: 1000, // Three.js, all of which the first frame needs; and the editor with the sources.
    },
  };
});
