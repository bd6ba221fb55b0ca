import { gallery, type Scene } from "virtual:gallery";
import { sourceUrl } from "virtual:site";
import { Fragment, type JSX } from "preact";
import { useState } from "preact/hooks";
import logo from "../../components/logo.svg";
import { prefersStillness } from "../../lib/modes.ts";
import { labelOf, shelf } from "./files/shelf.ts";
import type { Player } from "./player.ts";
import { fileRoute, openRoute, sceneRoute } from "./routes.ts";

const THUMBNAILS = import.meta.glob<string>("./thumbnails/*.webp", {
  eager: true,
  import: "default",
});

/** The gallery's entry for what is playing, unless that is the user's own. */
export function shownScene(player: Player): Scene | undefined {
  return gallery.flatMap(({ scenes }) => scenes).find(({ id }) => id === player.current.value?.id);
}

/** From a reduced scene to its full size, or back. */
export function OtherSize({ player }: { player: Player }): JSX.Element | null {
  const { fullSize, reduced } = shownScene(player) ?? {};
  const id = fullSize ?? reduced;
  if (!id) return null;
  return (
    <a class="other-size" href={sceneRoute(id)}>
      {fullSize ? "Full size, which is far slower" : "A smaller one, which is faster"}
    </a>
  );
}

function reveal(link: HTMLElement | null): void {
  // `scrollIntoView` would also scroll a page that has this one in a frame.
  link?.parentElement?.scrollTo({
    left: link.offsetLeft - link.offsetWidth,
    top: link.offsetTop - 2 * link.offsetHeight,
    behavior: prefersStillness() ? "instant" : "smooth",
  });
}

/** The showcase is always open. The others open when pressed, or when they hold the scene that is playing. */
export function Gallery({ player }: { player: Player }): JSX.Element {
  const shown = shownScene(player)?.reduced ?? player.current.value?.id;
  const [pressed, setPressed] = useState<Record<string, boolean | undefined>>({});
  return (
    <nav class="gallery" aria-label="Scenes">
      <OwnFiles player={player} />
      {gallery.map(({ title, isShowcase, scenes: all }, index) => {
        const scenes = all.filter(({ reduced }) => !reduced);
        const open = isShowcase || (pressed[title] ?? scenes.some(({ id }) => id === shown));
        return (
          <Fragment key={title}>
            {isShowcase && <h2>{title}</h2>}
            {!isShowcase && gallery[index - 1]?.isShowcase && <h2>The papers' experiments</h2>}
            {!isShowcase && (
              <button type="button" aria-expanded={open} onClick={() => setPressed({ ...pressed, [title]: !open })}>
                {title}
                <small>{scenes.length}</small>
              </button>
            )}
            {scenes.map(({ id, name, description, watch = description }) => (
              <a
                key={id}
                class={isShowcase ? undefined : "experiment"}
                href={sceneRoute(id)}
                title={description}
                hidden={!open}
                aria-current={id === shown ? "page" : undefined}
                ref={id === shown ? reveal : undefined}
                // A link to the present address does nothing by itself; it should start the scene again.
                onClick={() => location.hash === sceneRoute(id) && openRoute(player)}
              >
                {open && (
                  <img src={THUMBNAILS[`./thumbnails/${id}.webp`] ?? logo} alt="" loading="lazy" draggable={false} />
                )}
                <span>{name}</span>
                {!isShowcase && <small>{watch}</small>}
              </a>
            ))}
          </Fragment>
        );
      })}
      <p class="links">
        <a href="docs/index.html">Docs</a>
        {sourceUrl && <a href={sourceUrl}>Source</a>}
        <a href="docs/packages.html">Package</a>
      </p>
    </nav>
  );
}

function OwnFiles({ player }: { player: Player }): JSX.Element[] {
  const shown = labelOf(player.current.value?.source);
  return [...shelf.value.keys()].reverse().map((label) => (
    <a
      key={label}
      class="own"
      href={fileRoute(label)}
      title={label}
      aria-current={label === shown ? "page" : undefined}
      ref={label === shown ? reveal : undefined}
    >
      <img src={logo} alt="" draggable={false} />
      <span>{label}</span>
    </a>
  ));
}
