// Between Three.js meshes and the bodies that move them.
import { BufferAttribute, Euler, MathUtils, Matrix4, type Mesh, Quaternion, Vector3 } from "three";
import type { Scene } from "./index.ts";

function meshOf(owner: object): Mesh | undefined {
  const mesh = (owner as { mesh?: Partial<Mesh> } | null)?.mesh;
  return mesh?.isMesh ? (mesh as Mesh) : undefined;
}

function inlined({ geometry }: Mesh, matrix: Matrix4): { positions: number[]; triangles: number[] } {
  const position = geometry.getAttribute("position");
  const vertices = Array.from({ length: position?.count ?? 0 }, (_, vertex) => vertex);
  const point = new Vector3();
  return {
    positions: vertices.flatMap((vertex) => point.fromBufferAttribute(position, vertex).applyMatrix4(matrix).toArray()),
    triangles: geometry.index ? [...geometry.index.array] : vertices,
  };
}

/** A body starts where its mesh is in the world. */
function placedBody(body: object): object {
  const mesh = meshOf(body);
  if (!mesh) return body;
  mesh.updateWorldMatrix(true, false);
  return { ...body, mesh: inlined(mesh, mesh.matrixWorld) };
}

/** An obstacle keeps its mesh's own origin, so that the mesh's pose can be the obstacle's from then on. */
function placedObstacle(obstacle: object): object {
  const mesh = meshOf(obstacle);
  if (!mesh) return obstacle;
  const [position, quaternion, scale] = [new Vector3(), new Quaternion(), new Vector3()];
  mesh.updateWorldMatrix(true, false);
  mesh.matrixWorld.decompose(position, quaternion, scale);
  const { x, y, z } = new Euler().setFromQuaternion(quaternion, "ZYX");
  return {
    position: position.toArray(),
    rotation: [x, y, z].map(MathUtils.radToDeg),
    scale: scale.toArray(),
    ...obstacle,
    mesh: inlined(mesh, new Matrix4()),
  };
}

/** The text of the scene, and the mesh of each body that has one. Whatever is amiss is left for the loader to name. */
export function toSceneFile(scene: Scene): { text: string; meshes: (Mesh | undefined)[] } {
  const mapped = <Item>(list: unknown, map: (item: object) => Item): Item[] | undefined =>
    Array.isArray(list) ? list.map(map) : undefined;
  const meshes = mapped(scene.bodies, meshOf) ?? [];
  meshes.forEach((mesh, body) => {
    const first = meshes.findIndex((other) => other?.geometry === mesh?.geometry);
    if (mesh && first < body) {
      throw new Error(`scene: bodies.${body}.mesh: shares its geometry with bodies.${first}; give it geometry.clone()`);
    }
  });
  const file = {
    version: 1,
    ...scene,
    bodies: mapped(scene.bodies, placedBody) ?? scene.bodies,
    obstacles: mapped(scene.obstacles, placedObstacle) ?? scene.obstacles,
  };
  const withLists = (_: string, value: unknown): unknown => (ArrayBuffer.isView(value) ? Object.values(value) : value);
  return { text: JSON.stringify(file, withLists), meshes };
}

/** Keeps a mesh's positions and normals in step with a body. Its other attributes and its material are untouched. */
export class Binding {
  readonly #mesh: Mesh;
  readonly #world: Float32Array;
  readonly #toLocal = new Matrix4();

  constructor(mesh: Mesh, world: Float32Array) {
    this.#mesh = mesh;
    this.#world = world;
    // Quantised or interleaved numbers, as glTF files often have, cannot hold the new shape.
    for (const name of ["position", "normal"]) {
      const old = mesh.geometry.getAttribute(name);
      if (old?.array instanceof Float32Array && old.array.length === world.length) continue;
      mesh.geometry.setAttribute(name, new BufferAttribute(new Float32Array(world.length), 3));
    }
    this.update();
  }

  update(): void {
    const { geometry, matrixWorld } = this.#mesh;
    this.#mesh.updateWorldMatrix(true, false);
    const position = geometry.getAttribute("position");
    position.array.set(this.#world);
    position.applyMatrix4(this.#toLocal.copy(matrixWorld).invert());
    position.needsUpdate = true;
    geometry.computeVertexNormals();
    // Three.js works these out again when it next culls or casts a ray.
    geometry.boundingBox = null;
    geometry.boundingSphere = null;
  }
}
