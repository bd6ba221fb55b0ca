import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import sirv from "sirv";

export const DIST = join(import.meta.dirname, "../../dist");

/** Serves on a free loopback port, which makes an origin of its own. */
export async function serve(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    async close() {
      server.closeAllConnections();
      await once(server.close(), "close");
    },
  };
}

/** The built page, isolated. `edit(path, text)` gives a worker's script, or null to refuse it. */
export function editingHost(edit) {
  const files = sirv(DIST, { dev: true });
  return serve((request, response) => {
    response.setHeader("Cross-Origin-Opener-Policy", "same-origin");
    response.setHeader("Cross-Origin-Embedder-Policy", "require-corp");
    if (request.headers["sec-fetch-dest"] !== "worker") return files(request, response);
    const script = edit(request.url, readFileSync(join(DIST, request.url), "utf8"));
    response.writeHead(script === null ? 404 : 200, { "Content-Type": "text/javascript" }).end(script);
  });
}

/** The built page in a sub-folder of a static host that sends no isolation headers. */
export async function plainHost() {
  const folder = "/~someone/cloth";
  const files = sirv(DIST, { dev: true });
  const host = await serve((request, response) => {
    if (!request.url.startsWith(`${folder}/`)) return response.writeHead(404).end();
    request.url = request.url.slice(folder.length);
    files(request, response);
  });
  return { ...host, url: new URL(`${folder}/`, host.url).href };
}
