import { BufferAttribute, BufferGeometry, type Material, Matrix4, Mesh, Vector3 } from "three";
import type { Binding, LiveBody } from "../body.ts";
import { worldMatrixOf } from "../meshes.ts";
import { markChanged, takeAttributes, transformPoints } from "./attributes.ts";

const SIDES = 12;
/** Of the rings that round an end, in radians from the last full one. */
const CAP_ANGLES = [1, 2, 3].map((ring) => (ring * Math.PI) / 6);

/** A circle of the tube: about which vertex of its strand, and how far along it is tipped to round an end. */
interface Ring {
  node: number;
  tip: number;
}

interface Strand {
  /** Vertices. If the last is the first, it is closed. */
  path: number[];
  rings: Ring[];
}

/** Draws a body's segments as they collide: a tube of its radius, with round ends. u runs along it, and v round it. */
export class TubeBinding implements Binding {
  readonly mesh: Mesh;
  readonly #body: LiveBody;
  readonly #strands: Strand[];
  readonly #positions: Float32Array;
  readonly #normals: Float32Array;

  constructor(body: LiveBody, material: Material) {
    this.#body = body;
    this.#strands = strandsOf(body.segments);
    const [index, uvs]: number[][] = [[], []];
    for (const { path, rings } of this.#strands) {
      rings.forEach(({ node }, ring) => {
        for (let side = 0; side <= SIDES; side++) {
          const [here, before] = [uvs.length / 2, uvs.length / 2 - SIDES - 1];
          if (ring > 0 && side > 0) index.push(before - 1, before, here, before - 1, here, here - 1);
          uvs.push(node / (path.length - 1), side / SIDES);
        }
      });
    }
    const geometry = new BufferGeometry().setIndex(index);
    geometry.setAttribute("uv", new BufferAttribute(new Float32Array(uvs), 2));
    geometry.setAttribute("position", new BufferAttribute(new Float32Array(1.5 * uvs.length), 3));
    ({ positions: this.#positions, normals: this.#normals } = takeAttributes(geometry));
    this.mesh = Object.assign(new Mesh(geometry, material), { name: body.name, castShadow: true, receiveShadow: true });
  }

  update(): void {
    const { positions, radius } = this.#body;
    const [normal, point] = [new Vector3(), new Vector3()];
    const world = worldMatrixOf(this.mesh);
    const normalToLocal = new Matrix4().copy(world).setPosition(0, 0, 0).transpose();
    let at = 0;
    for (const { path, rings } of this.#strands) {
      const frames = framesAlong(
        path.map((vertex) => new Vector3().fromArray(positions, 3 * vertex)),
        path[0] === path.at(-1),
      );
      for (const { node, tip } of rings) {
        const { place, along, across } = frames[node];
        const aside = along.clone().cross(across);
        for (let side = 0; side <= SIDES; side++, at += 3) {
          const angle = (2 * Math.PI * side) / SIDES;
          normal.copy(across).multiplyScalar(Math.cos(angle)).addScaledVector(aside, Math.sin(angle));
          normal.multiplyScalar(Math.cos(tip)).addScaledVector(along, Math.sin(tip));
          point.copy(place).addScaledVector(normal, radius).toArray(this.#positions, at);
          normal.transformDirection(normalToLocal).toArray(this.#normals, at);
        }
      }
    }
    transformPoints(this.#positions, world.clone().invert(), this.#positions);
    markChanged(this.mesh.geometry);
  }
}

/** Joins the segments that follow on from one another, as a cable's do. */
function strandsOf(segments: readonly number[]): Strand[] {
  const paths: number[][] = [];
  for (let end = 0; end < segments.length; end += 2) {
    const last = paths.at(-1);
    if (last?.at(-1) === segments[end]) last.push(segments[end + 1]);
    else paths.push([segments[end], segments[end + 1]]);
  }
  return paths.map((path) => {
    const caps = path[0] === path.at(-1) ? [] : CAP_ANGLES;
    const rings = [
      ...caps.map((tip) => ({ node: 0, tip: -tip })).reverse(),
      ...path.map((_, node) => ({ node, tip: 0 })),
      ...caps.map((tip) => ({ node: path.length - 1, tip })),
    ];
    return { path, rings };
  });
}

/** At each place, the unit tangent and a unit vector across it, carried along so that the tube does not twist. */
function framesAlong(places: Vector3[], isClosed: boolean): { place: Vector3; along: Vector3; across: Vector3 }[] {
  const last = places.length - 1;
  const carried = new Vector3();
  const frames = places.map((place, i) => {
    const before = place.clone().sub(places[i > 0 ? i - 1 : isClosed ? last - 1 : 0]);
    const after = places[i < last ? i + 1 : isClosed ? 1 : last].clone().sub(place);
    const along = after.normalize().add(before.normalize()).normalize();
    carried.addScaledVector(along, -carried.dot(along));
    if (carried.lengthSq() < 1e-6) carried.set(0, 1, 0).cross(along);
    if (carried.lengthSq() < 1e-6) carried.set(1, 0, 0).cross(along);
    return { place, along, across: carried.normalize().clone() };
  });
  if (isClosed) {
    // The last ring must be the first, so the turn between them is spread over the way round.
    const [{ along, across }] = frames;
    const turn = Math.atan2(carried.clone().cross(across).dot(along), carried.dot(across));
    for (const [i, frame] of frames.entries()) frame.across.applyAxisAngle(frame.along, (turn * i) / last);
  }
  return frames;
}
