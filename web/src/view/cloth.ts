import {
  Box3,
  BufferAttribute,
  BufferGeometry,
  DynamicDrawUsage,
  Mesh,
  type Raycaster,
  type Sphere,
  Vector3,
} from "three";
import { fabricMaterial } from "./fabric.ts";
import { writeNormals } from "./normals.ts";
import { type DyedBody, type Hit, type Part, pickSurface, pointAt } from "./part.ts";
import { chartFabric } from "./weave.ts";

/** All the cloth of a scene as one mesh, whose vertex numbers are the simulation's. */
export class Cloth implements Part {
  readonly object: Mesh;
  readonly #positions: BufferAttribute;
  readonly #normals: BufferAttribute;
  readonly #triangles: Uint32Array;

  /** The caller keeps `sphere` round the cloth. */
  constructor(bodies: DyedBody[], rest: Float32Array, sphere: Sphere) {
    this.#positions = new BufferAttribute(rest, 3).setUsage(DynamicDrawUsage);
    this.#normals = new BufferAttribute(new Float32Array(rest.length), 3).setUsage(DynamicDrawUsage);
    this.#triangles = new Uint32Array(outwards(bodies, rest));
    const geometry = new BufferGeometry();
    const chart = new Float32Array((2 * rest.length) / 3);
    let firstCorner = 0;
    const materials = bodies.map(({ triangles, dye }, index) => {
      geometry.addGroup(firstCorner, triangles.length, index);
      firstCorner += triangles.length;
      return fabricMaterial(dye, chartFabric(rest, triangles, chart));
    });
    geometry.setIndex(new BufferAttribute(this.#triangles, 1));
    geometry.setAttribute("normal", this.#normals);
    geometry.setAttribute("position", this.#positions);
    geometry.setAttribute("chart", new BufferAttribute(chart, 2));
    geometry.boundingSphere = sphere;
    this.object = new Mesh(geometry, materials);
    Object.assign(this.object, { castShadow: true, receiveShadow: true });
  }

  /** Draws from the frame's own memory, with no copy. */
  update(positions: Float32Array): void {
    this.#positions.array = positions;
    this.#positions.needsUpdate = true;
    writeNormals(positions, this.#triangles, this.#normals.array as Float32Array);
    this.#normals.needsUpdate = true;
  }

  pick(raycaster: Raycaster, positions: Float32Array): Hit | null {
    return pickSurface(raycaster, this.object, positions);
  }
}

/** Every triangle, with each body wound so that its face and not its lining meets the eye at the start. */
function outwards(bodies: DyedBody[], rest: Float32Array): number[] {
  const at = (vertex: number): Vector3 => pointAt(rest, vertex);
  return bodies.flatMap(({ triangles }) => {
    // Seen from a point just behind and below its middle, a sheet's front and a garment's outside look away.
    const bounds = new Box3().setFromPoints(triangles.map(at));
    const behind = new Vector3(-0.2, -1, -0.6).multiplyScalar(0.05 * bounds.getSize(new Vector3()).length());
    const inside = bounds.getCenter(new Vector3()).add(behind);
    let volume = 0;
    for (let corner = 0; corner < triangles.length; corner += 3) {
      const [a, b, c] = triangles.slice(corner, corner + 3).map((vertex) => at(vertex).sub(inside));
      volume += a.dot(b.cross(c));
    }
    return volume < 0 ? [...triangles].reverse() : triangles;
  });
}
