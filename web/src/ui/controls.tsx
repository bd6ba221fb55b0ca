import type { JSX } from "preact";
import { type Action, Actions, playAction } from "../parts/actions.tsx";
import type { Player } from "./player.ts";

export function Controls({ player }: { player: Player }): JSX.Element {
  const actions: Action[] = [
    playAction(!player.paused.value, () => player.togglePause()),
    { label: "Step", icon: "step", keys: ["."], run: () => player.step() },
    { label: "Reset", icon: "reset", keys: ["R"], run: () => player.reset() },
    { label: "Slow", icon: "slow", keys: ["S"], pressed: player.slow.value, run: () => player.toggleSlow() },
  ];
  return <Actions actions={actions} />;
}
