// Puts the manual on the site, with a way to the source and a picture for links, so that they work on any host.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { Marked } from "marked";
import type { Plugin } from "vite";
import { virtualModule } from "./virtual.ts";

const ROOT = join(import.meta.dirname, "../..");
const LOGO = join(ROOT, "web/src/components/logo.svg");
const ARCHIVE = "pleat-source.zip";
const STYLE = `body { max-width: 54rem; margin: auto; padding: 16px; background: #fbf9f4; color: #2b2520;
    font: 16px/1.5 system-ui, sans-serif }
  h1, h2, h3 { font-family: "Iowan Old Style", Palatino, Charter, Georgia, serif } a { color: #1d5f8a }
  img { max-width: 100% } pre, table { display: block; overflow: auto } pre { padding: 12px; background: #efe9dd }
  table { border-collapse: collapse } td, th { padding: 4px 10px; border: 1px solid #ddd5c7; text-align: start }`;

/** The name under `docs/` on the site of each file that is published, by its path in the checkout. */
function publishedFiles(): Map<string, string> {
  const inDocs = readdirSync(join(ROOT, "docs"), { recursive: true, encoding: "utf8" })
    .map((path) => path.replaceAll("\\", "/"))
    .filter((path) => posix.extname(path) !== "");
  return new Map([
    ["README.md", "index.html"],
    ["CONTRIBUTING.md", "contributing.html"],
    ["CHANGELOG.md", "changelog.html"],
    ["LICENSE", "licence.txt"],
    ...inDocs.map((path): [string, string] => [`docs/${path}`, path.replace(/\.md$/, ".html")]),
  ]);
}

/** As GitHub names a heading, so that one link serves in both places. */
function anchorOf(heading: string): string {
  return heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_ -]/gu, "")
    .replaceAll(" ", "-");
}

function pageOf(path: string, published: Map<string, string>): string {
  const text = readFileSync(join(ROOT, path), "utf8");
  const markdown = new Marked({
    walkTokens(token) {
      if ((token.type !== "link" && token.type !== "image") || /^(#|\w+:)/.test(token.href)) return;
      const [file, anchor] = token.href.split("#");
      const name = published.get(posix.join(posix.dirname(path), file));
      // A link into the source keeps only its words.
      Object.assign(token, name ? { href: anchor ? `${name}#${anchor}` : name } : { type: "text" });
    },
    renderer: {
      heading({ depth, text, tokens }) {
        return `<h${depth} id="${anchorOf(text)}">${this.parser.parseInline(tokens)}</h${depth}>\n`;
      },
    },
  });
  const title = /^# (.*)/m.exec(text)?.[1] ?? "Pleat";
  return `<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1"><title>${title}</title><style>${STYLE}</style>
<link rel="icon" href="data:image/svg+xml;base64,${readFileSync(LOGO, "base64")}">
<nav><a href="../">Play</a> · <a href="index.html#documentation">All pages</a></nav>
<main>${markdown.parse(text, { async: false })}</main></html>`;
}

/** By their paths on the site. */
function docsFiles(): Map<string, string | Buffer> {
  const published = publishedFiles();
  return new Map(
    [...published].map(([path, name]) => [
      `docs/${name}`,
      path.endsWith(".md") ? pageOf(path, published) : readFileSync(join(ROOT, path)),
    ]),
  );
}

/** With `emit` off, the page links to the files of the build before it. */
export function docsPlugins(emit: boolean): Plugin[] {
  const { PLEAT_SITE_URL: site, PLEAT_SOURCE_URL: repository } = process.env;
  const hasArchive = !repository && existsSync(join(ROOT, ".git"));
  const publisher: Plugin = {
    name: "pleat-docs",
    // Most sites that show a preview want a whole address.
    transformIndexHtml: () => [
      {
        tag: "meta",
        attrs: { property: "og:image", content: `${site ? site.replace(/\/?$/, "/") : ""}docs/screenshot.jpg` },
        injectTo: "head",
      },
    ],
    generateBundle() {
      if (!emit) return;
      for (const [fileName, source] of docsFiles()) this.emitFile({ type: "asset", fileName, source });
      if (!hasArchive) return;
      // Only what is committed, so that nobody's own files are published; and students get no solutions.
      const wanted = ["HEAD", ".", ":!web/tests/solutions"];
      const source = execFileSync("git", ["archive", "--format=zip", "--prefix=pleat/", ...wanted], {
        cwd: ROOT,
        maxBuffer: 2 ** 28,
      });
      this.emitFile({ type: "asset", fileName: ARCHIVE, source });
    },
  };
  return [virtualModule("site", () => ({ sourceUrl: repository || (hasArchive ? ARCHIVE : null) })), publisher];
}
