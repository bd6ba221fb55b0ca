// Gathers the bytes of a scene. The C++ loader reads them, and words every fault in them.
import { sceneFiles } from "virtual:scene-files";
import { visit } from "jsonc-parser";
import type { NamedBytes, Source } from "./protocol.ts";

/** Checked before a file is read into memory. */
export const MAX_FILE_MEGABYTES = 64;

/** A file of the site's `scenes/`. A path from a link can name nothing else. */
export async function siteFile(name: string, signal: AbortSignal): Promise<NamedBytes> {
  const folder = new URL("scenes/", document.baseURI);
  const url = new URL(name.split("/").map(encodeURIComponent).join("/"), folder);
  if (!url.href.startsWith(folder.href)) throw new Error(`${name}: not among this site's scenes`);
  if (sceneFiles) {
    const path = decodeURIComponent(url.href.slice(folder.href.length));
    if (!Object.hasOwn(sceneFiles, path)) throw new Error(`${name}: not found in this copy of Pleat`);
    return { name, bytes: new TextEncoder().encode(sceneFiles[path]) };
  }
  const response = await fetch(url, { signal }).catch(() => null);
  if (!response) throw new Error(`${name}: could not be downloaded; check the connection`);
  if (!response.ok) throw new Error(`${name}: not found on this site (HTTP ${response.status})`);
  return { name, bytes: new Uint8Array(await response.arrayBuffer()) };
}

export async function withMeshes(
  file: NamedBytes,
  find: (path: string) => NamedBytes | Promise<NamedBytes>,
): Promise<Source> {
  return { kind: "scene", file, meshes: await Promise.all(meshPaths(file).map(find)) };
}

/** What the user chose: a scene with any meshes that it names, or else the first mesh. */
export async function readFiles(files: File[]): Promise<Source> {
  const scene = files.find(({ name }) => /\.json$/i.test(name));
  const mesh = files.find(({ name }) => /\.(obj|stl|ply|gltf|glb|msh)$/i.test(name));
  const main = scene ?? mesh;
  if (!main) throw new Error(`${files[0].name}: not a mesh (.obj, .stl, .ply, .gltf, .glb, .msh) or a scene (.json)`);
  const buffers = files.filter(({ name }) => /\.bin$/i.test(name)); // Where a glTF file may keep its numbers.
  const [file, ...meshes] = await Promise.all([main, ...buffers].map((chosen) => read(chosen, chosen.name)));
  if (!scene) return { kind: "mesh", file, meshes };
  for (const path of meshPaths(file)) {
    // macOS may spell an accent as two characters.
    const named = files.find(({ name }) => name.normalize() === baseName(path).normalize());
    if (named) meshes.push(await read(named, path));
  }
  return { kind: "scene", file, meshes };
}

async function read(file: File, name: string): Promise<NamedBytes> {
  if (file.size > MAX_FILE_MEGABYTES * 2 ** 20) {
    throw new Error(`${file.name}: larger than the ${MAX_FILE_MEGABYTES} MB that the page opens`);
  }
  return { name, bytes: new Uint8Array(await file.arrayBuffer()) };
}

/** Each path of a mesh in the text of a scene, and where its quotation marks start and end. */
export function meshMentions(scene: string): { path: string; start: number; end: number }[] {
  const mentions: ReturnType<typeof meshMentions> = [];
  // It reads past comments and faults; the loader will say where those are.
  visit(scene, {
    onLiteralValue(path, start, length, _line, _column, pathTo) {
      if (typeof path === "string" && pathTo().at(-1) === "mesh") mentions.push({ path, start, end: start + length });
    },
  });
  return mentions;
}

function meshPaths(scene: NamedBytes): string[] {
  return [...new Set(meshMentions(new TextDecoder().decode(scene.bytes)).map(({ path }) => path))];
}

function baseName(path: string): string {
  return path.replace(/^.*[/\\]/, "");
}
