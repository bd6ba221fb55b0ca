// The ways out for what a visitor has built: the address bar, a link, a scene file and the lab.
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { Share } from "../../../components/share.tsx";
import { downloadError, messageOf } from "../../../engine/protocol.ts";
import { modeQuery } from "../../../lib/modes.ts";
import { hashOf, rewriteAddress } from "../../../lib/route.ts";
import { labelOf } from "../files/shelf.ts";
import { shownScene } from "../gallery.tsx";
import type { Current, Player } from "../player.ts";
import { loadLinks, sceneRoute } from "../routes.ts";

const ADDRESS_DELAY_MS = 400;

async function queryOf({ id, workshop }: Current): Promise<Record<string, string>> {
  return (await loadLinks()).queryOf(id, workshop);
}

/** It is one of the site's scenes, as the site has it. */
function isUntouched({ source, workshop }: Current): boolean {
  return Boolean(source.file.isFromSite) && workshop.built.value === null;
}

/**
 * Keeps what has been built in the address, so that neither a reload nor Back loses it. The user's own file is left out of
 * the browser's history, and may be too large for it.
 */
export function useBuiltAddress(player: Player): void {
  const current = player.current.value;
  const built = current?.workshop.built.value;
  const isLoading = player.loading.value !== null;
  useEffect(() => {
    if (!current || isLoading || labelOf(current.source) || (built === null && !current.rewrote)) return;
    const before = location.hash;
    let isLatest = true;
    const write = async (): Promise<void> => {
      const query = isUntouched(current) ? null : await queryOf(current);
      if (!isLatest || location.hash !== before) return;
      current.rewrote = true;
      rewriteAddress(query ? "/" : sceneRoute(current.id).slice(1), { ...query, ...modeQuery() });
    };
    // If the code for links does not arrive, Share says so.
    const timer = setTimeout(() => write().catch(() => {}), ADDRESS_DELAY_MS);
    return () => {
      isLatest = false;
      clearTimeout(timer);
    };
  }, [current, built, isLoading]);
}

async function openLab(current: Current): Promise<void> {
  const query = await queryOf(current);
  rewriteAddress("/", query); // For the way back.
  location.hash = hashOf("/lab", query);
}

export function LabLink({ player }: { player: Player }): JSX.Element {
  const current = player.current.value;
  const file = labelOf(current?.source);
  const onClick = (event: MouseEvent): void => {
    if (!current || isUntouched(current) || (file && current.workshop.built.value === null)) return;
    event.preventDefault();
    player.attempt(openLab(current));
  };
  return (
    <a href={hashOf("/lab", file ? { file } : { scene: shownScene(player)?.id ?? false })} onClick={onClick}>
      Lab
    </a>
  );
}

export function ShareButton({ player, current }: { player: Player; current: Current }): JSX.Element {
  const hash = async (): Promise<string> => {
    try {
      return isUntouched(current) ? sceneRoute(current.id) : hashOf("/", await queryOf(current));
    } catch (error) {
      player.error.value = messageOf(error);
      return "";
    }
  };
  const save = async (): Promise<void> => {
    const { saveScene } = await import("../files/save.ts").catch((cause: unknown) => {
      throw downloadError("The code for exports could not be downloaded", cause);
    });
    await saveScene(current.workshop.source);
  };
  const action = (label: string, work: () => Promise<void>): JSX.Element => (
    <button
      type="button"
      onClick={({ currentTarget }) => {
        currentTarget.closest("dialog")?.close(); // It would hide a message.
        player.attempt(work());
      }}
    >
      {label}
    </button>
  );
  return (
    <Share hash={hash}>
      {() => (
        <>
          {!isUntouched(current) && (
            <p>
              It plays from the start, with all that you have added
              {player.dressing.hasOwnLooks && ", but without your pictures"}.
            </p>
          )}
          {action("Save as a scene", save)}
          {action("Open in the lab", () => openLab(current))}
        </>
      )}
    </Share>
  );
}
