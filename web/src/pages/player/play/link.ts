// What a visitor has built, as a link. It is the lab's format, so one link opens on either page. Downloaded when first needed.
import type { Source } from "../../../engine/protocol.ts";
import { decodeState, encodeState, VERSION } from "../../lab/link.ts";
import { gather, packMeshes } from "../../lab/link-files.ts";
import type { Workshop } from "./workshop.ts";

export async function queryOf(id: string, workshop: Workshop): Promise<Record<string, string>> {
  const text = workshop.built.value ?? workshop.run.scene;
  return { v: VERSION, state: await encodeState({ scene: id, text, ...packMeshes(workshop.source) }) };
}

export async function sourceOf(query: URLSearchParams, signal: AbortSignal): Promise<Source> {
  return gather(await decodeState(query), signal);
}
