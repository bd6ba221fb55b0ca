// Formulas need a font with a MATH table, which many machines lack. The page carries the part of one that it uses.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import subsetFont from "subset-font";
import type { Plugin } from "vite";
import { readLessons } from "./lessons.ts";
import { readSources } from "./sources.ts";

const ID = "virtual:math-font.css";
const FONT = "@fontsource/stix-two-math/files/stix-two-math-latin-400-normal.woff2";
/** What a placeholder may become. */
const VALUES = "0123456789.,−e…∞ none";

/** A browser draws a lone letter with its italic twin from Unicode's mathematical alphabets. */
function italicOf(letter: string): string {
  const from = (first: string, italic: number): string =>
    String.fromCodePoint(italic + letter.charCodeAt(0) - first.charCodeAt(0));
  if (/[A-Z]/.test(letter)) return from("A", 0x1d434);
  if (/[a-z]/.test(letter)) return letter === "h" ? "ℎ" : from("a", 0x1d44e);
  if (/[α-ω]/.test(letter)) return from("α", 0x1d6fc);
  return letter === "∂" ? "𝜕" : "";
}

function lettersInUse(): string {
  const html = JSON.stringify([readLessons(), readSources().methods]);
  const text = [...html.matchAll(/<math.*?<\/math>/g)].map(([math]) => math.replace(/<.*?>/g, "")).join("");
  return [...new Set(`${text}${VALUES}<>√`)].map((letter) => letter + italicOf(letter)).join("");
}

export const mathFont: Plugin = {
  name: "pleat-math-font",
  resolveId: (wanted) => (wanted === ID ? `\0${ID}` : null),
  async load(wanted) {
    if (wanted !== `\0${ID}`) return null;
    const whole = readFileSync(fileURLToPath(import.meta.resolve(FONT)));
    // Names 13 and 14 are its licence.
    const part = await subsetFont(whole, lettersInUse(), { targetFormat: "woff2", preserveNameIds: [13, 14] });
    return `@font-face { font-family: Formulas; src: url(data:font/woff2;base64,${part.toString("base64")}); }`;
  },
};
