// Decompresses one glTF file. Draco's decoder is downloaded only for a file that needs it.
import { expose } from "comlink";
import dracoUrl from "draco3dgltf/draco_decoder_gltf.wasm?url";
import { decompress } from "./decompress.ts";

async function downloadDraco(): Promise<ArrayBuffer> {
  const response = await fetch(dracoUrl).catch(() => null);
  if (!response?.ok) throw new Error("the Draco decoder could not be downloaded; check the connection");
  return response.arrayBuffer();
}

const service = (name: string, root: unknown, buffers: (Uint8Array | undefined)[]) =>
  decompress(name, root, buffers, downloadDraco);

export type Decompress = typeof service;
expose(service);
