import { useSignalEffect } from "@preact/signals";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Layer, LayerName } from "../sim/protocol.ts";
import { LAYERS, type LayerStyle, Overlay } from "../view/overlay.ts";
import type { Player } from "./player.ts";

const SWATCHES = { box: "M3 3h10v10H3z", line: "M3 12L13 4", tick: "M4 10l1-3M11 6v3" };

function Swatch({ colour, width, shape }: LayerStyle): JSX.Element {
  return (
    <svg class="swatch" viewBox="0 0 16 16" aria-hidden="true">
      <path d={SWATCHES[shape]} stroke={colour} stroke-width={width} />
    </svg>
  );
}

export function OverlaySwitches({ player }: { player: Player }): JSX.Element {
  const shown = player.layers.value;
  const toggle = (name: LayerName): void => {
    player.layers.value = shown.includes(name) ? shown.filter((other) => other !== name) : [...shown, name];
  };
  return (
    <fieldset>
      <legend>Overlays</legend>
      {LAYERS.map((layer) => (
        <label key={layer.name} class="switch">
          <input type="checkbox" checked={shown.includes(layer.name)} onChange={() => toggle(layer.name)} />
          <Swatch {...layer} />
          {layer.label}
        </label>
      ))}
    </fieldset>
  );
}

function tally(layer: Layer | undefined): string {
  if (!layer) return "…";
  const [drawn, total] = [layer.items.length / 6, layer.total].map((count) => count.toLocaleString("en"));
  return drawn === total ? total : `${drawn} of ${total}`;
}

/** Puts the overlays in the picture, and says what they are. */
export function Legend({ player }: { player: Player }): JSX.Element | null {
  const overlay = useMemo(() => new Overlay(), []);
  useSignalEffect(() => {
    overlay.show(player.layers.value, player.inspection.value, player.viewport.radius);
    player.viewport.showOverlay(overlay);
  });
  const shown = LAYERS.filter(({ name }) => player.layers.value.includes(name));
  if (shown.length === 0) return null;
  return (
    <ul class="legend" aria-label="Legend">
      {shown.map((layer) => (
        <li key={layer.name}>
          <Swatch {...layer} />
          {layer.label}: {tally(player.inspection.value[layer.name])}
        </li>
      ))}
    </ul>
  );
}
