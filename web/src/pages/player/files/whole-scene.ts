import { MAX_FILE_MEGABYTES } from "../../../engine/protocol.ts";
import { meshMentions } from "../../../engine/source.ts";

/**
 * The scene with each mesh in place of its path, so that it opens by itself; null if it would then be too large to open.
 * Its comments and its layout are kept.
 */
export async function wholeScene(
  scene: string,
  inlineMesh: (path: string) => string | Promise<string>,
): Promise<string | null> {
  const most = MAX_FILE_MEGABYTES * 2 ** 20;
  let whole = "";
  let copied = 0;
  for (const { path, start, end } of meshMentions(scene)) {
    whole += scene.slice(copied, start) + (await inlineMesh(path));
    copied = end;
    if (whole.length > most) return null;
  }
  whole += scene.slice(copied);
  return new Blob([whole]).size > most ? null : whole;
}
