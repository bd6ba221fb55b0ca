import { Box3, Triangle, Vector3 } from "three";

interface Face {
  /** Of its first corner, in the list of triangles. */
  corner: number;
  triangle: Triangle;
  centre: Vector3;
}

interface TreeNode {
  box: Box3;
  faces: Face[];
  children: TreeNode[];
}

const LEAF_FACES = 4;

/** Returns a search for the point of the surface that is nearest to another, by a hierarchy of boxes. */
export function nearestPointSearch(
  positions: Float32Array,
  triangles: readonly number[],
): (point: Vector3) => { corner: number; weights: Vector3; nearest: Vector3 } {
  const faces: Face[] = [];
  for (let corner = 0; corner < triangles.length; corner += 3) {
    const triangle = new Triangle(
      ...[0, 1, 2].map((k) => new Vector3().fromArray(positions, 3 * triangles[corner + k])),
    );
    if (triangle.getArea() > 0) faces.push({ corner, triangle, centre: triangle.getMidpoint(new Vector3()) });
  }
  const root = buildTree(faces);
  const candidate = new Vector3();
  return (point) => {
    const nearest = new Vector3();
    let [best, least] = [faces[0], Infinity];
    const visit = ({ faces: own, children }: TreeNode): void => {
      for (const face of own) {
        const distance = face.triangle.closestPointToPoint(point, candidate).distanceTo(point);
        if (distance >= least) continue;
        [best, least] = [face, distance];
        nearest.copy(candidate);
      }
      const gaps = children.map(({ box }) => box.distanceToPoint(point));
      for (const k of gaps[0] <= gaps[1] ? [0, 1] : [1, 0]) if (gaps[k] < least) visit(children[k]);
    };
    visit(root);
    const weights = new Vector3();
    best.triangle.getBarycoord(nearest, weights);
    return { corner: best.corner, weights, nearest };
  };
}

/** Halves the faces along the longest side of their box. */
function buildTree(faces: Face[]): TreeNode {
  const box = new Box3();
  for (const { triangle } of faces) box.expandByPoint(triangle.a).expandByPoint(triangle.b).expandByPoint(triangle.c);
  if (faces.length <= LEAF_FACES) return { box, faces, children: [] };
  const size = box.getSize(new Vector3()).toArray();
  const axis = size.indexOf(Math.max(...size));
  faces.sort((a, b) => a.centre.getComponent(axis) - b.centre.getComponent(axis));
  const half = faces.length >> 1;
  return { box, faces: [], children: [buildTree(faces.slice(0, half)), buildTree(faces.slice(half))] };
}
