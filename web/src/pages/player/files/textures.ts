// The textures of a dropped mesh. The core reads only its shape, so Three.js reads the file again for its looks, and each
// corner that it draws follows the simulated vertex that starts in the same place. Downloaded when first needed.
import {
  DoubleSide,
  Euler,
  InstancedMesh,
  LoadingManager,
  MathUtils,
  Matrix4,
  Mesh,
  MeshStandardMaterial,
  type Object3D,
  Quaternion,
  SRGBColorSpace,
  TextureLoader,
  Vector3,
} from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { MTLLoader } from "three/addons/loaders/MTLLoader.js";
import { OBJLoader } from "three/addons/loaders/OBJLoader.js";
import type { NamedBytes, Source } from "../../../engine/protocol.ts";
import { baseName, isPicture } from "../../../engine/source.ts";
import { vertexFinder } from "../../../view/nearest.ts";
import { type Looks, Skin } from "../../../view/skin.ts";
import type { Stage } from "../../../view/stage.ts";
import type { Workshop } from "../play/workshop.ts";

type MeshSource = Source & { kind: "mesh" };

export interface Textures {
  dress(stage: Stage): void;
  dispose(): void;
}

/** Where the scene that is made for a dropped mesh has it, as an obstacle. See `wasm/drop_scene.cpp`. */
const OBSTACLE = 1;

/** The textures are null if the mesh has none. */
export async function readTextures(
  source: MeshSource,
  workshop: Workshop,
): Promise<{ textures: Textures | null; warnings: string[] }> {
  const { root, faults } = await readScene(source);
  const warnings = faults.map((fault) => `${source.file.name}: its texture ${fault}`);
  const { layout, start } = workshop.run;
  const shape = ["obstacle", "figure"].includes(layout.dropped?.use ?? "") ? layout.obstacles[OBSTACLE] : null;
  const obstacle = shape?.type === "mesh" ? shape : null;
  const rest = obstacle ? new Float32Array(obstacle.positions) : start.positions.slice();

  // An obstacle's vertices are in its own space, and only scaled.
  const {
    scale = 1,
    rotation = [0, 0, 0],
    position = [0, 0, 0],
  } = obstacle ? { scale: workshop.loaded.obstacles?.[OBSTACLE].scale } : workshop.loaded.bodies[0];
  const [x, y, z] = rotation.map(MathUtils.degToRad);
  const turn = new Quaternion().setFromEuler(new Euler(x, y, z, "ZYX"));
  const placement = new Matrix4().compose(new Vector3(...position), turn, new Vector3().setScalar(scale));
  const looks = looksOf(root, placement, vertexFinder(rest, obstacle?.triangles ?? layout.bodies[0].vertices));
  const materials = looks.materials.map(([material]) => material as MeshStandardMaterial);
  if (!materials.some(({ map }) => map)) return { textures: null, warnings };
  if (looks.vertices.includes(-1)) throw new Error("they are for another pose than the one that is simulated");

  const dress = (stage: Stage): void => {
    const skin = new Skin(looks, rest);
    if (obstacle) stage.obstacles.wear(OBSTACLE, skin);
    else stage.bodies.wear(skin);
  };
  const dispose = (): void => {
    for (const { map, normalMap } of materials) for (const texture of [map, normalMap]) texture?.dispose();
  };
  return { textures: { dress, dispose }, warnings };
}

/** Only from the files that were chosen: an address in a mesh is never followed. */
async function readScene({
  file,
  meshes = [],
  looks = [],
}: MeshSource): Promise<{ root: Object3D | null; faults: string[] }> {
  const faults = new Set<string>();
  const names = new Map<string, string>();
  const manager = new LoadingManager().setURLModifier((url) => {
    if (/^(data|blob):/.test(url)) return url;
    const spellings = [
      url,
      url.replace(/(%[0-9a-f]{2})+/gi, (escapes) => new URLSearchParams(`a=${escapes}`).get("a") ?? ""),
    ];
    const wanted = spellings.map(keyOf);
    const found = [...meshes, ...looks].find(({ name }) => wanted.includes(keyOf(name)));
    if (!found) faults.add(`${baseName(spellings[1])} is not among the files; choose it with the mesh`);
    const address = found ? URL.createObjectURL(new Blob([found.bytes.slice()])) : "data:,";
    if (found) names.set(address, found.name);
    return address;
  });
  manager.onError = (url) =>
    url === "data:," || faults.add(`${names.get(url) ?? "within it"} is not a picture that this browser can read`);
  try {
    if (/\.gl(tf|b)$/i.test(file.name)) {
      const { scene } = await new GLTFLoader(manager).parseAsync(file.bytes.slice().buffer, "");
      return { root: scene ?? null, faults: [...faults] };
    }
    const root = /\.obj$/i.test(file.name) ? await readObj(file, looks, manager) : null;
    return { root, faults: [...faults] };
  } finally {
    for (const address of names.keys()) URL.revokeObjectURL(address);
  }
}

/** Files that come from Windows or macOS may differ from their mention in case, or in how an accent is spelt. */
function keyOf(path: string): string {
  return baseName(path).normalize().toLowerCase();
}

/** With its MTL file or, if it comes with none, with the first picture. */
async function readObj(file: NamedBytes, looks: NamedBytes[], manager: LoadingManager): Promise<Object3D> {
  const textOf = ({ bytes }: NamedBytes): string => new TextDecoder().decode(bytes);
  const libraries = looks.filter(({ name }) => !isPicture(name));
  const loader = new OBJLoader();
  const loaded = new Promise<void>((resolve) => {
    manager.onLoad = resolve;
  });
  manager.itemStart(file.name);
  if (libraries.length > 0) loader.setMaterials(new MTLLoader(manager).parse(libraries.map(textOf).join("\n"), ""));
  const root = loader.parse(textOf(file));
  if (libraries.length === 0) {
    const map = Object.assign(new TextureLoader(manager).load(looks[0].name), { colorSpace: SRGBColorSpace });
    root.traverse(
      (object) => object instanceof Mesh && Object.assign(object, { material: new MeshStandardMaterial({ map }) }),
    );
  }
  manager.itemEnd(file.name);
  await loaded;
  return root;
}

function looksOf(root: Object3D | null, placement: Matrix4, find: (point: Vector3) => number): Looks {
  const looks: Looks = { uvs: [], vertices: [], materials: [] };
  root?.updateMatrixWorld(true);
  root?.traverseVisible((mesh) => {
    if (!(mesh instanceof Mesh)) return;
    const { index, attributes, groups } = mesh.geometry;
    const whole = [{ start: 0, count: (index ?? attributes.position).count, materialIndex: 0 }];
    const instances = mesh instanceof InstancedMesh ? mesh.count : 1;
    for (let instance = 0; instance < instances; instance++) {
      const toScene = new Matrix4();
      if (mesh instanceof InstancedMesh) mesh.getMatrixAt(instance, toScene);
      toScene.premultiply(mesh.matrixWorld).premultiply(placement);
      const followed = Array.from({ length: attributes.position.count }, (_, vertex) =>
        find(mesh.getVertexPosition(vertex, new Vector3()).applyMatrix4(toScene)),
      );
      for (const { start, count, materialIndex } of Array.isArray(mesh.material) ? groups : whole) {
        for (let corner = start; corner < start + count; corner++) {
          const vertex = index?.getX(corner) ?? corner;
          looks.vertices.push(followed[vertex]);
          looks.uvs.push(attributes.uv?.getX(vertex) ?? 0, attributes.uv?.getY(vertex) ?? 0);
        }
        looks.materials.push([matte([mesh.material].flat()[materialIndex], Boolean(attributes.uv)), count]);
      }
    }
  });
  return looks;
}

/** The studio has no surroundings for a metal to mirror, and cloth shows both of its sides. */
function matte(
  { color, map, normalMap, normalScale, alphaTest, transparent }: MeshStandardMaterial,
  hasUvs: boolean,
): MeshStandardMaterial {
  const material = new MeshStandardMaterial({
    color,
    side: DoubleSide,
    roughness: 0.7,
    alphaTest: transparent ? 0.5 : alphaTest,
  });
  if (hasUvs && map?.image) material.map = map;
  if (hasUvs && normalMap?.image) Object.assign(material, { normalMap, normalScale });
  return material;
}
