import type { JSX } from "preact";
import { useCallback, useLayoutEffect } from "preact/hooks";
import { Controls } from "./controls.tsx";
import { DropZone, OpenButton } from "./files.tsx";
import { Gallery } from "./gallery.tsx";
import logo from "./logo.svg";
import type { Player } from "./player.ts";
import { Alerts, StatusLine, Warnings } from "./status.tsx";

interface Props {
  player: Player;
}

export function App({ player }: Props): JSX.Element {
  const name = player.current.value?.run.layout.name;
  useLayoutEffect(() => {
    document.title = name ? `${name} · Pleat` : "Pleat";
  }, [name]);
  return (
    <div class="app">
      <header class="brand">
        <h1>
          <img src={logo} alt="" />
          Pleat
        </h1>
        <p class="wide-only">Cloth that never passes through itself, live in your browser.</p>
        <OpenButton player={player} />
      </header>
      <main class="stage">
        <Caption player={player} />
        <Picture player={player} />
        <footer>
          <Controls player={player} />
          <StatusLine player={player} />
        </footer>
        <Warnings player={player} />
        <Alerts player={player} />
      </main>
      <Gallery player={player} />
      <DropZone player={player} />
    </div>
  );
}

function Caption({ player }: Props): JSX.Element {
  const current = player.current.value;
  const loading = player.loading.value;
  return (
    <div class="caption" aria-live="polite">
      <h2>{current && (current.run.layout.name || current.id)}</h2>
      <p>{loading ? `Opening ${loading}…` : current?.run.layout.description}</p>
      <p class="hint">Drag the cloth, or beside it to look around.</p>
    </div>
  );
}

function Picture({ player }: Props): JSX.Element {
  const mount = useCallback((holder: HTMLElement | null) => holder?.prepend(player.viewport.element), [player]);
  return (
    <div class="picture" ref={mount}>
      <TetherLine player={player} />
    </div>
  );
}

/** The grab is a spring of limited force, and this line shows how far it is stretched. */
function TetherLine({ player }: Props): JSX.Element | null {
  if (!player.tether.value) return null;
  const { vertex, target } = player.tether.value;
  return (
    <svg class="tether" aria-hidden="true">
      <line x1={vertex.x} y1={vertex.y} x2={target.x} y2={target.y} />
      <circle class="target" cx={target.x} cy={target.y} r="11" />
      <circle class="vertex" cx={vertex.x} cy={vertex.y} r="4" />
    </svg>
  );
}
