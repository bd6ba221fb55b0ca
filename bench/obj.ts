// Frames as OBJ files, the one form in which every engine's result is judged.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export type Triple = [number, number, number];

export interface Sheet {
  points: Triple[];
  triangles: Triple[];
}

export function framePath(folder: string, frame: number): string {
  return join(folder, `frame_${String(frame).padStart(4, "0")}.obj`);
}

/** Reads what `pleat run` or `writeSheets` wrote. */
export function readSheets(path: string): Sheet[] {
  const sheets: Sheet[] = [];
  let first = 1;
  for (const line of readFileSync(path, "utf8").split("\n")) {
    const [keyword, ...words] = line.split(" ");
    const sheet = sheets.at(-1);
    if (keyword === "o") {
      first += sheet?.points.length ?? 0;
      sheets.push({ points: [], triangles: [] });
    }
    if (keyword === "v") sheet?.points.push(words.map(Number) as Triple);
    if (keyword === "f") sheet?.triangles.push(words.map((word) => Number.parseInt(word, 10) - first) as Triple);
  }
  return sheets;
}

export function writeSheets(path: string, sheets: Sheet[]): void {
  let first = 1;
  const text = sheets.map(({ points, triangles }, k) => {
    const faces = triangles.map((corners) => `f ${corners.map((i) => i + first).join(" ")}\n`);
    first += points.length;
    return `o sheet-${k}\n${points.map((point) => `v ${point.join(" ")}\n`).join("")}${faces.join("")}`;
  });
  writeFileSync(path, text.join(""));
}
