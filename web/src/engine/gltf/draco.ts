// Google's Draco decoder, without its pointers.
import createDecoderModule from "draco3dgltf/draco_decoder_gltf_nodejs.js";

/** Numbers that are still in the decoder. Their size is known before any memory is taken for them. */
interface Numbers {
  byteLength: number;
  write(target: Uint8Array): void;
}

export interface DracoMesh {
  points: number;
  corners: number;
  /** Of 32 bits each. */
  indices: Numbers;
  /** `componentType` is an accessor's. */
  attribute(id: number, componentType: number): Numbers;
  free(): void;
}

export async function loadDraco(wasmBinary: ArrayBuffer): Promise<(bytes: Uint8Array) => DracoMesh> {
  const draco = await createDecoderModule({ wasmBinary });
  const decoder = new draco.Decoder();
  const types = new Map([
    [5120, { type: draco.DT_INT8, size: 1 }],
    [5121, { type: draco.DT_UINT8, size: 1 }],
    [5122, { type: draco.DT_INT16, size: 2 }],
    [5123, { type: draco.DT_UINT16, size: 2 }],
    [5125, { type: draco.DT_UINT32, size: 4 }],
    [5126, { type: draco.DT_FLOAT32, size: 4 }],
  ]);
  const numbers = (byteLength: number, fill: (byteLength: number, address: number) => unknown): Numbers => ({
    byteLength,
    write(target) {
      const address = draco._malloc(byteLength);
      if (!fill(byteLength, address)) throw new Error("its numbers are not of the type that the accessor has");
      target.set(draco.HEAPU8.subarray(address, address + byteLength));
      draco._free(address);
    },
  });

  return (bytes) => {
    const buffer = new draco.DecoderBuffer();
    buffer.Init(new Int8Array(bytes), bytes.length);
    const mesh = new draco.Mesh();
    const status = decoder.DecodeBufferToMesh(buffer, mesh);
    draco.destroy(buffer);
    if (!status.ok()) throw new Error(status.error_msg());
    const points = mesh.num_points();
    const corners = 3 * mesh.num_faces();
    return {
      points,
      corners,
      indices: numbers(4 * corners, (...place) => decoder.GetTrianglesUInt32Array(mesh, ...place)),
      attribute(id, componentType) {
        const attribute = decoder.GetAttributeByUniqueId(mesh, id);
        if (!("ptr" in attribute && attribute.ptr)) throw new Error(`it has no attribute ${id}`);
        const component = types.get(componentType);
        if (!component) throw new Error(`${componentType} is not a component type`);
        return numbers(points * attribute.num_components() * component.size, (...place) =>
          decoder.GetAttributeDataArrayForAllPoints(mesh, attribute, component.type, ...place),
        );
      },
      free: () => draco.destroy(mesh),
    };
  };
}
