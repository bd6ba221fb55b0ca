import { gallery } from "virtual:gallery";
import type { JSX } from "preact";
import logo from "./logo.svg";
import type { Player } from "./player.ts";
import { openRoute, sceneRoute } from "./routes.ts";

const THUMBNAILS = import.meta.glob<string>("./thumbnails/*.webp", {
  eager: true,
  query: "?no-inline",
  import: "default",
});

function reveal(link: HTMLElement | null): void {
  // `scrollIntoView` would also scroll a page that has this one in a frame.
  link?.parentElement?.scrollTo({
    left: link.offsetLeft - link.offsetWidth,
    top: link.offsetTop - 2 * link.offsetHeight,
    behavior: "smooth",
  });
}

export function Gallery({ player }: { player: Player }): JSX.Element {
  const shown = player.current.value?.id;
  return (
    <nav class="gallery" aria-label="Scenes">
      {gallery.map(({ id, name, description }) => (
        <a
          key={id}
          href={sceneRoute(id)}
          title={description}
          aria-current={id === shown ? "page" : undefined}
          ref={id === shown ? reveal : undefined}
          // A link to the present address does nothing by itself; it should start the scene again.
          onClick={() => location.hash === sceneRoute(id) && openRoute(player)}
        >
          <img src={THUMBNAILS[`./thumbnails/${id}.webp`] ?? logo} alt="" loading="lazy" draggable={false} />
          <span>{name}</span>
        </a>
      ))}
    </nav>
  );
}
