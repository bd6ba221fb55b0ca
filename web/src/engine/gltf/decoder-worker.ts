// Decompresses one glTF file. Draco's decoder is downloaded only for a file that needs it.
import { expose } from "comlink";
import dracoUrl from "draco3dgltf/draco_decoder_gltf.wasm?url";
import { downloadError } from "../protocol.ts";
import { decompress } from "./decompress.ts";

async function downloadDraco(): Promise<ArrayBuffer> {
  const bytes = await fetch(dracoUrl)
    .then((response) => response.arrayBuffer())
    .catch(() => null);
  // An error page or a sign-in page may come in its place, and the file may be cut short.
  if (!bytes || !WebAssembly.validate(bytes)) throw downloadError("The Draco decoder could not be downloaded");
  return bytes;
}

const service = (name: string, root: unknown, buffers: (Uint8Array | undefined)[]) =>
  decompress(name, root, buffers, downloadDraco);

export type Decompress = typeof service;
expose(service);
