import type { BufferGeometry } from "three";
import type { Body as Described } from "../src/engine/protocol.ts";
import type { Snapshot } from "./host.ts";
import type { Body } from "./types.ts";

/** Keeps something of Three.js's in step with a body. */
export interface Binding {
  /** The user's geometry that it rewrites, if any. */
  readonly geometry?: BufferGeometry;
  update(): void;
}

/** A body on the caller's thread, with all that follows it. */
export class LiveBody implements Body {
  readonly name: string;
  readonly positions: Float32Array;
  readonly velocities: Float32Array;
  readonly triangles: readonly number[];
  readonly segments: readonly number[];
  readonly vertexCount: number;
  firstVertex: number;
  pose: Body["pose"] = null;
  readonly kind: Described["kind"];
  readonly radius: number;
  /** The positions with which it came into the scene. */
  readonly start: Float32Array;
  readonly bindings: Binding[] = [];

  /** `positions` are those of the whole scene. */
  constructor({ name, kind, radius, firstVertex, vertexCount, triangles, lines }: Described, positions: Float32Array) {
    this.name = name;
    this.kind = kind;
    this.radius = radius;
    this.firstVertex = firstVertex;
    this.vertexCount = vertexCount;
    this.triangles = triangles.map((vertex) => vertex - firstVertex);
    this.segments = lines.map((vertex) => vertex - firstVertex);
    this.start = positions.slice(3 * firstVertex, 3 * (firstVertex + vertexCount));
    this.positions = this.start.slice();
    this.velocities = new Float32Array(this.start.length);
  }

  /** Whether what is bound to this body would fit that one. */
  matches({ name, kind, firstVertex, vertexCount, triangles }: Described): boolean {
    return (
      name === this.name &&
      kind === this.kind &&
      vertexCount === this.vertexCount &&
      triangles.length === this.triangles.length &&
      triangles.every((vertex, corner) => vertex - firstVertex === this.triangles[corner])
    );
  }

  bind(binding: Binding): void {
    this.bindings.push(binding);
    binding.update();
  }
}

/** Gives each body its part of the snapshot. They are those of the scene, in order. */
export function showSnapshot(bodies: readonly LiveBody[], { positions, velocities, rigids }: Snapshot): void {
  let [vertex, rigid] = [0, 0];
  for (const body of bodies) {
    body.firstVertex = vertex;
    vertex += body.vertexCount;
    body.positions.set(positions.subarray(3 * body.firstVertex, 3 * vertex));
    body.velocities.set(velocities.subarray(3 * body.firstVertex, 3 * vertex));
    if (body.kind === "rigid" || body.kind === "ball") {
      const [x, y, z, qx, qy, qz, qw] = rigids.subarray(7 * rigid, 7 * ++rigid);
      body.pose = { position: [x, y, z], quaternion: [qx, qy, qz, qw] };
    }
  }
  // Rigid bodies go first, since another mesh may be the child of one.
  for (const isRigid of [true, false]) {
    for (const { pose, bindings } of bodies) {
      if ((pose !== null) === isRigid) for (const binding of bindings) binding.update();
    }
  }
}
