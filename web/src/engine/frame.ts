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
  /** xyz in its own space, for each vertex of each obstacle that deforms. */
  shapes: Float32Array;
}

function shapesLength({ obstacles }: Layout): number {
  return obstacles.reduce(
    (sum, shape) => sum + (shape.type === "mesh" && shape.deforms ? shape.positions.length : 0),
    0,
  );
}

export function frameLength(layout: Layout): number {
  const rigids = layout.bodies.filter(({ kind }) => kind === "rigid" || kind === "ball").length;
  return 1 + 3 * layout.vertexCount + 16 * layout.obstacles.length + 7 * rigids + shapesLength(layout);
}

export function viewFrame(data: Float32Array, layout: Layout): Frame {
  const posesStart = 1 + 3 * layout.vertexCount;
  const rigidsStart = posesStart + 16 * layout.obstacles.length;
  const shapesStart = data.length - shapesLength(layout);
  return {
    number: data[0],
    positions: data.subarray(1, posesStart),
    poses: data.subarray(posesStart, rigidsStart),
    rigids: data.subarray(rigidsStart, shapesStart),
    shapes: data.subarray(shapesStart),
  };
}
