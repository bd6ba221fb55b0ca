import { gallery } from "virtual:gallery";
import { withoutPatternScene } from "../../engine/pattern-scene.ts";
import { downloadError, messageOf, type Source } from "../../engine/protocol.ts";
import { isPicture, readFiles, siteScene } from "../../engine/source.ts";
import { currentRoute, hashOf } from "../../lib/route.ts";
import { isMarkdown } from "../../lib/text-file.ts";
import { fromShelf, shelve } from "./files/shelf.ts";
import type { Player } from "./player.ts";

const FIRST = gallery[0].scenes[0].id;

const fileName = ({ file }: Source): string => file.name;

export function sceneRoute(id: string): string {
  return `#/scene/${encodeURIComponent(id)}`;
}

export function fileRoute(label: string): string {
  return hashOf("/", { file: label });
}

export function loadLinks(): Promise<typeof import("./play/link.ts")> {
  return import("./play/link.ts").catch((cause: unknown) => {
    throw downloadError("The code for links could not be downloaded", cause);
  });
}

/** Plays what the address names. */
export async function openRoute(player: Player): Promise<void> {
  const { path, query } = currentRoute();
  const label = path === "/" ? query.get("file") : null;
  const isLink = path === "/" && (query.has("state") || query.has("v"));
  const id = path === "/" && !label && !isLink ? FIRST : /^\/scene\/([\w-][\w.-]*)$/.exec(path)?.[1];
  if (label) await player.open(label, async () => fromShelf(label), { idOf: fileName });
  else if (isLink) await openLink(player, query);
  else if (id) await openScene(player, id);
  else player.error.value = `There is nothing at #${path}. A scene's address is #/scene/ID.`;

  // A wrong link still shows cloth, beneath its message.
  const error = player.error.value;
  if (error && !player.current.value && !player.loading.value && id !== FIRST) {
    if (await openScene(player, FIRST)) player.error.value = error;
  }
}

export async function openFiles(player: Player, files: File[]): Promise<void> {
  if (files.length === 0) return;
  if (files.length === 1 && isMarkdown(files[0])) return openLesson(player, files[0]);
  if (files.every(({ name }) => isPicture(name))) return usePicture(player, files[0]);
  const source = await player.open(files[0].name, (signal) => readFiles(files, signal), { idOf: fileName });
  if (!source) {
    player.error.value &&= withoutPatternScene(player.error.value);
    return;
  }
  player.error.value = source.notice ?? null;
  // The address must stop naming the scene that has been replaced.
  history.pushState(null, "", fileRoute(shelve(source)));
}

function openLink(player: Player, query: URLSearchParams): Promise<Source | null> {
  return player.open("the link", async (signal) => (await loadLinks()).sourceOf(query, signal), {
    idOf: ({ file }) => file.name.replace(/\.json$/, ""),
  });
}

function usePicture(player: Player, file: File): void {
  player.error.value = player.current.value?.workshop.cloths.length
    ? null
    : `${file.name}: this scene has no cloth to put it on.`;
  player.attempt(player.dressing.usePicture(file));
}

async function openLesson(player: Player, file: File): Promise<void> {
  try {
    const { openOwnFile } = await import("../lessons/own-address.ts").catch((cause: unknown) => {
      throw downloadError("The lessons could not be downloaded", cause);
    });
    await openOwnFile(file);
  } catch (error) {
    player.error.value = messageOf(error);
  }
}

function openScene(player: Player, id: string): Promise<Source | null> {
  return player.open(id, (signal) => siteScene(id, signal));
}
