// The one row of tools, and the trays that open from it.
import type { JSX } from "preact";
import { type Action, actionButton, playAction, useActionKeys } from "../../components/actions.tsx";
import { useKeys } from "../../lib/modes.ts";
import { ShareButton } from "./play/sharing.tsx";
import type { Toy } from "./play/toys.ts";
import type { Current, Player, Tray } from "./player.ts";

export function Controls({ player, current }: { player: Player; current: Current }): JSX.Element {
  const { tools } = current;
  const { ports } = current.workshop;
  const [tray, inHand, recording] = [player.tray.value, tools.inHand.value, player.recording.value];
  const show = (next: Tray | null): void => {
    player.tray.value = next;
    tools.inHand.value = null;
  };
  const opener = (name: Tray, label: string, key: string): Action => ({
    label,
    icon: name,
    keys: [key],
    expanded: tray === name,
    run: () => show(tray === name ? null : name),
  });
  const toy = (name: Toy, label: string, key: string): Action => ({
    label,
    icon: name,
    keys: [key],
    pressed: inHand === name,
    run: () => {
      player.tray.value = "add";
      tools.inHand.value = name;
      tools.add(name);
    },
  });
  const pin = (): void => {
    show(null);
    if (inHand !== "pin") tools.inHand.value = "pin";
  };
  const openExports = (): void => {
    show(null);
    player.exporting.value = true;
  };

  // In the trainer, the pointer is busy with the instruments.
  const toys = ports ? [] : [toy("ball", "Ball", "B"), toy("box", "Box", "X"), toy("sheet", "Sheet", "H")];
  const building: Action[] = [
    opener("add", "Add", "A"),
    { label: "Pin", icon: "pin", keys: ["N"], pressed: inHand === "pin", run: pin },
  ];
  const row: Action[] = [
    playAction(!player.paused.value, () => player.togglePause()),
    { label: "Reset", icon: "reset", keys: ["R"], run: () => player.reset() },
    ...(ports ? [] : building),
    opener("adjust", "Adjust", "F"),
  ];
  const last: Action = recording
    ? { label: "End video", icon: "stop", keys: ["E"], pressed: true, run: () => recording.abort() }
    : opener("more", "More", "M");
  const more: Action[] = [
    { label: "Step", icon: "step", keys: ["."], run: () => player.step() },
    { label: "Slow", icon: "slow", keys: ["S"], pressed: player.slow.value, run: () => player.toggleSlow() },
    { label: "Export", icon: "save", keys: ["E"], run: openExports },
  ];
  useActionKeys([...row, ...toys, ...more, last]);
  useKeys({ Escape: () => show(null) });
  const open = tray === "add" ? toys : tray === "more" ? more : [];
  return (
    <div class="docks">
      <fieldset class="dock" aria-label="Tools">
        {row.map(actionButton)}
        <ShareButton player={player} current={current} />
        {actionButton(last)}
      </fieldset>
      {open.length > 0 && (
        <fieldset class={`dock tray ${tray}`} aria-label={tray === "add" ? "Add" : "More"}>
          {open.map(actionButton)}
        </fieldset>
      )}
    </div>
  );
}
