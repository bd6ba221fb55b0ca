// What a visitor changes in a running scene, as messages for the worker.
import type { Parts } from "./control.ts";
import type { Engine } from "./engine.ts";

export type Edit =
  | { type: "add"; parts: Parts }
  | { type: "remove"; name: string }
  | { type: "attach"; body: string; pin: object }
  | { type: "set"; path: string; value: unknown };

/** Throws if it is refused, and then nothing has changed. */
export function applyEdit(engine: Engine, edit: Edit): void {
  switch (edit.type) {
    case "add":
      engine.add(edit.parts);
      break;
    case "remove":
      engine.remove(edit.name);
      break;
    case "attach":
      engine.attach(edit.body, edit.pin);
      break;
    case "set":
      engine.set(edit.path, edit.value);
      break;
  }
}
