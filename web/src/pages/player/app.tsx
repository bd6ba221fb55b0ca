import type { JSX } from "preact";
import { useCallback, useLayoutEffect } from "preact/hooks";
import { useTitle } from "../../components/bar.tsx";
import logo from "../../components/logo.svg";
import { ifWebGl, Refusal } from "../../components/refusal.tsx";
import { TetherLine } from "../../components/tether.tsx";
import { hashOf, type PageProps } from "../../lib/route.ts";
import { Controls } from "./controls.tsx";
import { ExportsSlot, MeshToolsSlot } from "./files/lazy.tsx";
import { labelOf } from "./files/shelf.ts";
import { DropZone, OpenButton } from "./files.tsx";
import { Gallery, shownScene } from "./gallery.tsx";
import { Player } from "./player.ts";
import { openRoute } from "./routes.ts";
import { Alerts, StatusLine, Warnings } from "./status.tsx";

interface Props {
  player: Player;
}

const lasting = ifWebGl(() => new Player());

export function Page({ route }: PageProps): JSX.Element {
  return lasting ? <App player={lasting} route={route} /> : <Refusal feature="WebGL 2" />;
}

function App({ player, route }: Props & PageProps): JSX.Element {
  useLayoutEffect(() => void openRoute(player), [player, route]);
  useLayoutEffect(() => () => player.close(), [player]);
  useTitle(player.current.value?.run.layout.name);
  const scene = shownScene(player);
  const file = labelOf(player.current.value?.source);
  return (
    <div class="app">
      <header class="brand">
        <h1>
          <img src={logo} alt="" />
          Pleat
        </h1>
        <p class="wide-only">Cloth that never passes through itself, live in your browser.</p>
        <div class="tools">
          <a href={hashOf("/lab", file ? { file } : { scene: scene?.id ?? false })}>Lab</a>
          <a href="#/lessons">Lessons</a>
          <OpenButton player={player} />
        </div>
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
      <ExportsSlot player={player} />
    </div>
  );
}

function Caption({ player }: Props): JSX.Element {
  const current = player.current.value;
  const loading = player.loading.value;
  const hint = shownScene(player)?.watch ?? "Drag anything that moves, or beside it to look around.";
  return (
    <div class="caption" aria-live="polite">
      <h2>{current && (current.run.layout.name || current.id)}</h2>
      <p>{loading ? `Opening ${loading}…` : current?.run.layout.description}</p>
      {current?.source.kind !== "mesh" && <p class="hint">{hint}</p>}
      <MeshToolsSlot player={player} />
    </div>
  );
}

function Picture({ player }: Props): JSX.Element {
  const mount = useCallback((holder: HTMLElement | null) => holder?.prepend(player.viewport.element), [player]);
  return (
    <div class="picture" ref={mount}>
      <TetherLine tether={player.tether.value} />
    </div>
  );
}
