import { Marked, type RendererObject, type TokenizerAndRendererExtension } from "marked";
import temml from "temml";
import { PLACEHOLDER } from "./lesson.ts";

function render(tex: string, displayMode: boolean): string {
  try {
    return temml.renderToString(tex, { displayMode, throwOnError: true, wrap: "none" });
  } catch (cause) {
    throw new Error(`the formula ${tex} cannot be read: ${(cause as Error).message.trim()}`, { cause });
  }
}

function toMathml(tex: string, displayMode: boolean): string {
  // A placeholder passes through TeX as text, and comes out as a number.
  const marked = tex.replace(PLACEHOLDER, (_, name, decimals) => `\\text{@${name}${decimals ? `:${decimals}` : ""}@}`);
  return render(marked, displayMode)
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

const escaped = (text: string): string => text.replace(/[&<>"']/g, (letter) => `&#${letter.charCodeAt(0)};`);

// A file may be anyone's. So its HTML is shown as text, a link runs no script, and an image calls no host.
const AS_TEXT: RendererObject = {
  html: ({ text, block }) => (block ? `<p>${escaped(text)}</p>` : escaped(text)),
  // After a tag such as <script> or <code>, Marked would pass the text on as it is.
  text: (token) => ("escaped" in token && token.escaped ? escaped(token.text) : false),
  link({ href, tokens }) {
    return /^(https?:\/\/|mailto:|#)/i.test(href) ? false : this.parser.parseInline(tokens);
  },
  image: ({ href, text }) =>
    /^data:image\//i.test(href) ? `<img src="${escaped(href)}" alt="${escaped(text)}">` : escaped(text),
};

const markdown = new Marked({ extensions: EXTENSIONS, renderer: AS_TEXT });

/** Markdown with TeX between dollars, as HTML and MathML. No script or font is needed to show it. */
export function toHtml(text: string): string {
  // `markdown.parse` would end the message about a wrong formula by asking for a report to Marked's authors.
  const html = markdown.parser(markdown.lexer(text));
  // Filling in a placeholder, or leaving out a section, must never cut into a tag.
  return html.replace(/<[^>]*>/g, (tag) => tag.replaceAll("{", "&#123;"));
}

/** The text under each `## ` heading, and under "" what comes before the first. */
export function sectionsOf(text: string): Record<string, string | undefined> {
  const [lead, ...rest] = text.split(/^## +(.*?) *$/m);
  return Object.fromEntries([["", lead], ...rest.flatMap((part, at) => (at % 2 === 0 ? [[part, rest[at + 1]]] : []))]);
}
