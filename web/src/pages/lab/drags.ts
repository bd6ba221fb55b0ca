import { batch, signal } from "@preact/signals";
import type { Command } from "../../engine/protocol.ts";
import { briefMetres, type Drag } from "./link.ts";

/** The first frame at which two lists of drags differ, or null if they do not. */
export function firstDifference(a: Drag[], b: Drag[]): number | null {
  for (let at = 0; at < Math.max(a.length, b.length); at++) {
    if (a[at] !== b[at]) return Math.min(a[at]?.[0] ?? Infinity, b[at]?.[0] ?? Infinity);
  }
  return null;
}

/** The pulls that act on all panes, in order of frame. What a new one replaces can be brought back. */
export class Drags {
  readonly list = signal<Drag[]>([]);
  /** The list as it was before drags were last lost. */
  readonly replaced = signal<Drag[] | null>(null);
  /** How things stood when the present grab took hold. */
  #before: { frame: number; list: Drag[]; replaced: Drag[] | null } | null = null;

  begin(list: Drag[]): void {
    this.#before = null;
    this.#set(list, null);
  }

  /** Acts from `frame` on, in place of any later drags. A hold that ends in the frame where it began leaves no trace. */
  pull(frame: number, command: Command): void {
    const [list, replaced] = [this.list.value, this.replaced.value];
    const before = this.#before;
    this.#before = command.type === "grab" ? (before ?? { frame, list, replaced }) : null;
    if (command.type !== "grab" && before?.frame === frame) {
      this.#set(before.list, before.replaced);
      return;
    }
    // The live run uses the same digits as a link.
    const [x, y, z] = command.type === "grab" ? command.target.map(briefMetres) : [];
    const drag: Drag = command.type === "grab" ? [frame, command.vertex, x, y, z] : [frame];
    const losesSome = list.some(([stamp]) => stamp > frame);
    this.#set([...list.filter(([stamp]) => stamp < frame), drag], losesSome ? list : replaced);
  }

  clear(): void {
    this.#before = null;
    if (this.list.value.length > 0) this.#set([], this.list.value);
  }

  undo(): void {
    this.begin(this.replaced.value ?? this.list.value);
  }

  #set(list: Drag[], replaced: Drag[] | null): void {
    batch(() => {
      this.list.value = list;
      this.replaced.value = replaced;
    });
  }
}
