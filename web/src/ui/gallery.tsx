import { gallery } from "virtual:gallery";
import { Fragment, type JSX } from "preact";
import { useState } from "preact/hooks";
import { labelOf, shelf } from "../files/shelf.ts";
import logo from "../parts/logo.svg";
import { prefersStillness } from "../parts/modes.ts";
import type { Player } from "./player.ts";
import { fileRoute, openRoute, sceneRoute } from "./routes.ts";

const THUMBNAILS = import.meta.glob<string>("./thumbnails/*.webp", {
  eager: true,
  import: "default",
});

function reveal(link: HTMLElement | null): void {
  // `scrollIntoView` would also scroll a page that has this one in a frame.
  link?.parentElement?.scrollTo({
    left: link.offsetLeft - link.offsetWidth,
    top: link.offsetTop - 2 * link.offsetHeight,
    behavior: prefersStillness() ? "instant" : "smooth",
  });
}

/** The first group is always open. The others open when pressed, or when they hold the scene that is playing. */
export function Gallery({ player }: { player: Player }): JSX.Element {
  const shown = player.current.value?.id;
  const [pressed, setPressed] = useState<Record<string, boolean | undefined>>({});
  return (
    <nav class="gallery" aria-label="Scenes">
      <OwnFiles player={player} />
      {gallery.map(({ title, scenes }, index) => {
        const open = index === 0 || (pressed[title] ?? scenes.some(({ id }) => id === shown));
        return (
          <Fragment key={title}>
            {index > 0 && (
              <button type="button" aria-expanded={open} onClick={() => setPressed({ ...pressed, [title]: !open })}>
                {title}
                <small>{scenes.length}</small>
              </button>
            )}
            {scenes.map(({ id, name, description }) => (
              <a
                key={id}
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
              </a>
            ))}
          </Fragment>
        );
      })}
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
