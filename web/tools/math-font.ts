// Formulas need a font with a MATH table, which many machines lack. The page carries the part of one that it uses.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import subsetFont from "subset-font";
import type { Plugin } from "vite";
import { readExercises } from "./exercises.ts";
import { readLessons } from "./lessons.ts";
import { readSources } from "./sources.ts";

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
  const html = JSON.stringify([readLessons(), readExercises(), readSources().methods]);
  const text = [...html.matchAll(/<math.*?<\/math>/g)].map(([math]) => math.replace(/<.*?>/g, "")).join("");
  return [...new Set(`${text}${VALUES}<>√`)].map((letter) => letter + italicOf(letter)).join("");
}

/** ASCII, Latin-1, accents and Greek; primes and letter-like signs; arrows and operators; bold and italic letters. */
const COMMON_RANGES = [
  [0x20, 0xff],
  [0x2c6, 0x3f5],
  [0x2016, 0x2134],
  [0x2190, 0x22ff],
  [0x27e8, 0x27e9],
  [0x1d400, 0x1d49b],
  [0x1d6a8, 0x1d71b],
];

function commonLetters(): string {
  const codes = COMMON_RANGES.flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, i) => first + i));
  return String.fromCodePoint(...codes);
}

const LETTERS: Record<string, (() => string) | undefined> = {
  "\0virtual:math-font.css": lettersInUse,
  "\0virtual:wide-math-font.css": commonLetters,
};

export const mathFont: Plugin = {
  name: "pleat-math-font",
  resolveId: (wanted) => (LETTERS[`\0${wanted}`] ? `\0${wanted}` : null),
  async load(wanted) {
    const letters = LETTERS[wanted];
    if (!letters) return null;
    const whole = readFileSync(fileURLToPath(import.meta.resolve(FONT)));
    // Names 13 and 14 are its licence.
    const part = await subsetFont(whole, letters(), { targetFormat: "woff2", preserveNameIds: [13, 14] });
    return `@font-face { font-family: Formulas; src: url(data:font/woff2;base64,${part.toString("base64")}); }`;
  },
};
