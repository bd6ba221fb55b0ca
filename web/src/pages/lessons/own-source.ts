// Gathers a lecturer's own file, from the address or from the host that serves the page, and the scene that it names.
import * as v from "valibot";
import { downloadError, type NamedBytes } from "../../engine/protocol.ts";
import { withMeshes } from "../../engine/source.ts";
import { readText } from "../../lib/text-file.ts";
import { toBase64, unpack } from "../lab/link.ts";
import type { Lesson } from "./lesson.ts";

export interface OwnFile {
  name: string;
  text: string;
  /** Where it was found, unless it was dropped. */
  url?: URL;
}

async function fromThisHost(path: string, base: string | URL): Promise<NamedBytes & { url: URL }> {
  if (location.protocol === "file:")
    throw new Error(`${path}: a page on a disk cannot fetch files. Drop it here instead.`);
  const url = URL.canParse(path, base) ? new URL(path, base) : null;
  if (url?.origin !== location.origin)
    throw new Error(`${path}: it must be on the same host as this page, ${location.host}`);
  if (origin === "null") throw new Error(`${path}: a frame can fetch it only if its sandbox has allow-same-origin`);
  const fail = (detail = ""): never => {
    throw downloadError(`${path}: could not be downloaded${detail}`);
  };
  // Uncached, since a lecturer edits the file and reloads.
  const response = await fetch(url, { mode: "same-origin", cache: "no-cache" }).catch(() => fail());
  if (response.status === 404) throw new Error(`${path}: not found on this host (HTTP 404)`);
  if (!response.ok) fail(` (HTTP ${response.status})`);
  if (response.headers.get("Content-Type")?.startsWith("text/html")) fail("; a web page came in its place");
  return { name: path, url, bytes: new Uint8Array(await response.arrayBuffer().catch(() => fail(" whole"))) };
}

/** `src` is an address, and `file` a dropped file itself. */
export async function ownFileOf(query: URLSearchParams): Promise<OwnFile> {
  const src = query.get("src");
  if (src === null) return unpack(query.get("file") ?? "", v.object({ name: v.string(), text: v.string() }));
  const { bytes, url } = await fromThisHost(src, document.baseURI);
  const name = url.pathname.replace(/^.*\//, "");
  return { name, url, text: await readText(new File([bytes.slice()], name)) };
}

/** A name that ends in .json is a file beside the lesson's. Any other is one of the site's scenes. */
export async function withScene(lesson: Lesson, { url }: OwnFile): Promise<Lesson> {
  const name = lesson.sceneName;
  if (name === undefined || !/\.json$/i.test(name)) return lesson;
  if (!url)
    throw new Error(
      `scene: a dropped file cannot reach ${name}. Write the scene in the lesson, or put both on the host.`,
    );
  const scene = await fromThisHost(name, url);
  const plain = ({ name, bytes }: NamedBytes): NamedBytes => ({ name, bytes });
  const files = await withMeshes(plain(scene), async (path) => plain(await fromThisHost(path, scene.url)));
  if (lesson.lab?.scene !== name) return { ...lesson, files };
  // The lab knows only the site's scenes, so its link carries this one.
  const binaries = Object.fromEntries((files.meshes ?? []).map((mesh) => [mesh.name, toBase64(mesh.bytes)]));
  return { ...lesson, files, lab: { ...lesson.lab, text: new TextDecoder().decode(scene.bytes), binaries } };
}
