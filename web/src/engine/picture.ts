// What drawing a frame needs from every vertex. The worker works it out, to keep the page's own thread free.
import { type Frame, frameLength, viewFrame } from "./frame.ts";
import { writeNormals } from "./normals.ts";
import type { Layout, Point } from "./protocol.ts";

const AXES = [0, 1, 2];

export interface Picture extends Frame {
  /** The low corner and the high one, of the vertices that are in use. */
  bounds: Float32Array;
  /** xyz per vertex, of `clothTriangles`. */
  normals: Float32Array;
}

export function viewPicture(data: Float32Array, layout: Layout): Picture {
  const end = frameLength(layout);
  const frame = viewFrame(data.subarray(0, end), layout);
  return { ...frame, bounds: data.subarray(end, end + 6), normals: data.subarray(end + 6) };
}

/** The result turns a frame's floats into a picture's, which hold until it is called again. */
export function pictureMaker(layout: Layout, start: Float32Array): (frame: Float32Array) => Float32Array {
  const vertices = Uint32Array.from(layout.bodies.flatMap((body) => body.vertices));
  const triangles = clothTriangles(layout, viewFrame(start, layout).positions);
  const data = new Float32Array(frameLength(layout) + 6 + 3 * layout.vertexCount);
  const { positions, bounds, normals } = viewPicture(data, layout);
  return (frame) => {
    data.set(frame);
    bounds.set(boundsOf(positions, vertices).flat());
    writeNormals(positions, triangles, normals);
    return data;
  };
}

/** With each body wound so that its face and not its lining meets the eye at the start. */
export function clothTriangles(layout: Layout, rest: Float32Array): Uint32Array {
  const cloths = layout.bodies.filter(({ kind }) => kind === "cloth");
  return Uint32Array.from(cloths.flatMap(({ triangles }) => outwards(triangles, rest)));
}

// Seen from a point just behind and below its middle, a sheet's front and a garment's outside look away.
function outwards(triangles: number[], rest: Float32Array): number[] {
  const [low, high] = boundsOf(rest, Uint32Array.from(triangles));
  const size = Math.hypot(...AXES.map((axis) => high[axis] - low[axis]));
  const inside = [-0.2, -1, -0.6].map((behind, axis) => (low[axis] + high[axis]) / 2 + 0.05 * size * behind);
  let volume = 0;
  for (let corner = 0; corner < triangles.length; corner += 3) {
    const at = (k: number, axis: number): number => rest[3 * triangles[corner + k] + (axis % 3)] - inside[axis % 3];
    for (const x of AXES) volume += at(0, x) * (at(1, x + 1) * at(2, x + 2) - at(1, x + 2) * at(2, x + 1));
  }
  return volume < 0 ? triangles.toReversed() : triangles;
}

function boundsOf(positions: Float32Array, vertices: Uint32Array): [low: Point, high: Point] {
  const low: Point = [Infinity, Infinity, Infinity];
  const high: Point = [-Infinity, -Infinity, -Infinity];
  for (let k = 0; k < vertices.length; k++) {
    for (let axis = 0; axis < 3; axis++) {
      const value = positions[3 * vertices[k] + axis];
      if (value < low[axis]) low[axis] = value;
      if (value > high[axis]) high[axis] = value;
    }
  }
  return [low, high];
}
