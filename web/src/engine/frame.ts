import type { Layout } from "./protocol.ts";

/** One instant of a run, as views of the floats that `pleat_frame` writes. */
export interface Frame {
  number: number;
  /** xyz per vertex. */
  positions: Float32Array;
  /** A column-major 4 × 4 matrix per obstacle. */
  poses: Float32Array;
  /** For each rigid body or ball, xyz and a quaternion: where its `position` and `rotation` have got to. */
  rigids: Float32Array;
}

export function frameLength(layout: Layout): number {
  const rigids = layout.bodies.filter(({ kind }) => kind === "rigid" || kind === "ball").length;
  return 1 + 3 * layout.vertexCount + 16 * layout.obstacles.length + 7 * rigids;
}

export function viewFrame(data: Float32Array, layout: Layout): Frame {
  const posesStart = 1 + 3 * layout.vertexCount;
  const rigidsStart = posesStart + 16 * layout.obstacles.length;
  return {
    number: data[0],
    positions: data.subarray(1, posesStart),
    poses: data.subarray(posesStart, rigidsStart),
    rigids: data.subarray(rigidsStart),
  };
}
