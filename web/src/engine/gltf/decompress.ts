// Rewrites a glTF file that needs Draco or meshopt as one that needs neither.
import { MeshoptDecoder } from "meshoptimizer/decoder";
import * as v from "valibot";
import { MAX_FILE_MEGABYTES, messageOf, type NamedBytes } from "../protocol.ts";
import { type DracoMesh, loadDraco } from "./draco.ts";

const DRACO = "KHR_draco_mesh_compression";
const MESHOPT = ["EXT_meshopt_compression", "KHR_meshopt_compression"] as const;
/** The core passes over these, so they would only take room. */
const LOOKS = /^(NORMAL|TANGENT|COLOR_)/;
const UNSIGNED_INT = 5125;

// Only what decoding needs. The core checks the rest.
const whole = v.pipe(v.number(), v.integer(), v.minValue(0));
const listOf = <Item extends v.GenericSchema>(item: Item) => v.optional(v.array(item), () => []);
const range = { buffer: whole, byteOffset: v.optional(whole), byteLength: whole };
const meshoptView = v.optional(
  v.object({
    ...range,
    byteStride: whole,
    count: whole,
    mode: v.picklist(["ATTRIBUTES", "TRIANGLES", "INDICES"]),
    filter: v.optional(v.picklist(["NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"])),
  }),
);
const numbered = v.record(v.string(), whole);
const Primitive = v.looseObject({
  attributes: numbered,
  indices: v.optional(whole),
  extensions: v.optional(v.object({ [DRACO]: v.optional(v.object({ bufferView: whole, attributes: numbered })) })),
});
const Gltf = v.looseObject({
  extensionsRequired: v.array(v.string()),
  buffers: listOf(v.looseObject({ uri: v.optional(v.string()) })),
  bufferViews: listOf(
    v.looseObject({
      ...range,
      extensions: v.optional(v.object({ [MESHOPT[0]]: meshoptView, [MESHOPT[1]]: meshoptView })),
    }),
  ),
  accessors: listOf(v.looseObject({ componentType: whole })),
  meshes: listOf(v.looseObject({ primitives: listOf(Primitive) })),
});
type Gltf = v.InferOutput<typeof Gltf>;
type Range = { buffer: number; byteOffset?: number; byteLength: number };

/**
 * Gives the file as plain JSON, and then its new buffers. `buffers` has the bytes of those that are not in `root` itself.
 * Throws with the file, the place and the cause.
 */
export async function decompress(
  name: string,
  root: unknown,
  buffers: (Uint8Array | undefined)[],
  dracoModule: () => Promise<ArrayBuffer>,
): Promise<NamedBytes[]> {
  const { success, output: gltf, issues } = v.safeParse(Gltf, root);
  if (!success) throw new Error(`${name}: ${v.getDotPath(issues[0])}: ${issues[0].message}`);
  const file = new PlainFile(name, gltf, buffers);
  if (MESHOPT.some((extension) => gltf.extensionsRequired.includes(extension))) await decodeViews(file);
  if (gltf.extensionsRequired.includes(DRACO)) {
    // A failed download is no fault of the file, so its message names no place in it.
    const decoder = await dracoModule();
    await decodePrimitives(file, await file.at("extensionsRequired", () => loadDraco(decoder)));
  }
  gltf.extensionsRequired = gltf.extensionsRequired.filter((extension) => ![DRACO, ...MESHOPT].includes(extension));
  return file.finish();
}

/** meshopt compresses views of buffers. */
async function decodeViews(file: PlainFile): Promise<void> {
  await MeshoptDecoder.ready;
  for (const [index, view] of file.gltf.bufferViews.entries()) {
    const packed = view.extensions?.[MESHOPT[0]] ?? view.extensions?.[MESHOPT[1]];
    if (!packed) continue;
    await file.at(`bufferViews.${index}`, async () => {
      const { count, byteStride, mode, filter } = packed;
      const source = await file.read(packed);
      const { range, bytes } = file.allot(count * byteStride);
      MeshoptDecoder.decodeGltfBuffer(bytes, count, byteStride, source, mode, filter);
      Object.assign(view, range, { extensions: undefined });
    });
  }
}

/** Draco compresses primitives. Each gets accessors of its own, since compressed ones may be shared and still differ. */
async function decodePrimitives(file: PlainFile, decode: (bytes: Uint8Array) => DracoMesh): Promise<void> {
  const { meshes, accessors, bufferViews } = file.gltf;
  const addAccessor = (accessor: Gltf["accessors"][number], { byteLength, write }: DracoMesh["indices"]): number => {
    const { range, bytes } = file.allot(byteLength);
    write(bytes);
    return accessors.push({ ...accessor, bufferView: bufferViews.push(range) - 1, byteOffset: 0 }) - 1;
  };
  for (const [meshNumber, { primitives }] of meshes.entries()) {
    for (const [number, primitive] of primitives.entries()) {
      const packed = primitive.extensions?.[DRACO];
      if (!packed) continue;
      await file.at(`meshes.${meshNumber}.primitives.${number}`, async () => {
        const mesh = decode(await file.read(itemOf(bufferViews, packed.bufferView, "buffer view")));
        for (const [semantic, id] of Object.entries(packed.attributes)) {
          if (LOOKS.test(semantic) || !Object.hasOwn(primitive.attributes, semantic)) continue;
          const accessor = { ...itemOf(accessors, primitive.attributes[semantic], "accessor"), count: mesh.points };
          primitive.attributes[semantic] = addAccessor(accessor, mesh.attribute(id, accessor.componentType));
        }
        const indices = { type: "SCALAR", componentType: UNSIGNED_INT, count: mesh.corners };
        // The decoder gives a list of triangles, even for what was a strip.
        Object.assign(primitive, { indices: addAccessor(indices, mesh.indices), mode: 4, extensions: undefined });
        mesh.free();
      });
    }
  }
}

function itemOf<Item>(list: Item[], index: number, what: string): Item {
  if (index >= list.length) throw new Error(`there is no ${what} ${index}`);
  return list[index];
}

/** A glTF file, and one more buffer for all that is decoded. */
class PlainFile {
  readonly gltf: Gltf;
  readonly #name: string;
  readonly #buffers: (Uint8Array | undefined)[];
  readonly #decoded: Uint8Array<ArrayBuffer>[] = [];
  #decodedBytes = 0;

  constructor(name: string, gltf: Gltf, buffers: (Uint8Array | undefined)[]) {
    this.#name = name;
    this.gltf = gltf;
    this.#buffers = [...buffers];
  }

  /** Names the file and `place` in whatever goes wrong. */
  at<Value>(place: string, work: () => Promise<Value>): Promise<Value> {
    return work().catch((cause: unknown) => {
      throw new Error(`${this.#name}: ${place}: cannot be decompressed: ${messageOf(cause)}`);
    });
  }

  async read({ buffer, byteOffset = 0, byteLength }: Range): Promise<Uint8Array> {
    const { uri } = itemOf(this.gltf.buffers, buffer, "buffer");
    if (uri?.startsWith("data:")) this.#buffers[buffer] ??= new Uint8Array(await (await fetch(uri)).arrayBuffer());
    const bytes = this.#buffers[buffer];
    if (!bytes) throw new Error(`${uri ?? `buffer ${buffer}`} is not among the files; choose it with the others`);
    const end = byteOffset + byteLength;
    if (end > bytes.length) throw new Error(`it ends at byte ${end} of a buffer that has ${bytes.length}`);
    return bytes.subarray(byteOffset, end);
  }

  /** Room in the new buffer, for the caller to fill. */
  allot(byteLength: number): { range: Range; bytes: Uint8Array } {
    const range = { buffer: this.gltf.buffers.length, byteOffset: this.#decodedBytes, byteLength };
    this.#decodedBytes += byteLength;
    if (this.#decodedBytes > MAX_FILE_MEGABYTES * 2 ** 20) {
      throw new Error(`it would be larger than the ${MAX_FILE_MEGABYTES} MB that the page opens`);
    }
    const bytes = new Uint8Array(byteLength);
    this.#decoded.push(bytes);
    return { range, bytes };
  }

  async finish(): Promise<NamedBytes[]> {
    const { gltf } = this;
    const added: NamedBytes[] = [];
    const putBeside = (index: number, bytes: Uint8Array): void => {
      const name = `${this.#name}.${index}.bin`;
      gltf.buffers[index] = { uri: encodeURIComponent(name.replace(/^.*[/\\]/, "")), byteLength: bytes.length };
      added.push({ name, bytes });
    };
    // A GLB file's chunk may hold plain data too, such as morph targets.
    if (this.#buffers[0] && gltf.buffers[0].uri === undefined) putBeside(0, this.#buffers[0]);
    putBeside(gltf.buffers.length, new Uint8Array(await new Blob(this.#decoded).arrayBuffer()));
    return [{ name: this.#name, bytes: new TextEncoder().encode(JSON.stringify(gltf)) }, ...added];
  }
}
