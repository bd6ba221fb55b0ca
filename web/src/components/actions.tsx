import type { JSX } from "preact";
import { useKeys } from "../lib/modes.ts";
import { Icon, type IconName } from "./icon.tsx";

export interface Action {
  label: string;
  icon: IconName;
  /** As `aria-keyshortcuts` spells them. */
  keys: string[];
  pressed?: boolean;
  /** For one that opens a tray. */
  expanded?: boolean;
  run(): void;
}

export function playAction(playing: boolean, run: () => void): Action {
  return { label: playing ? "Pause" : "Play", icon: playing ? "pause" : "play", keys: ["Space"], run };
}

/** Their keys then work anywhere on the page, whether or not their buttons show. */
export function useActionKeys(actions: Action[]): void {
  useKeys(Object.fromEntries(actions.flatMap(({ keys, run }) => keys.map((key) => [key, run]))));
}

export function actionButton({ label, icon, keys, pressed, expanded, run }: Action): JSX.Element {
  return (
    <button
      key={keys[0]}
      type="button"
      title={`${label} (${keys[0]})`}
      aria-keyshortcuts={keys.join(" ")}
      aria-pressed={pressed}
      aria-expanded={expanded}
      onClick={run}
    >
      <Icon name={icon} />
      <span class="label">{label}</span>
    </button>
  );
}

/** A row of buttons with their keys. */
export function Actions({ actions }: { actions: Action[] }): JSX.Element {
  useActionKeys(actions);
  return (
    <fieldset class="controls" aria-label="Playback">
      {actions.map(actionButton)}
    </fieldset>
  );
}
