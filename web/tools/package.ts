// Builds the npm package into build/package/, from the modules in build/wasm/.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { compile } from "json-schema-to-typescript";
import { build, type Plugin } from "rolldown";
import { readSchemaText } from "./schema.ts";

const WEB = join(import.meta.dirname, "..");
const SOURCE = join(WEB, "package");
const BUILD = join(WEB, "../build");
const OUT = join(BUILD, "package");

rmSync(OUT, { recursive: true, force: true });
mkdirSync(OUT);
const schemaText = readSchemaText();
writeFileSync(join(OUT, "scene.schema.json"), schemaText);

const schema = JSON.parse(schemaText);
schema.definitions.MeshSource.anyOf.push({ tsType: 'import("three").Object3D' });
// Without tuples, a list that was made elsewhere is accepted too.
const options = { bannerComment: "// Made from the scene schema.", ignoreMinAndMaxItems: true };
writeFileSync(join(SOURCE, "scene.d.ts"), await compile(schema, "Scene", options));
copyFileSync(join(SOURCE, "scene.d.ts"), join(OUT, "scene.d.ts"));
execFileSync(process.execPath, [join(WEB, "node_modules/typescript/bin/tsc"), "-p", SOURCE], { stdio: "inherit" });
for (const name of ["index.d.ts", "types.d.ts"]) copyFileSync(join(BUILD, "types/web/package", name), join(OUT, name));

// A classic script, which names no file: a blob has no folder in which to look for one.
await build({
  input: join(SOURCE, "worker.ts"),
  external: ["module"],
  transform: { define: { "import.meta.url": "self.location.href" } },
  output: { file: join(OUT, "worker.js"), format: "iife", name: "pleatWorker", minify: true },
});

/** Each `embedded:` import is the text of a file; see `package/link.ts`. */
const embedded: Plugin = {
  name: "pleat-embedded",
  resolveId: (id) => (id.startsWith("embedded:") ? id : null),
  load(id) {
    const [, name] = /^embedded:(.*)/.exec(id) ?? [];
    if (!name) return null;
    const text =
      name === "worker"
        ? readFileSync(join(OUT, "worker.js"), "utf8")
        : deflateSync(readFileSync(join(BUILD, `wasm/pleat-${name}.wasm`)), { level: 9 }).toString("base64");
    return `export default ${JSON.stringify(text)};`;
  },
};

await build({
  input: join(SOURCE, "index.ts"),
  external: ["three"],
  plugins: [embedded],
  output: { dir: OUT, chunkFileNames: ({ name }) => `${name.replace("embedded_", "pleat-")}.js` },
});

copyFileSync(join(BUILD, "wasm/pleat-module.wasm"), join(OUT, "pleat-module.wasm"));
await build({
  input: join(SOURCE, "index.ts"),
  external: ["three", "module"],
  resolve: { alias: { "./link.ts": join(SOURCE, "link-node.ts") } },
  output: { file: join(OUT, "node.js") },
});
