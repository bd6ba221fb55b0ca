// The user's own files, with the choices made for them. They stay for as long as the page is loaded, whatever it shows.
import { signal } from "@preact/signals";
import type { Source } from "../../../engine/protocol.ts";

/** Past this, those that were opened first are forgotten. */
const MAX_BYTES = 256 * 2 ** 20;

/** By a label, which is the file's name unless another has that. */
export const shelf = signal<ReadonlyMap<string, Source>>(new Map());

export function labelOf(source: Source | undefined): string | undefined {
  return [...shelf.value].find(([, { file }]) => file === source?.file)?.[0];
}

/** Adds a source, or replaces that of the same file or label. Returns its label. */
export function shelve(source: Source, label = labelOf(source) ?? freeLabel(source.file.name)): string {
  const kept = new Map(shelf.value).set(label, source);
  for (const oldest of kept.keys()) {
    if (oldest !== label && bytesIn([...kept.values()]) > MAX_BYTES) kept.delete(oldest);
  }
  shelf.value = kept;
  return label;
}

export function fromShelf(label: string): Source {
  const source = shelf.value.get(label);
  if (source) return source;
  throw new Error(`${label}: not open in this tab. Files stay on your machine, so choose it again.`);
}

function freeLabel(name: string): string {
  let label = name;
  for (let copy = 2; shelf.value.has(label); copy++) label = `${name} (${copy})`;
  return label;
}

function bytesIn(sources: Source[]): number {
  return sources
    .flatMap((source) => [source.file, ...(source.meshes ?? []), ...((source.kind === "mesh" && source.looks) || [])])
    .reduce((sum, { bytes }) => sum + bytes.length, 0);
}
