import type { Layout } from "./protocol.ts";

/** One instant of a run, as views of the floats that `pleat_frame` writes. */
export interface Frame {
  number: number;
  /** xyz per vertex. */
  positions: Float32Array;
  /** A column-major 4 × 4 matrix per obstacle. */
  poses: Float32Array;
}

export function frameLength(layout: Layout): number {
  return 1 + 3 * layout.vertexCount + 16 * layout.obstacles.length;
}

export function viewFrame(data: Float32Array, layout: Layout): Frame {
  const posesStart = 1 + 3 * layout.vertexCount;
  return { number: data[0], positions: data.subarray(1, posesStart), poses: data.subarray(posesStart) };
}
