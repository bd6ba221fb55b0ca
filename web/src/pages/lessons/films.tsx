// The 3D view of a lesson that names a scene.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { ifWebGl, Refusal } from "../../components/refusal.tsx";
import { viewPicture } from "../../engine/picture.ts";
import { projector } from "../../lib/modes.ts";
import { Overlay } from "../../view/overlay.ts";
import { Viewport } from "../../view/viewport.ts";
import { wireframeOf } from "../lab/wireframe.ts";
import type { Film } from "./experiments/outcome.ts";

/** They last as long as the page, since a browser gives it few WebGL contexts. */
const viewports: Viewport[] = [];
const overlays: Overlay[] = [];
/** The one that was turned last, whose camera the others take. */
let leader = 0;
let isDue = false;

function drawSoon(): void {
  if (isDue) return;
  isDue = true;
  requestAnimationFrame(() => {
    isDue = false;
    viewports[leader].draw();
    for (const other of viewports.filter((_, index) => index !== leader)) {
      other.pose = viewports[leader].pose;
      other.draw();
    }
  });
}

function addViewport(): Viewport {
  const index = viewports.length;
  const viewport = new Viewport({ changed: drawSoon, command() {}, contextLost() {} });
  viewport.camera.onTurn(() => {
    leader = index;
  });
  overlays[index] = new Overlay();
  viewport.add(overlays[index]);
  viewports.push(viewport);
  return viewport;
}

export interface FilmsProps {
  films: Film[];
  seconds: number;
  caption: string;
  wireframe?: boolean;
}

export function Films({ films, seconds, caption, wireframe }: FilmsProps): JSX.Element {
  const extraWidth = projector.value ? 2 : 0;
  const canDraw = films.every((_, index) => viewports[index] ?? ifWebGl(addViewport));
  useLayoutEffect(() => {
    if (!canDraw) return;
    leader = 0;
    for (const [index, { layout, frames }] of films.entries()) {
      viewports[index].begin(layout, viewPicture(frames[0], layout));
      viewports[index].grab.stage = null; // A film cannot be pulled, so every drag turns the view.
    }
  }, [films, canDraw]);
  useLayoutEffect(() => {
    if (!canDraw) return;
    for (const [index, { layout, frames }] of films.entries()) {
      const frame = frames[Math.min(Math.floor(seconds * layout.fps + 1e-6), frames.length - 1)];
      const picture = viewPicture(frame, layout);
      viewports[index].show(picture);
      viewports[index].keepInView(picture.bounds);
      const layers = wireframe ? { wireframe: wireframeOf(layout, picture.positions) } : {};
      overlays[index].show(layers, viewports[index].radius, extraWidth);
    }
    drawSoon();
  }, [films, seconds, canDraw, wireframe, extraWidth]);
  return (
    <figure class="sketch">
      <div class="films">
        {canDraw ? (
          films.map(({ name }, index) => <Screen key={name} name={name} viewport={viewports[index]} />)
        ) : (
          <Refusal feature="WebGL 2" />
        )}
      </div>
      <figcaption>{caption}</figcaption>
    </figure>
  );
}

function Screen({ name, viewport }: { name: string; viewport: Viewport }): JSX.Element {
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => holder.current?.replaceChildren(viewport.element), [viewport]);
  return (
    <div class="film">
      <p>{name}</p>
      <div class="picture" ref={holder} />
    </div>
  );
}
