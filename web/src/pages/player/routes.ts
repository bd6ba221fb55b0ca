import { gallery } from "virtual:gallery";
import { downloadError, messageOf, type Source } from "../../engine/protocol.ts";
import { readFiles, siteScene } from "../../engine/source.ts";
import { currentRoute, hashOf } from "../../lib/route.ts";
import { isMarkdown } from "../../lib/text-file.ts";
import { fromShelf, shelve } from "./files/shelf.ts";
import type { Player } from "./player.ts";

const FIRST = gallery[0].scenes[0].id;

export function sceneRoute(id: string): string {
  return `#/scene/${encodeURIComponent(id)}`;
}

export function fileRoute(label: string): string {
  return hashOf("/", { file: label });
}

/** Plays what the address names. */
export async function openRoute(player: Player): Promise<void> {
  const { path, query } = currentRoute();
  const label = path === "/" ? query.get("file") : null;
  const id = path === "/" && !label ? FIRST : /^\/scene\/([\w-][\w.-]*)$/.exec(path)?.[1];
  if (label) await player.open(label, async () => fromShelf(label), { own: true });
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
  const source = await player.open(files[0].name, () => readFiles(files), { own: true });
  if (!source) return;
  player.error.value = source.notice ?? null;
  // The address must stop naming the scene that has been replaced.
  history.pushState(null, "", fileRoute(shelve(source)));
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
