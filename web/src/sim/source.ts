// Gathers the bytes of a scene. The C++ loader reads them, and words every fault in them.
import type { NamedBytes, Source } from "./protocol.ts";

/** Checked before a file is read into memory. */
const MAX_FILE_MEGABYTES = 64;

/** The scene at `url`, with the meshes that it names beside it. */
export async function fetchScene(url: URL, signal: AbortSignal): Promise<Source> {
  const download = async (name: string, from: URL): Promise<NamedBytes> => {
    const response = await fetch(from, { signal }).catch(() => null);
    if (!response) throw new Error(`${name}: could not be downloaded; check the connection`);
    if (!response.ok) throw new Error(`${name}: not found on this site (HTTP ${response.status})`);
    return { name, bytes: new Uint8Array(await response.arrayBuffer()) };
  };
  const file = await download(decodeURIComponent(baseName(url.pathname)), url);
  const meshes = await Promise.all(meshPaths(file).map((path) => download(path, new URL(path, url))));
  return { kind: "scene", file, meshes };
}

/** What the user chose: a scene with any meshes that it names, or else the first OBJ file. */
export async function readFiles(files: File[]): Promise<Source> {
  const scene = files.find(({ name }) => /\.json$/i.test(name));
  if (scene) {
    const file = await read(scene, scene.name);
    const meshes = meshPaths(file).flatMap((path) => {
      const mesh = files.find(({ name }) => name === baseName(path));
      return mesh ? [read(mesh, path)] : [];
    });
    return { kind: "scene", file, meshes: await Promise.all(meshes) };
  }
  const mesh = files.find(({ name }) => /\.obj$/i.test(name));
  if (!mesh) throw new Error(`${files[0].name}: not a mesh (.obj) or a scene (.json)`);
  return { kind: "mesh", file: await read(mesh, mesh.name) };
}

async function read(file: File, name: string): Promise<NamedBytes> {
  if (file.size > MAX_FILE_MEGABYTES * 2 ** 20) {
    throw new Error(`${file.name}: larger than the ${MAX_FILE_MEGABYTES} MB that the page opens`);
  }
  return { name, bytes: new Uint8Array(await file.arrayBuffer()) };
}

function meshPaths(scene: NamedBytes): string[] {
  const paths = new Set<string>();
  try {
    JSON.parse(new TextDecoder().decode(scene.bytes), (key, value: unknown) => {
      if (key === "mesh" && typeof value === "string") paths.add(value);
      return value;
    });
  } catch {
    // The loader will say where the fault is.
  }
  return [...paths];
}

function baseName(path: string): string {
  return path.replace(/^.*[/\\]/, "");
}
