import { Box3, type BufferGeometry, Line3, Matrix4, Mesh, type Raycaster, SphereGeometry, Vector3 } from "three";
import type { Picture } from "../engine/picture.ts";
import { CreasedGeometry } from "./creases.ts";
import { rigidMaterial, toyMaterial } from "./finishes.ts";
import { bestVertex, type ColouredBody, type Hit, type Part, pickSurface, pointAt } from "./part.ts";

export class SoftSolid implements Part {
  readonly object: Mesh<CreasedGeometry>;
  readonly #vertices: number[];

  constructor({ triangles, vertices, colours }: ColouredBody, rest: Float32Array) {
    this.#vertices = vertices;
    this.object = new Mesh(new CreasedGeometry(triangles, rest), toyMaterial(colours));
    Object.assign(this.object, { castShadow: true, receiveShadow: true });
  }

  update({ positions }: Picture): void {
    this.object.geometry.follow(positions);
  }

  pick(raycaster: Raycaster, positions: Float32Array): Hit | null {
    return pickSurface(raycaster, this.object, positions, this.#vertices);
  }
}

/** Its geometry stays as it starts, and three of its vertices say where that has moved to. */
export class RigidSolid implements Part {
  readonly object: Mesh;
  readonly #vertices: number[];
  readonly #marks: number[];
  readonly #fromRest: Matrix4;

  constructor({ kind, triangles, vertices, radius, colours }: ColouredBody, rest: Float32Array) {
    this.#vertices = vertices;
    // Marks far apart, so that rounding in the floats does not shake it.
    const line = new Line3(pointAt(rest, vertices[0]));
    const far = bestVertex(vertices, rest, (point) => point.distanceTo(line.start));
    pointAt(rest, far, line.end);
    const aside = bestVertex(vertices, rest, (point) =>
      point.distanceTo(line.closestPointToPoint(point, false, new Vector3())),
    );
    this.#marks = [vertices[0], far, aside];
    this.#fromRest = axesOf(this.#marks, rest).invert();

    let geometry: BufferGeometry;
    if (kind === "ball") {
      const centre = line.getCenter(new Vector3()); // Each vertex of a ball has one opposite it.
      geometry = new SphereGeometry(radius, 40, 28).translate(centre.x, centre.y, centre.z);
    } else {
      geometry = new CreasedGeometry(triangles, rest);
    }
    // A box's first triangle has a side along one of its edges, so the pattern is square to it.
    const own = geometry.getAttribute("position").clone();
    own.applyMatrix4(axesOf(triangles.slice(0, 3), rest).invert());
    const box = new Box3().setFromArray(own.array);
    const { x, y, z } = box.getSize(new Vector3());
    own.applyMatrix4(
      new Matrix4()
        .makeScale(x / 2, y / 2, z / 2)
        .setPosition(box.getCenter(new Vector3()))
        .invert(),
    );
    this.object = new Mesh(geometry.setAttribute("own", own), rigidMaterial(colours, kind === "ball"));
    Object.assign(this.object, { castShadow: true, receiveShadow: true, matrixAutoUpdate: false });
  }

  update({ positions }: Picture): void {
    this.object.matrix.multiplyMatrices(axesOf(this.#marks, positions), this.#fromRest);
    this.object.updateMatrixWorld(true);
  }

  pick(raycaster: Raycaster, positions: Float32Array): Hit | null {
    return pickSurface(raycaster, this.object, positions, this.#vertices);
  }
}

/** Unit axes at the first of three vertices, with x towards the second and z normal to all. */
function axesOf(vertices: number[], positions: Float32Array): Matrix4 {
  const [origin, x, z] = vertices.map((vertex) => pointAt(positions, vertex));
  x.sub(origin).normalize();
  z.crossVectors(x, z.sub(origin)).normalize();
  return new Matrix4().makeBasis(x, z.clone().cross(x), z).setPosition(origin);
}
