import { defineConfig, type Plugin, type PreviewServer, type ViteDevServer } from "vite";
import { scenesPlugin } from "./tools/scenes-plugin.ts";

// Vite's own `headers` option leaves these off 304 replies, which breaks workers in WebKit.
function isolate(server: ViteDevServer | PreviewServer): void {
  server.middlewares.use((_request, response, next) => {
    response.setHeader("Cross-Origin-Opener-Policy", "same-origin");
    response.setHeader("Cross-Origin-Embedder-Policy", "require-corp");
    next();
  });
}

const isolation: Plugin = { name: "pleat-isolation", configureServer: isolate, configurePreviewServer: isolate };

export default defineConfig({
  base: "./",
  appType: "mpa", // A missing scene is a 404, as on a static host.
  plugins: [isolation, scenesPlugin()],
  // Emscripten's loader imports "module" only under Node, where the tests run it.
  worker: { format: "es", rolldownOptions: { external: ["module"] } },
  server: { host: "127.0.0.1", fs: { allow: [".", "../build/wasm"] } },
  build: {
    chunkSizeWarningLimit: 800, // Three.js, all of which the first frame needs.
  },
});
