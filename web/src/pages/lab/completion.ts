import { schema } from "virtual:schema";
import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { hoverTooltip } from "@codemirror/view";
import { explanationAt, suggestionsAt } from "./schema-help.ts";

function helpBox(help: string): HTMLElement {
  return Object.assign(document.createElement("div"), { className: "key-help", textContent: help });
}

function complete({ state, pos, explicit }: CompletionContext): CompletionResult | null {
  const { from, to, suggestions } = suggestionsAt(schema, state.doc.toString(), pos);
  // Unasked, it waits for a quote or a letter, and leaves a word alone once its closing quote has been typed.
  if (
    !explicit &&
    (from === pos || (state.sliceDoc(from, pos) === '"' && /[\w-]/.test(state.sliceDoc(from - 1, from))))
  )
    return null;
  const typed = state.sliceDoc(from, pos).replace('"', "").toLowerCase();
  const options = suggestions
    .filter(({ label }) => label.toLowerCase().includes(typed))
    .sort((a, b) => Number(b.label.startsWith(typed, 1)) - Number(a.label.startsWith(typed, 1)))
    .map(({ label, apply, help }) => ({ label, apply, info: help ? () => helpBox(help) : undefined }));
  // The word includes its closing quote, which the editor's own filter would take as typed.
  return { from, to, options, filter: false };
}

/** Completes a scene's keys and values, and explains the one under the pointer. */
export const sceneCompletion: Extension = [
  autocompletion({ override: [complete], icons: false }),
  hoverTooltip(({ state }, pos) => {
    const found = explanationAt(schema, state.doc.toString(), pos);
    return found && { pos: found.from, end: found.to, create: () => ({ dom: helpBox(found.help) }) };
  }),
];
