import {
  type Color,
  DynamicDrawUsage,
  InstancedMesh,
  Matrix4,
  MeshDepthMaterial,
  type Raycaster,
  SphereGeometry,
  Vector3,
} from "three";
import type { Picture } from "../engine/picture.ts";
import { cordMaterial } from "./finishes.ts";
import { type Hit, type Part, pointAt } from "./part.ts";

export interface Bead {
  vertex: number;
  radius: number;
  colour: Color;
}

/** Balls that sit on vertices, in one draw call. */
export class Beads implements Part {
  readonly object: InstancedMesh;
  readonly #beads: Bead[];

  constructor(beads: Bead[]) {
    this.#beads = beads;
    const rings = beads.length > 300 ? 6 : beads.length > 30 ? 10 : 20;
    this.object = new InstancedMesh(new SphereGeometry(1, 1.5 * rings, rings), cordMaterial(), beads.length);
    this.object.instanceMatrix.setUsage(DynamicDrawUsage);
    Object.assign(this.object, { frustumCulled: false, castShadow: true, receiveShadow: true });
    // If it shared the plain meshes' material for shadows, Three.js would look up its shader again in every frame.
    this.object.customDepthMaterial = new MeshDepthMaterial();
    this.object.visible = beads.length > 0;
    for (const [index, { radius, colour }] of beads.entries()) {
      this.object.setMatrixAt(index, new Matrix4().makeScale(radius, radius, radius));
      this.object.setColorAt(index, colour);
    }
  }

  update({ positions }: Picture): void {
    const matrices = this.object.instanceMatrix;
    for (const [index, { vertex }] of this.#beads.entries()) {
      for (let axis = 0; axis < 3; axis++) matrices.array[16 * index + 12 + axis] = positions[3 * vertex + axis];
    }
    matrices.needsUpdate = true;
  }

  pick({ ray }: Raycaster, positions: Float32Array, spread: number): Hit | null {
    const centre = new Vector3();
    let best: Hit | null = null;
    for (const { vertex, radius } of this.#beads) {
      const distance = pointAt(positions, vertex, centre).distanceTo(ray.origin) - radius;
      if (ray.distanceToPoint(centre) > radius + spread * distance) continue;
      if (!best || distance < best.distance) best = { distance, vertex };
    }
    return best;
  }
}
