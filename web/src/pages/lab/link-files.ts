// A scene and its meshes as a link holds them, for the lab and for the front page.
import type { NamedBytes, Source } from "../../engine/protocol.ts";
import { siteFile, withMeshes } from "../../engine/source.ts";
import { fromBase64, type LabState, toBase64 } from "./link.ts";

type Files = Pick<LabState, "scene" | "text" | "meshes" | "binaries">;

const bytesOf = (name: string, text: string): NamedBytes => ({ name, bytes: new TextEncoder().encode(text) });

export function fileNameOf(scene: string): string {
  return /\.json$/i.test(scene) ? scene : `${scene}.json`;
}

export async function gather(setup: Files, signal: AbortSignal): Promise<Source> {
  const { text, meshes = {}, binaries = {} } = setup;
  const name = fileNameOf(setup.scene);
  const file = text === undefined ? await siteFile(name, signal) : bytesOf(name, text);
  const own = [
    ...Object.entries(meshes).map(([path, content]) => bytesOf(path, content)),
    ...Object.entries(binaries).map(([name, base64]) => ({ name, bytes: fromBase64(base64) })),
  ];
  const source = await withMeshes(file, (path) => own.find(({ name }) => name === path) ?? siteFile(path, signal));
  return { ...source, meshes: [...new Set([...own, ...(source.meshes ?? [])])] };
}

/** All of a source's meshes but the site's own. */
export function packMeshes(source: Source): Pick<Files, "meshes" | "binaries"> {
  const own = [...(source.kind === "mesh" ? [source.file] : []), ...(source.meshes ?? [])].filter(
    ({ isFromSite }) => !isFromSite,
  );
  const packed = (texts: boolean, pack: (bytes: Uint8Array) => string): Record<string, string> =>
    Object.fromEntries(
      own.filter(({ name }) => /\.(obj|gltf)$/i.test(name) === texts).map(({ name, bytes }) => [name, pack(bytes)]),
    );
  return { meshes: packed(true, (bytes) => new TextDecoder().decode(bytes)), binaries: packed(false, toBase64) };
}
