import { Marked, type TokenizerAndRendererExtension } from "marked";
import temml from "temml";
import { PLACEHOLDER } from "../src/lessons/lesson.ts";

function toMathml(tex: string, displayMode: boolean): string {
  // A placeholder passes through TeX as text, and comes out as a number.
  const marked = tex.replace(PLACEHOLDER, (_, name, decimals) => `\\text{@${name}${decimals ? `:${decimals}` : ""}@}`);
  const mathml = temml.renderToString(marked, { displayMode, throwOnError: true, wrap: "none" });
  return mathml
    .replace(/<mtext[^>]*>@([\w:]+)@<\/mtext>/g, "<mn>{{$1}}</mn>")
    .replace(/ (style="display:block math;"|display="block")/g, "");
}

const EXTENSIONS: TokenizerAndRendererExtension[] = [
  {
    name: "formulas",
    level: "block",
    tokenizer(source) {
      const [raw, text] = /^\$\$([^$]+)\$\$\s*/.exec(source) ?? [];
      return raw ? { type: "formulas", raw, text } : undefined;
    },
    // Each line is a formula of its own, so that a narrow screen can wrap between them.
    renderer: ({ text }) =>
      `<div class="formula" tabindex="0">${text
        .trim()
        .split("\n")
        .map((line: string) => toMathml(line, true))
        .join(" ")}</div>`,
  },
  {
    name: "symbols",
    level: "inline",
    start: (source) => source.indexOf("$"),
    tokenizer(source) {
      const [raw, text] = /^\$([^$]+)\$/.exec(source) ?? [];
      return raw ? { type: "symbols", raw, text } : undefined;
    },
    renderer: ({ text }) => toMathml(text, false),
  },
];

const markdown = new Marked({ extensions: EXTENSIONS });

/** Markdown with TeX between dollars, as HTML and MathML. No script or font is needed to show it. */
export function toHtml(text: string): string {
  return markdown.parse(text, { async: false });
}

/** The text under each `## ` heading, and under "" what comes before the first. */
export function sectionsOf(text: string): Record<string, string | undefined> {
  const [lead, ...rest] = text.split(/^## +(.*?) *$/m);
  return Object.fromEntries([["", lead], ...rest.flatMap((part, at) => (at % 2 === 0 ? [[part, rest[at + 1]]] : []))]);
}
