import {
  Box3,
  BufferAttribute,
  BufferGeometry,
  DynamicDrawUsage,
  InstancedMesh,
  type Material,
  Matrix4,
  Mesh,
  MeshStandardMaterial,
  Sphere,
  SphereGeometry,
  Vector3,
} from "three";
import type { Frame } from "../sim/frame.ts";
import type { Layout } from "../sim/protocol.ts";
import { fabricMaterial } from "./fabric.ts";
import { chartFabric } from "./weave.ts";

/** All the bodies of a scene as one mesh, whose vertex numbers are the simulation's, with a bead on each pin. */
export class Cloth {
  readonly mesh: Mesh<BufferGeometry, Material[]>;
  readonly bounds = new Box3();
  /** The vertices that some triangle uses. */
  readonly vertices: number[];
  readonly #layout: Layout;
  readonly #positions: BufferAttribute;
  readonly #beads: InstancedMesh;

  constructor(layout: Layout, start: Frame, firstDye: number) {
    this.#layout = layout;
    const triangles = layout.bodies.flatMap((body) => body.triangles);
    this.vertices = [...new Set(triangles)];
    this.#positions = new BufferAttribute(start.positions, 3).setUsage(DynamicDrawUsage);

    const geometry = new BufferGeometry();
    const chart = new Float32Array(2 * layout.vertexCount);
    let firstCorner = 0;
    const materials = layout.bodies.map((body, index) => {
      geometry.addGroup(firstCorner, body.triangles.length, index);
      firstCorner += body.triangles.length;
      return fabricMaterial(firstDye + index, chartFabric(start.positions, body.triangles, chart));
    });
    geometry.setIndex(outwards(layout, start.positions));
    geometry.setAttribute("position", this.#positions);
    geometry.setAttribute("chart", new BufferAttribute(chart, 2));
    this.mesh = new Mesh(geometry, materials);
    this.mesh.castShadow = true;
    this.mesh.receiveShadow = true;

    this.#measure();
    this.#beads = new InstancedMesh(
      new SphereGeometry(0.006 * this.bounds.getSize(new Vector3()).length(), 12, 8),
      new MeshStandardMaterial({ color: "#4a4038", roughness: 0.35 }),
      layout.pins.reduce((count, pin) => count + pin.vertices.length, 0),
    );
    this.#beads.frustumCulled = false;
    this.mesh.add(this.#beads);
    this.update(start);
  }

  /** Draws from the frame's own memory, with no copy. */
  update(frame: Frame): void {
    this.#positions.array = frame.positions;
    this.#positions.needsUpdate = true;
    this.mesh.geometry.computeVertexNormals();
    this.#measure();

    const time = frame.number / this.#layout.fps;
    const held = this.#layout.pins.flatMap((pin) => (pin.until === null || time < pin.until ? pin.vertices : []));
    const matrix = new Matrix4();
    for (const [bead, vertex] of held.entries()) {
      this.#beads.setMatrixAt(bead, matrix.setPosition(this.position(vertex)));
    }
    this.#beads.count = held.length;
    this.#beads.instanceMatrix.needsUpdate = true;
  }

  position(vertex: number, target = new Vector3()): Vector3 {
    return target.fromBufferAttribute(this.#positions, vertex);
  }

  #measure(): void {
    const point = new Vector3();
    this.bounds.makeEmpty();
    for (const vertex of this.vertices) this.bounds.expandByPoint(this.position(vertex, point));
    this.mesh.geometry.boundingSphere = this.bounds.getBoundingSphere(new Sphere());
  }
}

/** Every triangle, with each body wound so that its face and not its lining meets the eye at the start. */
function outwards(layout: Layout, rest: Float32Array): number[] {
  const at = (vertex: number): Vector3 => new Vector3().fromArray(rest, 3 * vertex);
  return layout.bodies.flatMap(({ triangles }) => {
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
