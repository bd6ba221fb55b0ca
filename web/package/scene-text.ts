// Turns a scene that holds Three.js meshes into plain JSON. Whatever else is amiss is left for the loader to name.
import { type BufferGeometry, Euler, MathUtils, Matrix4, type Mesh, type Vector3 } from "three";
import { canDeform, Figure } from "./figure.ts";
import { isThree, type Placement, placementOf, plainMesh, positionsOf, trianglesOf, worldMatrixOf } from "./meshes.ts";

type Fields = Record<string, unknown>;

/** A mesh of the scene. For a rigid body or an obstacle, its world matrix is the part's pose times `shape`. */
export interface Used {
  mesh: Mesh;
  shape: Matrix4;
}

export interface Translated {
  json: Fields;
  /** By their places in the scene's lists. */
  bodies: (Used | undefined)[];
  obstacles: (Used | undefined)[];
  figures: (Figure | undefined)[];
}

/** As JSON would carry it, with lists for typed arrays and vectors. */
export function toJson(value: unknown): unknown {
  const withLists = (_: string, item: unknown): unknown =>
    ArrayBuffer.isView(item)
      ? Object.values(item)
      : (item as Vector3 | null)?.isVector3
        ? [...(item as Vector3)]
        : item;
  const text = JSON.stringify(value, withLists);
  return text && JSON.parse(text);
}

/** `source` starts each message. `rewritten` has the geometries that bodies already change, with their names. */
export function translate(scene: object, source: string, rewritten: Map<BufferGeometry, string>): Translated {
  const users = new Map<BufferGeometry, { place: string; rewrites: boolean }>();
  for (const [geometry, name] of rewritten) users.set(geometry, { place: `"${name}"`, rewrites: true });
  const json: Fields = { ...scene };
  const figures: Translated["figures"] = [];
  // A garment may be a child of its figure.
  const isBody = (mesh: Mesh): boolean => rewritten.has(mesh.geometry) || bodies.some((used) => used?.mesh === mesh);

  const translateList = (key: "bodies" | "obstacles"): (Used | undefined)[] => {
    const list = json[key];
    if (!Array.isArray(list)) return [];
    const used: (Used | undefined)[] = [];
    json[key] = list.map((given: Fields | null, index) => {
      const place = `${key}.${index}`;
      const part = isThree(given?.rest)
        ? { ...given, rest: inWorld(plainMesh(given.rest, `${source}: ${place}.rest`)) }
        : given;
      if (!isThree(part?.mesh)) return part;
      if (key === "obstacles" && "isObject3D" in part.mesh && (part.deforms === true || canDeform(part.mesh))) {
        figures[index] = new Figure(part.mesh, `${source}: ${place}.mesh`, isBody);
        return deforming(part, figures[index], `${source}: ${place}`);
      }
      const mesh = plainMesh(part.mesh, `${source}: ${place}.mesh`);
      const rewrites = key === "bodies" && part.type !== "rigid";
      const other = users.get(mesh.geometry);
      if (other && (rewrites || other.rewrites)) {
        throw new Error(`${source}: ${place}.mesh: shares its geometry with ${other.place}; give it geometry.clone()`);
      }
      users.set(mesh.geometry, { place, rewrites });
      const { fields, shape } = rewrites
        ? flexible(part, mesh)
        : key === "bodies"
          ? rigid(part, mesh)
          : obstacle(part, mesh);
      used[index] = { mesh, shape };
      return fields;
    });
    return used;
  };
  const bodies = translateList("bodies");
  const obstacles = translateList("obstacles");
  return { json: toJson(json) as Fields, bodies, obstacles, figures };
}

interface Placed {
  fields: Fields;
  shape: Matrix4;
}

/** It starts where its mesh is in the world. Cloth takes its grain from the UVs. */
function flexible(body: Fields, mesh: Mesh): Placed {
  const uv = body.type === "cloth" ? mesh.geometry.getAttribute("uv") : undefined;
  const uvs = uv && Array.from({ length: 2 * uv.count }, (_, i) => uv.getComponent(i >> 1, i & 1));
  const flat = inWorld(mesh);
  const isWhole = uvs?.length === (2 * flat.positions.length) / 3 && uvs.every(Number.isFinite);
  return { fields: { ...body, mesh: isWhole ? { ...flat, uvs } : flat }, shape: new Matrix4() };
}

/** It keeps its mesh's own origin, unless the scene places it too: that applies on top, as for any body. */
function rigid(body: Fields, mesh: Mesh): Placed {
  const world = worldMatrixOf(mesh).clone();
  if (body.position === undefined && body.rotation === undefined && body.scale === undefined) {
    const placement = placementOf(world);
    return {
      fields: { ...body, ...poseFields(placement), mesh: inlined(mesh, placement.shape) },
      shape: placement.shape,
    };
  }
  const scale = toJson(body.scale ?? 1);
  const [x, y, z] = Array.isArray(scale) ? scale : [scale, scale, scale];
  return { fields: { ...body, mesh: inWorld(mesh) }, shape: new Matrix4().makeScale(x, y, z).multiply(world) };
}

/** It keeps its mesh's own origin, so that the mesh's pose can be the obstacle's. The scene's own keys win. */
function obstacle(given: Fields, mesh: Mesh): Placed {
  const placement = placementOf(worldMatrixOf(mesh));
  const flat = inlined(mesh, given.scale === undefined ? placement.shape : new Matrix4());
  return { fields: { ...poseFields(placement), ...given, mesh: flat }, shape: placement.shape };
}

/** Its vertices are in world space, so nothing else may place it. */
function deforming(given: Fields, figure: Figure, place: string): Fields {
  const key = ["position", "rotation", "scale", "keyframes", "animation"].find((name) => given[name] !== undefined);
  if (key) throw new Error(`${place}.${key}: this obstacle follows its Three.js object; move or animate that instead`);
  return { deforms: true, ...given, mesh: { positions: figure.positions(), triangles: figure.triangles } };
}

function poseFields({ position, quaternion }: Placement): Fields {
  const { x, y, z } = new Euler().setFromQuaternion(quaternion, "ZYX");
  return { position: position.toArray(), rotation: [x, y, z].map(MathUtils.radToDeg) };
}

function inWorld(mesh: Mesh): { positions: number[]; triangles: number[] } {
  return inlined(mesh, worldMatrixOf(mesh));
}

function inlined({ geometry }: Mesh, matrix: Matrix4): { positions: number[]; triangles: number[] } {
  const triangles = trianglesOf(geometry);
  // A mirror would turn a solid inside out. Three.js too turns the faces round when it draws them.
  if (matrix.determinant() < 0) triangles.reverse();
  return { positions: positionsOf(geometry, matrix), triangles };
}
