import { gallery } from "virtual:gallery";
import { currentRoute } from "../parts/route.ts";
import { readFiles, siteFile, withMeshes } from "../sim/source.ts";
import type { Player } from "./player.ts";

const HOME = "#/";
const FIRST = gallery[0].scenes[0].id;

export function sceneRoute(id: string): string {
  return `#/scene/${encodeURIComponent(id)}`;
}

/** Plays what the address names. */
export async function openRoute(player: Player): Promise<void> {
  const { path } = currentRoute();
  const id = path === "/" ? FIRST : /^\/scene\/([\w-][\w.-]*)$/.exec(path)?.[1];
  if (id) await openScene(player, id);
  else player.error.value = `There is nothing at #${path}. A scene's address is #/scene/ID.`;

  // A wrong link still shows cloth, beneath its message.
  const error = player.error.value;
  if (error && !player.current.value && !player.loading.value && id !== FIRST) {
    if (await openScene(player, FIRST)) player.error.value = error;
  }
}

export async function openFiles(player: Player, files: File[]): Promise<void> {
  if (files.length === 0) return;
  // The address must stop naming the scene that has been replaced.
  if (await player.open(files[0].name, () => readFiles(files))) history.pushState(null, "", HOME);
}

function openScene(player: Player, id: string): Promise<boolean> {
  return player.open(id, async (signal) =>
    withMeshes(await siteFile(`${id}.json`, signal), (path) => siteFile(path, signal)),
  );
}
