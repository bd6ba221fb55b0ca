import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { Icon, type IconName } from "./icon.tsx";
import type { Player } from "./player.ts";

interface Action {
  label: string;
  icon: IconName;
  /** As `aria-keyshortcuts` spells it. */
  key: string;
  pressed?: boolean;
  run(): void;
}

function actionsOf(player: Player): Action[] {
  const paused = player.paused.value;
  return [
    {
      label: paused ? "Play" : "Pause",
      icon: paused ? "play" : "pause",
      key: "Space",
      run: () => player.togglePause(),
    },
    { label: "Step", icon: "step", key: ".", run: () => player.step() },
    { label: "Reset", icon: "reset", key: "R", run: () => player.reset() },
    { label: "Slow", icon: "slow", key: "S", pressed: player.slow.value, run: () => player.toggleSlow() },
  ];
}

function onKey(player: Player, event: KeyboardEvent): void {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key === " " ? "Space" : event.key.toUpperCase();
  // Space presses whichever control has the focus, and a field takes every key.
  const takers = key === "Space" ? "button, input, select, summary" : "input[type=number], select";
  if (event.target instanceof Element && event.target.closest(takers)) return;
  const action = actionsOf(player).find((candidate) => candidate.key === key);
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || action.icon === "step") action.run();
}

export function Controls({ player }: { player: Player }): JSX.Element {
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(player, event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, [player]);

  return (
    <fieldset class="controls" aria-label="Playback">
      {actionsOf(player).map(({ label, icon, key, pressed, run }) => (
        <button
          key={key}
          type="button"
          title={`${label} (${key})`}
          aria-keyshortcuts={key}
          aria-pressed={pressed}
          onClick={run}
        >
          <Icon name={icon} />
          {label}
        </button>
      ))}
    </fieldset>
  );
}
