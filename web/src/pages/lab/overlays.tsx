import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { ITEM_LENGTH, type Layer, type LayerName, type Point } from "../../engine/protocol.ts";
import { formatNumber } from "../../lib/format.ts";
import { LAYERS, type LayerStyle, peakOf } from "../../view/overlay.ts";
import { letterOf } from "./names.ts";
import type { Props } from "./session.ts";

const SWATCHES = {
  box: "M3 3h10v10H3z",
  line: "M3 12L13 4",
  tick: "M4 10l1-3M11 6v3",
  arrow: "M3 13L13 3M8 4l5-1-1 5",
  cross: "M4 4l8 8M12 4l-8 8",
  gauge: "M2 13L8 3l6 10z",
};

function Swatch({ colour, width, shape }: LayerStyle): JSX.Element {
  return (
    <svg class="swatch" viewBox="0 0 16 16" aria-hidden="true">
      <path d={SWATCHES[shape]} stroke={colour} stroke-width={width} />
    </svg>
  );
}

export function Overlays({ session }: Props): JSX.Element {
  const { transport } = session;
  const shown = transport.layers.value;
  const toggle = (name: LayerName): void => {
    transport.layers.value = shown.includes(name) ? shown.filter((other) => other !== name) : [...shown, name];
    transport.refresh();
  };
  return (
    <>
      <fieldset>
        <legend>Draw over the picture</legend>
        {LAYERS.map((layer) => (
          <label key={layer.name} class="switch">
            <input type="checkbox" checked={shown.includes(layer.name)} onChange={() => toggle(layer.name)} />
            <Swatch {...layer} />
            {layer.label}
          </label>
        ))}
        <p class="note">
          Proximities are the features that touch in the frame on show or, inside a step, what the response last
          detected. The contacts under each picture are those that its solver worked on.
        </p>
        <p class="note">Zones, clusters and an active set appear only with a response that has them.</p>
      </fieldset>
      <Puller session={session} />
    </>
  );
}

/** Does with buttons what a drag does. */
function Puller({ session: { transport } }: Props): JSX.Element {
  const { bodies } = transport.panes.value[0].opened.layout;
  const vertices = bodies.flatMap((body) => body.vertices);
  const [vertex, setVertex] = useState(vertices[vertices.length >> 1]);
  const pull = (axis: number, sign: number): void => {
    const held = transport.pulling;
    const data = transport.panes.value[0].sight.value?.data ?? [];
    const [x, y, z] = held?.type === "grab" && held.vertex === vertex ? held.target : data.slice(1 + 3 * vertex);
    const target: Point = [x, y, z];
    target[axis] += 0.15 * sign * transport.screens.viewports[0].radius;
    transport.pull({ type: "grab", vertex, target });
  };
  return (
    <fieldset>
      <legend>Pull without a pointer</legend>
      <label class="field">
        Vertex
        <input
          type="number"
          min={0}
          max={vertices.at(-1)}
          value={vertex}
          onChange={(event) => setVertex(event.currentTarget.valueAsNumber)}
        />
      </label>
      <div class="row">
        {["x", "y", "z"].flatMap((name, axis) =>
          [-1, 1].map((sign) => (
            <button
              key={name + sign}
              type="button"
              disabled={!vertices.includes(vertex)}
              onClick={() => pull(axis, sign)}
            >
              {sign < 0 ? "−" : "+"}
              {name}
            </button>
          )),
        )}
        <button type="button" onClick={() => transport.pull({ type: "release" })}>
          Let go
        </button>
      </div>
    </fieldset>
  );
}

function tally(name: LayerName, layer: Layer | undefined): string {
  if (!layer) return "…";
  if (name === "strain") return `up to ${formatNumber(100 * peakOf(layer.items), 2)}%`;
  if (name === "forces") return `up to ${formatNumber(peakOf(layer.items))} N`;
  const drawn = layer.items.length / ITEM_LENGTH;
  return drawn < layer.total ? `${formatNumber(drawn)} of ${formatNumber(layer.total)}` : formatNumber(layer.total);
}

/** With a figure for each pane. */
export function Legend({ session: { transport } }: Props): JSX.Element | null {
  const shown = LAYERS.filter(({ name }) => transport.layers.value.includes(name));
  const panes = transport.panes.value;
  if (shown.length === 0) return null;
  const tallies = (name: LayerName): string =>
    panes
      .map(
        ({ sight }, k) => (panes.length > 1 ? `${letterOf(k)}\u00a0` : "") + tally(name, sight.value?.inspection[name]),
      )
      .join(" · ");
  return (
    <ul class="legend" aria-label="Legend">
      {shown.map((layer) => (
        <li key={layer.name}>
          <Swatch {...layer} />
          {layer.label}
          {layer.name === "strain" && " (red stretched, blue squeezed)"}
          {layer.name !== "wireframe" && `: ${tallies(layer.name)}`}
        </li>
      ))}
    </ul>
  );
}
