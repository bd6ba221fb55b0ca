// The lab's state as text: `#/lab?v=1&state=…`. Version 1 is this schema as JSON, deflated, in base64url.
import * as v from "valibot";
import { LAYER_NAMES, type Solver } from "../../engine/protocol.ts";

export const VERSION = "1";
export const MAX_PANES = 4;
const MAX_BYTES = 128 * 2 ** 20;

const whole = v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(1e6));
const metres = v.pipe(v.number(), v.minValue(-1e6), v.maxValue(1e6));

const SolverWithCode = v.nullable(v.looseObject({ code: v.optional(v.string()) }));

const State = v.object({
  /** The id of a scene of the site, or the name of the user's file. */
  scene: v.string(),
  /** In place of the site's scene. */
  text: v.optional(v.string()),
  /** In place of the site's meshes, by path. */
  meshes: v.optional(v.record(v.string(), v.string())),
  /** Likewise, in base64: files that are not text. */
  binaries: v.optional(v.record(v.string(), v.pipe(v.string(), v.base64()))),
  /** What the editor holds, if the core has refused it. */
  draft: v.optional(v.string()),
  /** What the Code tab holds. The code that runs is in a pane's solver. */
  code: v.optional(v.string()),
  /** One for each pane; null is the scene's own. The core checks them. */
  solvers: v.optional(
    v.pipe(
      v.array(v.custom<Partial<Solver> | null>((value) => v.is(SolverWithCode, value))),
      v.minLength(1),
      v.maxLength(MAX_PANES),
    ),
    [null],
  ),
  /** A frame alone lets go. */
  drags: v.optional(
    v.array(v.union([v.strictTuple([whole, whole, metres, metres, metres]), v.strictTuple([whole])])),
    [],
  ),
  frame: v.optional(whole, 0),
  shots: v.optional(v.array(whole)),
  layers: v.optional(v.array(v.picklist(LAYER_NAMES)), []),
  /** The eye, then its target. */
  camera: v.optional(v.pipe(v.array(metres), v.length(6))),
  /** The camera gives only a direction, and keeps the scene in the picture. */
  fitted: v.optional(v.boolean()),
  /** Of each pane at that frame, so that a version which gives another result can say so. */
  hashes: v.optional(v.array(v.string())),
});

export type LabState = v.InferOutput<typeof State>;
export type Drag = LabState["drags"][number];

/** Five digits keep a link short. */
export function briefMetres(value: number): number {
  return Number(Math.max(-1e6, Math.min(1e6, value)).toPrecision(5));
}

export function freshState(state: v.InferInput<typeof State>): LabState {
  return v.parse(State, state);
}

export function toBase64(bytes: Uint8Array): string {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

export function fromBase64(base64: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
}

export async function encodeState(state: object): Promise<string> {
  const packed = new Blob([JSON.stringify(state)]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  return toBase64(bytes).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Throws a message for the user. */
export async function decodeState(query: URLSearchParams): Promise<LabState> {
  const version = query.get("v");
  if (version !== VERSION && /^\d{1,3}$/.test(version ?? "")) {
    throw new Error(`This link is of version ${version}, and this copy of Pleat reads version ${VERSION}.`);
  }
  return unpack((version === VERSION && query.get("state")) || "", State);
}

/** Undoes `encodeState`, or throws a message for the user. Deflate's checksum catches a link that was cut or changed. */
export async function unpack<Schema extends v.GenericSchema>(
  packed: string,
  schema: Schema,
): Promise<v.InferOutput<Schema>> {
  try {
    const base64 = packed.replaceAll("-", "+").replaceAll("_", "/");
    let size = 0;
    const bounded = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, output) {
        size += chunk.length;
        if (size > MAX_BYTES) throw new Error("too large");
        output.enqueue(chunk);
      },
    });
    const json = new Blob([fromBase64(base64)])
      .stream()
      .pipeThrough(new DecompressionStream("deflate"))
      .pipeThrough(bounded);
    return v.parse(schema, await new Response(json).json());
  } catch {
    throw new Error(
      "This link is damaged: part of it is missing or has changed. Ask for it again, and copy all of it.",
    );
  }
}
