// Makes a glTF file fit for the core, which downloads nothing and has no decoders. This is downloaded for the first one.
import type { NamedBytes } from "../protocol.ts";
import { watchWorker } from "../watch.ts";
import type { Decompress } from "./decoder-worker.ts";
import DecoderWorker from "./decoder-worker.ts?worker";
import { listAt, openGltf } from "./document.ts";

const COMPRESSIONS = ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"];

/**
 * The file, and then the buffers that it names. One that `find` lacks is left for the core to ask for. A compressed file
 * comes back as a plain one of the same name.
 */
export async function gltfFiles(
  file: NamedBytes,
  find: (path: string) => Promise<NamedBytes | undefined>,
): Promise<NamedBytes[]> {
  const opened = openGltf(file.bytes);
  if (!opened) return [file];
  const { root, chunk } = opened;
  const folder = file.name.replace(/[^/\\]*$/, "");
  const uris = listAt(root, "buffers").map((buffer) => (buffer as { uri?: unknown } | null)?.uri);
  const beside = new Map<unknown, NamedBytes>();
  for (const uri of new Set(uris)) {
    const found = typeof uri === "string" && !/^data:|:\/\//.test(uri) && (await find(folder + unescaped(uri)));
    if (found) beside.set(uri, found);
  }
  if (!listAt(root, "extensionsRequired").some((name) => COMPRESSIONS.includes(name as string))) {
    return [file, ...beside.values()];
  }

  const buffers = uris.map((uri, index) => (uri === undefined && index === 0 ? chunk : beside.get(uri)?.bytes));
  // A damaged file may hang a decoder, or take all of its memory.
  const worker = new DecoderWorker();
  const { call, close } = watchWorker<Decompress>(worker, "The file has been decoded.");
  try {
    const [plain, ...added] = await call((decompress) => decompress(file.name, root, buffers));
    return [plain, ...beside.values(), ...added];
  } finally {
    close();
  }
}

/** As the core does it: a percent sign that starts no escape stays, where `decodeURIComponent` would throw. */
function unescaped(uri: string): string {
  const bytesOf = (escapes: string) => Uint8Array.from(escapes.split("%").slice(1), (hex) => Number.parseInt(hex, 16));
  return uri.replace(/(%[0-9a-f]{2})+/gi, (escapes) => new TextDecoder().decode(bytesOf(escapes)));
}
