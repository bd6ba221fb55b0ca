// One wavy sheet as GLB files, compressed by the encoders of Draco and meshopt.
import draco3d from "draco3dgltf";
import { MeshoptEncoder } from "meshoptimizer/encoder";
import { PlaneGeometry } from "three";

const plane = new PlaneGeometry(1, 1, 4, 4);
const uvs = plane.attributes.uv.array;
const positions = plane.attributes.position.array.map((value, i, all) => (i % 3 === 2 ? all[i - 2] ** 2 : value));
const indices = new Uint32Array(plane.index.array);
export const SHEET = { positions, uvs, indices };

const bytesOf = (numbers) => new Uint8Array(numbers.buffer);
const padded = (bytes, fill) => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, fill)]);

export function glb({ root, chunk }) {
  const [text, data] = [padded(Buffer.from(JSON.stringify(root)), " "), padded(chunk, 0)];
  const word = (number) => bytesOf(Uint32Array.of(number));
  const [magic, json, bin] = ["glTF", "JSON", "BIN\0"].map((name) => Buffer.from(name));
  const size = 28 + text.length + data.length;
  return Buffer.concat([magic, word(2), word(size), word(text.length), json, text, word(data.length), bin, data]);
}

function rootWith(extension, fields, primitive = {}) {
  return {
    asset: { version: "2.0" },
    extensionsUsed: [extension],
    extensionsRequired: [extension],
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0, translation: [0, 0, 2] }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, indices: 2, ...primitive }] }],
    accessors: [
      { type: "VEC3", componentType: 5126, count: 25 },
      { type: "VEC2", componentType: 5126, count: 25 },
      { type: "SCALAR", componentType: 5125, count: indices.length },
    ],
    ...fields,
  };
}

export async function dracoSheet() {
  const draco = await draco3d.createEncoderModule();
  const [mesh, builder, output] = [new draco.Mesh(), new draco.MeshBuilder(), new draco.DracoInt8Array()];
  builder.AddFacesToMesh(mesh, indices.length / 3, indices);
  const attributes = {
    POSITION: builder.AddFloatAttribute(mesh, draco.POSITION, 25, 3, positions),
    TEXCOORD_0: builder.AddFloatAttribute(mesh, draco.TEX_COORD, 25, 2, uvs),
  };
  const encoder = new draco.ExpertEncoder(mesh);
  for (const id of Object.values(attributes)) encoder.SetAttributeQuantization(id, 16);
  const chunk = Uint8Array.from({ length: encoder.EncodeToDracoBuffer(true, output) }, (_, i) => output.GetValue(i));
  const root = rootWith(
    "KHR_draco_mesh_compression",
    { buffers: [{ byteLength: chunk.length }], bufferViews: [{ buffer: 0, byteLength: chunk.length }] },
    { extensions: { KHR_draco_mesh_compression: { bufferView: 0, attributes } } },
  );
  return { root, chunk };
}

/** Its texture coordinates are left plain, in the same chunk. */
export async function meshoptSheet(extension = "EXT_meshopt_compression") {
  await MeshoptEncoder.ready;
  let chunk = Buffer.from(bytesOf(uvs));
  const view = (bytes, count, mode, filter) => {
    const byteStride = bytes.length / count;
    const packed = MeshoptEncoder.encodeGltfBuffer(bytes, count, byteStride, mode);
    const range = { buffer: 0, byteOffset: chunk.length, byteLength: packed.length };
    chunk = padded(Buffer.concat([chunk, packed]), 0);
    const extensions = { [extension]: { ...range, byteStride, count, mode, filter } };
    return { buffer: 1, byteLength: bytes.length, extensions };
  };
  const bufferViews = [
    view(MeshoptEncoder.encodeFilterExp(positions, 25, 12, 16), 25, "ATTRIBUTES", "EXPONENTIAL"),
    { buffer: 0, byteLength: uvs.byteLength },
    view(bytesOf(indices), indices.length, "TRIANGLES"),
  ];
  const buffers = [{ byteLength: chunk.length }, { byteLength: 400, extensions: { [extension]: { fallback: true } } }];
  const root = rootWith(extension, { buffers, bufferViews });
  for (const [index, accessor] of root.accessors.entries()) accessor.bufferView = index;
  return { root, chunk };
}
