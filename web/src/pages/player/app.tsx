import type { JSX } from "preact";
import { useCallback, useLayoutEffect } from "preact/hooks";
import { useTitle } from "../../components/bar.tsx";
import logo from "../../components/logo.svg";
import { ifWebGl, Refusal } from "../../components/refusal.tsx";
import { TetherLine } from "../../components/tether.tsx";
import type { PageProps } from "../../lib/route.ts";
import { Controls } from "./controls.tsx";
import { ExportsSlot, MeshToolsSlot, TrainerSlot } from "./files/lazy.tsx";
import { DropZone, OpenButton } from "./files.tsx";
import { Gallery, OtherSize, shownScene } from "./gallery.tsx";
import { Adjust } from "./play/adjust.tsx";
import { LabLink, useBuiltAddress } from "./play/sharing.tsx";
import { Wardrobe } from "./play/wardrobe.tsx";
import { type Current, Player } from "./player.ts";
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
  const current = player.current.value;
  return (
    <div class="app">
      <header class="brand">
        <h1>
          <img src={logo} alt="" />
          Pleat
        </h1>
        <p class="wide-only">Cloth that never passes through itself, live in your browser.</p>
        <div class="tools">
          <LabLink player={player} />
          <a href="#/lessons">Lessons</a>
          <OpenButton player={player} />
        </div>
      </header>
      <main class="stage">
        <Caption player={player} />
        <Picture player={player} />
        <footer>
          {current && <Controls player={player} current={current} />}
          <StatusLine player={player} />
        </footer>
        {current && player.tray.value === "adjust" && <Adjust player={player} workshop={current.workshop} />}
        <TrainerSlot player={player} />
        <Warnings player={player} />
        <Alerts player={player} />
      </main>
      <Gallery player={player} />
      <DropZone player={player} />
      <ExportsSlot player={player} />
      <Address player={player} />
    </div>
  );
}

/** A component of its own, so that a drag which changes the address does not render the whole page. */
function Address({ player }: Props): null {
  useBuiltAddress(player);
  return null;
}

const HINTS = {
  ball: "Tap where the next ball is to go.",
  box: "Tap where the next box is to go.",
  sheet: "Tap where the next sheet is to fall.",
  pin: "Tap to pin or unpin, or drag to hang it up.",
};

function hintFor(player: Player, { tools, workshop, source }: Current): string | undefined {
  if (tools.inHand.value) return HINTS[tools.inHand.value];
  if (workshop.ports) return "Tap the intestine to reach it. Drag to steer.";
  if (source.kind === "mesh") return undefined;
  return shownScene(player)?.watch ?? "Drag anything, or beside it to look around.";
}

function Caption({ player }: Props): JSX.Element {
  const current = player.current.value;
  const loading = player.loading.value;
  const hint = current && hintFor(player, current);
  return (
    <div class="caption" aria-live="polite">
      <h2>{current && (current.run.layout.name || current.id)}</h2>
      <p>{loading ? `Opening ${loading}…` : current?.run.layout.description}</p>
      {hint && <p class="hint">{hint}</p>}
      <OtherSize player={player} />
      {current && <Wardrobe player={player} current={current} />}
      <MeshToolsSlot player={player} />
    </div>
  );
}

function Picture({ player }: Props): JSX.Element {
  const mount = useCallback((holder: HTMLElement | null) => holder?.prepend(player.viewport.element), [player]);
  return (
    <div class="picture" ref={mount}>
      <TetherLine tether={player.tether.value} />
      {shownScene(player)?.isLabelled && !player.current.value?.workshop.settings.value.fabric && (
        <Labels player={player} />
      )}
    </div>
  );
}

/** Each of the scene's own bodies has its name over its middle vertex. */
function Labels({ player }: Props): JSX.Element[] {
  const { stage, grab } = player.viewport;
  const count = player.current.value?.workshop.loaded.bodies.length;
  if (player.drawn.value === 0 || !stage) return [];
  return stage.layout.bodies.slice(0, count).map(({ name, vertices }) => {
    const { x, y } = grab.onCanvas(stage.bodies.position(vertices[vertices.length >> 1]));
    return (
      <span key={name} class="body-label" style={{ left: `${Math.round(x)}px`, top: `${Math.round(y)}px` }}>
        {name}
      </span>
    );
  });
}
