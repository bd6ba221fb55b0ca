import {
  type Color,
  CylinderGeometry,
  DynamicDrawUsage,
  InstancedBufferAttribute,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  type Material,
  Mesh,
  MeshDepthMaterial,
  type Raycaster,
  Vector3,
} from "three";
import type { Picture } from "../engine/picture.ts";
import { cordMaterial } from "./finishes.ts";
import { type Hit, type Part, pointAt } from "./part.ts";

export interface Strand {
  /** Vertices. If the last is the first, it is a ring. */
  path: number[];
  radius: number;
  colour: Color;
}

/** What each node holds, three floats apiece: its place, the unit tangent, and a unit vector across it. */
const FIELDS = ["Place", "Along", "Across"];
const STRIDE = 3 * FIELDS.length;

// Bends a unit cylinder along a cubic from one node to the next.
const BEND = /* glsl */ `
  attribute vec3 fromPlace, fromAlong, fromAcross, toPlace, toAlong, toAcross;
  attribute float radius;

  void bend(out vec3 place, out vec3 outwards) {
    float t = position.y + 0.5, s = 1.0 - t;
    vec3 chord = toPlace - fromPlace;
    // Short handles keep a long link close to the straight line that collides.
    float handle = min(length(chord), 16.0 * radius);
    vec3 centre = fromPlace + t * t * (3.0 - 2.0 * t) * chord + handle * t * s * (s * fromAlong - t * toAlong);
    vec3 along = normalize(6.0 * t * s * chord + handle * (s * (1.0 - 3.0 * t) * fromAlong + t * (3.0 * t - 2.0) * toAlong) + 1e-12);
    vec3 side = normalize(cross(mix(fromAcross, toAcross, t), along) + 1e-12);
    outwards = position.x * cross(along, side) + position.z * side;
    place = radius > 0.0 ? centre + radius * outwards : fromPlace;
  }
`;

function bent<Kind extends Material>(material: Kind): Kind {
  material.onBeforeCompile = (shader) => {
    shader.vertexShader = shader.vertexShader
      .replace("void main() {", `${BEND}\nvoid main() {\nvec3 place, outwards;\nbend(place, outwards);`)
      .replace("#include <beginnormal_vertex>", "vec3 objectNormal = outwards;")
      .replace("#include <begin_vertex>", "vec3 transformed = place;");
  };
  return material;
}

/** Smooth tubes, all in one draw call. The graphics card makes their surface from nine numbers a vertex. */
export class Tubes implements Part {
  readonly object: Mesh<InstancedBufferGeometry>;
  readonly #strands: Strand[];
  readonly #nodes: InstancedInterleavedBuffer;

  constructor(strands: Strand[]) {
    this.#strands = strands;
    // One instance leads from each node to the next. That from the end of a strand has no radius, and so no area.
    const radii = strands.flatMap(({ path, radius }) => path.map((_, i) => (i + 1 < path.length ? radius : 0)));
    const colours = strands.flatMap(({ path, colour }) => path.flatMap(() => colour.toArray()));
    this.#nodes = new InstancedInterleavedBuffer(new Float32Array(STRIDE * radii.length), STRIDE);
    this.#nodes.setUsage(DynamicDrawUsage);

    const curved = strands.some(({ path }) => path.length > 2);
    const [sides, spans] = radii.length > 3000 ? [7, 2] : radii.length > 500 ? [10, 3] : [16, 5];
    const unit = new CylinderGeometry(1, 1, 1, sides, curved ? spans : 1, true);
    const geometry = new InstancedBufferGeometry().setIndex(unit.index);
    for (const name of ["position", "normal"]) geometry.setAttribute(name, unit.getAttribute(name));
    for (const [index, field] of FIELDS.entries()) {
      geometry.setAttribute(`from${field}`, new InterleavedBufferAttribute(this.#nodes, 3, 3 * index));
      geometry.setAttribute(`to${field}`, new InterleavedBufferAttribute(this.#nodes, 3, STRIDE + 3 * index));
    }
    geometry.setAttribute("radius", new InstancedBufferAttribute(new Float32Array(radii), 1));
    geometry.setAttribute("color", new InstancedBufferAttribute(new Float32Array(colours), 3));
    geometry.instanceCount = radii.length - 1;

    this.object = new Mesh(geometry, bent(Object.assign(cordMaterial(), { vertexColors: true })));
    this.object.customDepthMaterial = bent(new MeshDepthMaterial());
    Object.assign(this.object, { frustumCulled: false, castShadow: true, receiveShadow: true });
  }

  update({ positions }: Picture): void {
    const nodes = this.#nodes.array;
    const [place, before, after, along, across] = Array.from({ length: 5 }, () => new Vector3());
    let offset = 0;
    for (const { path } of this.#strands) {
      const last = path.length - 1;
      const isRing = path[0] === path[last];
      across.set(0, 0, 0);
      for (let i = 0; i <= last; i++, offset += STRIDE) {
        pointAt(positions, path[i], place);
        pointAt(positions, path[i > 0 ? i - 1 : isRing ? last - 1 : 0], before)
          .sub(place)
          .normalize();
        pointAt(positions, path[i < last ? i + 1 : isRing ? 1 : last], after)
          .sub(place)
          .normalize();
        along.subVectors(after, before).normalize();
        // Each ring takes over the turn of the one before, so that the tube does not twist.
        across.addScaledVector(along, -across.dot(along));
        if (across.lengthSq() < 1e-6) across.set(1, 0, 0).cross(along);
        if (across.lengthSq() < 1e-6) across.set(0, 1, 0).cross(along);
        place.toArray(nodes, offset);
        along.toArray(nodes, offset + 3);
        across.normalize().toArray(nodes, offset + 6);
      }
    }
    this.#nodes.needsUpdate = true;
  }

  pick({ ray }: Raycaster, positions: Float32Array, spread: number): Hit | null {
    const [from, to, nearest] = [new Vector3(), new Vector3(), new Vector3()];
    let best: Hit | null = null;
    for (const { path, radius } of this.#strands) {
      for (let i = 1; i < path.length; i++) {
        pointAt(positions, path[i - 1], from);
        pointAt(positions, path[i], to);
        const missSquared = ray.distanceSqToSegment(from, to, undefined, nearest);
        const distance = nearest.distanceTo(ray.origin) - radius;
        if (missSquared > (radius + spread * distance) ** 2 || (best && best.distance <= distance)) continue;
        best = { distance, vertex: nearest.distanceTo(from) < nearest.distanceTo(to) ? path[i - 1] : path[i] };
      }
    }
    return best;
  }
}
