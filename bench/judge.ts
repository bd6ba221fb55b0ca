// Judges the frames that any engine has written, in the same way.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { NATIVE } from "./engines.ts";
import { readSheets, type Sheet } from "./obj.ts";

export interface Verdict {
  /** The 99th percentile of the edges, in the worst frame. */
  stretch: number;
  frames: number;
  tangledFrames: number;
}

export function percentile(values: number[], percent: number): number {
  return Float64Array.from(values).sort()[Math.ceil((values.length * percent) / 100) - 1];
}

function edgeLengths(sheets: Sheet[]): number[] {
  return sheets.flatMap(({ points, triangles }) => {
    const lengths = new Map<number, number>();
    for (const corners of triangles) {
      for (const [k, a] of corners.entries()) {
        const b = corners[(k + 1) % 3];
        const length = Math.hypot(...points[a].map((x, axis) => x - points[b][axis]));
        lengths.set(Math.min(a, b) * points.length + Math.max(a, b), length);
      }
    }
    return [...lengths.values()];
  });
}

export function judge(folder: string, startPath: string): Verdict {
  const frames = readdirSync(folder)
    .filter((name) => name.endsWith(".obj") && name !== "frame_0000.obj")
    .map((name) => join(folder, name));
  const rest = edgeLengths(readSheets(startPath));
  const stretches = frames.map((path) =>
    percentile(
      edgeLengths(readSheets(path)).map((length, k) => length / rest[k] - 1),
      99,
    ),
  );
  const tangled = frames.filter((path) => spawnSync(NATIVE[0], ["check", path]).status !== 0);
  return { stretch: Math.max(0, ...stretches), frames: frames.length, tangledFrames: tangled.length };
}
