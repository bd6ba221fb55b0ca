import type { JSX } from "preact";
import { type Action, Actions, playAction } from "../../components/actions.tsx";
import type { Player } from "./player.ts";

export function Controls({ player }: { player: Player }): JSX.Element {
  const recording = player.recording.value;
  const openExports = (): void => {
    player.exporting.value = true;
  };
  const actions: Action[] = [
    playAction(!player.paused.value, () => player.togglePause()),
    { label: "Step", icon: "step", keys: ["."], run: () => player.step() },
    { label: "Reset", icon: "reset", keys: ["R"], run: () => player.reset() },
    { label: "Slow", icon: "slow", keys: ["S"], pressed: player.slow.value, run: () => player.toggleSlow() },
    recording
      ? { label: "End video", icon: "stop", keys: ["E"], pressed: true, run: () => recording.abort() }
      : { label: "Export", icon: "save", keys: ["E"], run: openExports },
  ];
  return <Actions actions={actions} />;
}
