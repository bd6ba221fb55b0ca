import {
  BufferAttribute,
  BufferGeometry,
  DynamicDrawUsage,
  Mesh,
  type MeshPhysicalMaterial,
  type Raycaster,
  type Sphere,
  type Texture,
} from "three";
import type { Picture } from "../engine/picture.ts";
import { fabricMaterial, printOn } from "./fabric.ts";
import { type ColouredBody, type Hit, type Part, pickSurface } from "./part.ts";
import { chartFabric, chartPicture } from "./weave.ts";

/** All the cloth of a scene as one mesh, whose vertex numbers are the simulation's. */
export class Cloth implements Part {
  readonly object: Mesh<BufferGeometry, MeshPhysicalMaterial[]>;
  readonly #bodies: ColouredBody[];
  readonly #rest: Float32Array;
  readonly #positions: BufferAttribute;
  readonly #normals: BufferAttribute;

  /** `corners` are as `clothTriangles` gives them. The caller keeps `sphere` round the cloth. */
  constructor(bodies: ColouredBody[], corners: Uint32Array, { positions: rest, normals }: Picture, sphere: Sphere) {
    this.#bodies = bodies;
    this.#rest = rest;
    this.#positions = new BufferAttribute(rest, 3).setUsage(DynamicDrawUsage);
    this.#normals = new BufferAttribute(normals, 3).setUsage(DynamicDrawUsage);
    const geometry = new BufferGeometry();
    const chart = new Float32Array((2 * rest.length) / 3);
    let firstCorner = 0;
    const materials = bodies.map(({ triangles, colours }, index) => {
      geometry.addGroup(firstCorner, triangles.length, index);
      firstCorner += triangles.length;
      return fabricMaterial(colours, chartFabric(rest, triangles, chart));
    });
    geometry.setIndex(new BufferAttribute(corners, 1));
    geometry.setAttribute("normal", this.#normals);
    geometry.setAttribute("position", this.#positions);
    geometry.setAttribute("chart", new BufferAttribute(chart, 2));
    geometry.boundingSphere = sphere;
    this.object = new Mesh(geometry, materials);
    Object.assign(this.object, { castShadow: true, receiveShadow: true });
  }

  /** Puts the picture on each body. Call it before the cloth is first drawn. */
  print(picture: Texture): void {
    for (const material of this.object.material) printOn(material, picture);
    const uvs = new Float32Array((2 * this.#rest.length) / 3);
    for (const { triangles } of this.#bodies) chartPicture(this.#rest, triangles, picture.width / picture.height, uvs);
    this.object.geometry.setAttribute("uv", new BufferAttribute(uvs, 2));
  }

  /** Draws from the picture's own memory, with no copy. */
  update({ positions, normals }: Picture): void {
    this.#positions.array = positions;
    this.#positions.needsUpdate = true;
    this.#normals.array = normals;
    this.#normals.needsUpdate = true;
  }

  pick(raycaster: Raycaster, positions: Float32Array): Hit | null {
    return pickSurface(raycaster, this.object, positions);
  }
}
