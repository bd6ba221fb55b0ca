// Gathers the bytes of a scene. The C++ loader reads them, and words every fault in them.
import { sceneFiles } from "virtual:scene-files";
import { visit } from "jsonc-parser";
import { rigOf } from "./gltf/document.ts";
import { patternScene, SITE_FIGURE } from "./pattern-scene.ts";
import { downloadError, MAX_FILE_MEGABYTES, type NamedBytes, type Source } from "./protocol.ts";

/** A file of the site's `scenes/`. A path from a link can name nothing else. */
export async function siteFile(name: string, signal: AbortSignal): Promise<NamedBytes> {
  return { name, bytes: await siteBytes(name, signal), isFromSite: true };
}

async function siteBytes(name: string, signal: AbortSignal): Promise<Uint8Array> {
  const folder = new URL("scenes/", document.baseURI);
  const url = new URL(name.split("/").map(encodeURIComponent).join("/"), folder);
  if (!url.href.startsWith(folder.href)) throw new Error(`${name}: not among this site's scenes`);
  if (sceneFiles) {
    const path = decodeURIComponent(url.href.slice(folder.href.length));
    if (!Object.hasOwn(sceneFiles, path)) throw new Error(`${name}: not found in this copy of Pleat`);
    return new TextEncoder().encode(sceneFiles[path]);
  }
  const fail = (detail = ""): never => {
    throw downloadError(`${name}: could not be downloaded${detail}`);
  };
  const response = await fetch(url, { signal }).catch(() => fail());
  if (response.status === 404) throw new Error(`${name}: not found on this site (HTTP 404)`);
  if (!response.ok) fail(` (HTTP ${response.status})`);
  // A guest network answers every request with its sign-in page.
  if (response.headers.get("Content-Type")?.startsWith("text/html")) fail("; a web page came in its place");
  return new Uint8Array(await response.arrayBuffer().catch(() => fail(" whole")));
}

/** A scene of the site with its meshes, by its id. */
export async function siteScene(id: string, signal = new AbortController().signal): Promise<Source> {
  return withMeshes(await siteFile(`${id}.json`, signal), (path) => siteFile(path, signal));
}

export async function withMeshes(
  file: NamedBytes,
  find: (path: string) => NamedBytes | Promise<NamedBytes>,
): Promise<Source> {
  // A buffer may be missing unless a mesh needs it, which the core finds out.
  const findBuffer = (path: string) => (async () => find(path))().catch(() => undefined);
  const meshes = await Promise.all(meshPaths(file).map(async (path) => withBuffers(await find(path), findBuffer)));
  return { kind: "scene", file, meshes: meshes.flat() };
}

/** What the user chose: a scene with any meshes that it names, a sewing pattern with any body for it, or else the first mesh. */
export async function readFiles(files: File[], signal = new AbortController().signal): Promise<Source> {
  const meshFiles = files.filter(({ name }) => /\.(obj|stl|ply|gltf|glb|msh)$/i.test(name));
  const jsonFiles = files.filter(({ name }) => /\.json$/i.test(name));
  const scene = await firstWithKey(jsonFiles, "bodies");
  const pattern = scene ? undefined : await firstWithKey(jsonFiles, "pattern");
  const main = scene ?? pattern ?? meshFiles.at(0) ?? jsonFiles.at(0);
  if (!main)
    throw new Error(
      `${files[0].name}: not a mesh (.obj, .stl, .ply, .gltf, .glb, .msh), a scene or a sewing pattern (.json)`,
    );
  const unused = new Set([...meshFiles, ...jsonFiles].filter((file) => file !== main));
  const find = async (path: string): Promise<NamedBytes | undefined> => {
    // macOS may spell an accent as two characters.
    const named = files.find(({ name }) => name.normalize() === baseName(path).normalize());
    if (!named) return undefined;
    unused.delete(named);
    return read(named, path);
  };

  if (pattern) {
    const body = meshFiles.length > 0 ? await find(meshFiles[0].name) : undefined;
    const figure = await withBuffers(body ?? (await siteFile(SITE_FIGURE, signal)), find);
    const own = await read(pattern, pattern.name);
    const file = patternScene(own, body?.name);
    return { kind: "scene", file, meshes: [own, ...figure], notice: noticeOf(main, [...unused]) };
  }

  const [file, ...meshes] = await withBuffers(await read(main, main.name), find);
  const kind = meshFiles.includes(main) ? "mesh" : "scene";
  for (const path of kind === "scene" ? meshPaths(file) : []) {
    const mesh = await find(path);
    if (mesh) meshes.push(...(await withBuffers(mesh, find)));
  }
  const notice = noticeOf(main, [...unused]);
  if (kind === "scene") return { kind, file, meshes, notice };
  // A texture that is too large to open does not keep its mesh from opening.
  const looks = files.filter(
    ({ name, size }) => (isPicture(name) || /\.mtl$/i.test(name)) && size <= MAX_FILE_MEGABYTES * 2 ** 20,
  );
  const { clips, isSkinned } = rigOf(file.bytes);
  // The first clip is often a still pose.
  const clip = Math.max(
    clips.findIndex((name) => /walk|jog|run|danc/i.test(name)),
    0,
  );
  const drop = isSkinned && clips.length > 0 ? { use: "figure" as const, clip } : undefined;
  return { kind, file, meshes, notice, drop, looks: await Promise.all(looks.map((each) => read(each, each.name))) };
}

export function isPicture(name: string): boolean {
  return /\.(png|jpe?g|webp|avif|gif|bmp|svg|heic)$/i.test(name);
}

/** Programs leave JSON files of their own beside a mesh. A scene or a pattern has its key, even if it has faults too. */
async function firstWithKey(jsonFiles: File[], wanted: string): Promise<File | undefined> {
  for (const file of jsonFiles.filter(({ size }) => size <= MAX_FILE_MEGABYTES * 2 ** 20)) {
    let hasKey = false;
    visit(await file.text(), {
      onObjectProperty(key, _start, _length, _line, _column, pathTo) {
        hasKey ||= key === wanted && pathTo().length === 0;
      },
    });
    if (hasKey) return file;
  }
  return undefined;
}

function noticeOf(main: File, unused: File[]): string | undefined {
  if (unused.length === 0) return undefined;
  const names = unused.map(({ name }) => name);
  const listed = names.length > 3 ? `${names.slice(0, 2).join(", ")} and ${names.length - 2} more` : names.join(", ");
  return `Opened ${main.name}, and left out ${listed}. Open one mesh at a time, or a scene that names them.`;
}

/** The mesh as the core can read it, and then any files that it needs. */
async function withBuffers(
  mesh: NamedBytes,
  find: (path: string) => Promise<NamedBytes | undefined>,
): Promise<NamedBytes[]> {
  if (!/\.(gltf|glb)$/i.test(mesh.name)) return [mesh];
  const { gltfFiles } = await import("./gltf/files.ts").catch(() => {
    throw downloadError("The code for glTF files could not be downloaded");
  });
  return gltfFiles(mesh, find);
}

async function read(file: File, name: string): Promise<NamedBytes> {
  if (file.size > MAX_FILE_MEGABYTES * 2 ** 20) {
    throw new Error(`${file.name}: larger than the ${MAX_FILE_MEGABYTES} MB that the page opens`);
  }
  return { name, bytes: new Uint8Array(await file.arrayBuffer()) };
}

/** Whether the scene has a clip or a sewing pattern, which only a file can hold. */
export function needsFiles(scene: string): boolean {
  let found = false;
  visit(scene, {
    onObjectProperty(key) {
      found ||= key === "animation" || key === "pattern";
    },
  });
  return found;
}

/** Each path of a mesh or a pattern in the text of a scene, and where its quotation marks start and end. */
export function meshMentions(scene: string): { path: string; start: number; end: number }[] {
  const mentions: ReturnType<typeof meshMentions> = [];
  // It reads past comments and faults; the loader will say where those are.
  visit(scene, {
    onLiteralValue(path, start, length, _line, _column, pathTo) {
      if (typeof path === "string" && ["mesh", "rest", "pattern"].includes(String(pathTo().at(-1))))
        mentions.push({ path, start, end: start + length });
    },
  });
  return mentions;
}

function meshPaths(scene: NamedBytes): string[] {
  return [...new Set(meshMentions(new TextDecoder().decode(scene.bytes)).map(({ path }) => path))];
}

export function baseName(path: string): string {
  return path.replace(/^.*[/\\]/, "");
}
