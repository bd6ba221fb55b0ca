import { gallery } from "virtual:gallery";
import { fetchScene, readFiles } from "../sim/source.ts";
import type { Player } from "./player.ts";

const HOME = "#/";
const FIRST = gallery[0].scenes[0].id;

export function sceneRoute(id: string): string {
  return `#/scene/${encodeURIComponent(id)}`;
}

/** Plays what the address names, now and whenever it changes. */
export function followRoutes(player: Player): void {
  addEventListener("hashchange", () => openRoute(player));
  void openRoute(player);
}

export async function openRoute(player: Player): Promise<void> {
  const route = location.hash || HOME;
  const id = route === HOME ? FIRST : /^#\/scene\/([\w-][\w.-]*)\/?$/.exec(route)?.[1];
  if (id) await openScene(player, id);
  else player.error.value = `There is nothing at ${route}. A scene's address is #/scene/ID.`;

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
  return player.open(id, (signal) => fetchScene(new URL(`scenes/${id}.json`, document.baseURI), signal));
}
