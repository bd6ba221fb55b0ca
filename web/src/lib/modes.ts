// How the page is delivered: by itself, on a projector, or in a frame of someone else's page.
import { effect, signal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { currentRoute, type Route, rewriteAddress } from "./route.ts";

export const projector = signal(false);
export const embedded = signal(false);

effect(() => {
  document.documentElement.classList.toggle("projector", projector.value);
  document.documentElement.classList.toggle("embedded", embedded.value);
});

/** So that a reload keeps them. */
function writeModes(): void {
  const { path, query } = currentRoute();
  const modes = modeQuery();
  if (Object.entries(modes).every(([name, isOn]) => query.has(name) === isOn)) return;
  rewriteAddress(path, { ...Object.fromEntries(query), ...modes });
}

/** A mode, once asked for, lasts through the links that are followed from there. */
export function followModes({ query }: Route): void {
  projector.value ||= query.has("projector");
  embedded.value ||= query.has("embed");
  writeModes();
}

export function toggleProjector(): void {
  projector.value = !projector.value;
  writeModes();
}

export function modeQuery(): { projector: boolean; embed: boolean } {
  return { projector: projector.value, embed: embedded.value };
}

export function prefersStillness(): boolean {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

const TYPED_INTO = "input:not([type=checkbox], [type=radio], [type=range]), select, textarea, [contenteditable]";
const KNOBS = "input[type=range], input[type=radio]";
const SLIDE_KEYS = /^(Space|Page|Arrow)/;

/** Runs the action for a key, named as in `aria-keyshortcuts`, unless the control in focus has a use for it. */
export function useKeys(actions: Record<string, (() => void) | undefined>): void {
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent): void => {
      if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
      const key = event.key === " " ? "Space" : event.key.length === 1 ? event.key.toUpperCase() : event.key;
      const isIn = (selector: string): boolean => event.target instanceof Element && !!event.target.closest(selector);
      // A clicker sends the page keys or the sideways arrows, and must work wherever the focus was left. A drop-down,
      // and on a projector any knob, still has the up and down arrows.
      const isClicker =
        key.startsWith("Page") ||
        (/^Arrow(Left|Right)$/.test(key) && (isIn("select") || (projector.value && isIn(KNOBS))));
      const taken = isClicker
        ? isIn("[contenteditable], textarea")
        : isIn(TYPED_INTO) ||
          (key === "Space" && isIn("button, input, summary")) ||
          (key.startsWith("Arrow") && isIn("input, canvas"));
      if (taken || isIn("dialog") || !actions[key]) return;
      // Firefox moves a drop-down's value even if the key's default is prevented.
      if (isClicker && event.target instanceof HTMLSelectElement) event.target.blur();
      if (embedded.value && SLIDE_KEYS.test(key)) {
        if (isClicker && isIn(`select, ${KNOBS}`)) {
          event.preventDefault();
          parent.focus();
        }
        return;
      }
      event.preventDefault();
      if (!event.repeat || !["Space", "R", "S", "P"].includes(key)) actions[key]();
    };
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  });
}

// A frame that has been clicked holds the keyboard, so it hands it back to the slides around it.
addEventListener("pointerup", ({ target }) => {
  if (!embedded.value || (target instanceof Element && target.closest(`${TYPED_INTO}, dialog`))) return;
  setTimeout(() => parent.focus());
});

// The wheel scrolls the page around a frame; with Ctrl, or as a pinch, it zooms.
addEventListener("wheel", (event) => embedded.value && !event.ctrlKey && event.stopPropagation(), {
  capture: true,
  passive: true,
});
