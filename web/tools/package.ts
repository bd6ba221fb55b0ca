// Builds the npm package into build/package/, from the module and the CLI in build/wasm/.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compile } from "json-schema-to-typescript";
import { build } from "rolldown";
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
schema.definitions.MeshSource.anyOf.push({ tsType: 'import("three").Mesh' });
// Without tuples, a list that was made elsewhere is accepted too.
const options = { bannerComment: "// Made from the scene schema.", ignoreMinAndMaxItems: true };
writeFileSync(join(SOURCE, "scene.d.ts"), await compile(schema, "Scene", options));
copyFileSync(join(SOURCE, "scene.d.ts"), join(OUT, "scene.d.ts"));
execFileSync(process.execPath, [join(WEB, "node_modules/typescript/bin/tsc"), "-p", SOURCE], { stdio: "inherit" });
copyFileSync(join(BUILD, "types/web/package/index.d.ts"), join(OUT, "index.d.ts"));

copyFileSync(join(BUILD, "wasm/pleat-module.wasm"), join(OUT, "pleat-module.wasm"));
for (const [name, entry, link] of [
  ["index.js", "index.ts", "link.ts"],
  ["node.js", "index.ts", "link-node.ts"],
  ["worker.js", "worker.ts", "link.ts"],
]) {
  await build({
    input: join(SOURCE, entry),
    external: ["three", "module"],
    resolve: { alias: { "./link.ts": join(SOURCE, link) } },
    output: { file: join(OUT, name) },
  });
}
