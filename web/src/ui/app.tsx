import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useCallback, useLayoutEffect } from "preact/hooks";
import { Controls } from "./controls.tsx";
import { DropZone, OpenButton } from "./files.tsx";
import { Gallery } from "./gallery.tsx";
import { Icon } from "./icon.tsx";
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
  const showMethods = useSignal(false);
  const methods = useSignal<typeof import("./methods.tsx") | null>(null);
  const toggleMethods = async (): Promise<void> => {
    try {
      methods.value ??= await import("./methods.tsx");
      showMethods.value = !showMethods.value;
    } catch {
      player.error.value = "The methods could not be downloaded; check the connection, and reload.";
    }
  };
  return (
    <div class="app">
      <header class="brand">
        <h1>
          <img src={logo} alt="" />
          Pleat
        </h1>
        <p class="wide-only">Cloth that never passes through itself, live in your browser.</p>
        <div class="tools">
          <OpenButton player={player} />
          <button type="button" aria-expanded={showMethods.value} onClick={toggleMethods}>
            <Icon name="methods" />
            Methods
          </button>
        </div>
      </header>
      {methods.value && <methods.value.Methods player={player} open={showMethods.value} />}
      <main class="stage">
        <Caption player={player} />
        <Picture player={player} />
        <footer>
          {methods.value && <methods.value.Legend player={player} />}
          <Controls player={player} />
          <StatusLine player={player} />
        </footer>
        <Warnings player={player} />
        <Alerts player={player} />
      </main>
      {!showMethods.value && <Gallery player={player} />}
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
      <p class="hint">Drag anything that moves, or beside it to look around.</p>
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
