import type { JSX } from "preact";
import { useKeys } from "../lib/modes.ts";
import { Icon, type IconName } from "./icon.tsx";

export interface Action {
  label: string;
  icon: IconName;
  /** As `aria-keyshortcuts` spells them. */
  keys: string[];
  pressed?: boolean;
  run(): void;
}

export function playAction(playing: boolean, run: () => void): Action {
  return { label: playing ? "Pause" : "Play", icon: playing ? "pause" : "play", keys: ["Space"], run };
}

/** A row of buttons, whose keys work anywhere on the page. */
export function Actions({ actions }: { actions: Action[] }): JSX.Element {
  useKeys(Object.fromEntries(actions.flatMap(({ keys, run }) => keys.map((key) => [key, run]))));
  return (
    <fieldset class="controls" aria-label="Playback">
      {actions.map(({ label, icon, keys, pressed, run }) => (
        <button
          key={keys[0]}
          type="button"
          title={`${label} (${keys[0]})`}
          aria-keyshortcuts={keys.join(" ")}
          aria-pressed={pressed}
          onClick={run}
        >
          <Icon name={icon} />
          <span class="label">{label}</span>
        </button>
      ))}
    </fieldset>
  );
}
