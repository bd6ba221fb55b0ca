// What can be done with a lone mesh. It is downloaded when the first one is opened.
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { Choice } from "../../../components/choice.tsx";
import { rigOf } from "../../../engine/gltf/document.ts";
import type { Drop, Layout, Source } from "../../../engine/protocol.ts";
import { clipChoices } from "../play/wardrobe.tsx";
import type { Player } from "../player.ts";
import { saveScene } from "./save.ts";
import "./files.css";

const USES = { cloth: "Cloth", soft: "Soft body", rigid: "Rigid body", obstacle: "Obstacle" };

const GARMENTS = { skirt: "Skirt", cape: "Cape", both: "Skirt and cape" };

/** On an obstacle or a figure, a click would land on cloth whose vertices are not the mesh's. */
const takesPins = (use: Drop["use"]): boolean => use !== "obstacle" && use !== "figure";

interface Props {
  player: Player;
  source: Source & { kind: "mesh" };
  layout: Layout;
}

export function MeshTools({ player, source, layout }: Props): JSX.Element {
  const [wantsPins, setPinning] = useState(false);
  const { fit = true, upright = false, pins = [], clip = 0, garment = "skirt" } = source.drop ?? {};
  const { clips } = useMemo(() => rigOf(source.file.bytes), [source.file]);
  const { use, seemsZUp } = layout.dropped ?? {};
  const pinning = wantsPins && takesPins(use);

  // Choices add up while the next run is loading. One that is refused leaves the last run playing.
  const choose = (change: (before: Drop) => Drop): void => {
    const asked = player.asked?.kind === "mesh" && player.asked.file === source.file ? player.asked : source;
    const drop = { ...asked.drop, ...change(asked.drop ?? {}) };
    void player.reopen({ ...source, drop }, pinning && takesPins(drop.use) && drop.fit === source.drop?.fit);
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
    <fieldset class="choices mesh-tools" aria-label="Your mesh" aria-busy={player.loading.value !== null}>
      <Choice
        label="Use it as"
        value={use ?? ""}
        options={clips.length > 0 ? { ...USES, figure: "Figure" } : USES}
        choose={(wanted) => choose(() => ({ use: wanted as Drop["use"] }))}
      />
      {use === "figure" && (
        <>
          <Choice
            label="Clip"
            value={String(clip)}
            options={clipChoices(clips)}
            choose={(index) => choose(() => ({ clip: Number(index) }))}
          />
          <Choice
            label="Garment"
            value={garment}
            options={GARMENTS}
            choose={(wanted) => choose(() => ({ garment: wanted as Drop["garment"] }))}
          />
        </>
      )}
      <button type="button" aria-pressed={fit} onClick={() => choose(() => ({ fit: !fit }))}>
        Fit to size
      </button>
      <button type="button" aria-pressed={upright} onClick={() => choose(() => ({ upright: !upright }))}>
        Turn upright
      </button>
      <button type="button" aria-pressed={pinning} disabled={!takesPins(use)} onClick={togglePinning}>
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
