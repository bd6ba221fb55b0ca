// What can be done with a lone mesh. It is downloaded when the first one is opened.
import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Drop, Layout, Source } from "../../../engine/protocol.ts";
import type { Player } from "../player.ts";
import { saveScene } from "./save.ts";
import "./files.css";

const USES = { cloth: "Cloth", soft: "Soft body", rigid: "Rigid body", obstacle: "Obstacle" };

interface Props {
  player: Player;
  source: Source & { kind: "mesh" };
  layout: Layout;
}

export function MeshTools({ player, source, layout }: Props): JSX.Element {
  const [wantsPins, setPinning] = useState(false);
  const { fit = true, upright = false, pins = [] } = source.drop ?? {};
  const { use, seemsZUp } = layout.dropped ?? {};
  // Under an obstacle, a click would land on the sheet, whose vertices are not the mesh's.
  const pinning = wantsPins && use !== "obstacle";

  // Choices add up while the next run is loading. One that is refused leaves the last run playing.
  const choose = (change: (before: Drop) => Drop): void => {
    const asked = player.asked?.kind === "mesh" && player.asked.file === source.file ? player.asked : source;
    const drop = { ...asked.drop, ...change(asked.drop ?? {}) };
    void player.reopen({ ...source, drop }, pinning && drop.use !== "obstacle" && drop.fit === source.drop?.fit);
  };
  const togglePin = (vertex: number): void =>
    choose(({ pins = [] }) => ({
      pins: pins.includes(vertex) ? pins.filter((pin) => pin !== vertex) : [...pins, vertex],
    }));

  const playing = !player.paused.value;
  useLayoutEffect(() => setPinning((on) => on && !playing), [playing]);
  useLayoutEffect(() => {
    player.onPick = pinning ? togglePin : null;
    return () => {
      player.onPick = null;
    };
  });
  const togglePinning = (): void => {
    player.paused.value = !pinning;
    player.reset();
    setPinning(!pinning);
  };

  return (
    <fieldset class="mesh-tools" aria-label="Your mesh">
      <select
        aria-label="Use it as"
        value={use}
        onChange={({ currentTarget }) => {
          const wanted = currentTarget.value as Drop["use"];
          currentTarget.value = use ?? ""; // Until it has opened.
          choose(() => ({ use: wanted }));
        }}
      >
        {Object.entries(USES).map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
      <button type="button" aria-pressed={fit} onClick={() => choose(() => ({ fit: !fit }))}>
        Fit to size
      </button>
      <button type="button" aria-pressed={upright} onClick={() => choose(() => ({ upright: !upright }))}>
        Turn upright
      </button>
      <button type="button" aria-pressed={pinning} disabled={use === "obstacle"} onClick={togglePinning}>
        Place pins
      </button>
      <button type="button" onClick={() => player.attempt(saveScene(player.current.value?.workshop.source ?? source))}>
        Save scene
      </button>
      <p role="status">
        {pinning
          ? `Click to pin or unpin a vertex, then play. Pinned: ${pins.length}.`
          : seemsZUp && !upright && "It seems to have z up. Turn it upright?"}
      </p>
    </fieldset>
  );
}
