/**
 * Writes each vertex's unit normal: the sum of its triangles' normals, weighted by area. Three.js does the same
 * through accessors, which takes over 2 ms at 16,000 vertices.
 */
export function writeNormals(positions: Float32Array, triangles: ArrayLike<number>, normals: Float32Array): void {
  normals.fill(0);
  for (let corner = 0; corner < triangles.length; corner += 3) {
    const a = 3 * triangles[corner];
    const b = 3 * triangles[corner + 1];
    const c = 3 * triangles[corner + 2];
    const ux = positions[b] - positions[a];
    const uy = positions[b + 1] - positions[a + 1];
    const uz = positions[b + 2] - positions[a + 2];
    const vx = positions[c] - positions[a];
    const vy = positions[c + 1] - positions[a + 1];
    const vz = positions[c + 2] - positions[a + 2];
    const x = uy * vz - uz * vy;
    const y = uz * vx - ux * vz;
    const z = ux * vy - uy * vx;
    addTo(normals, a, x, y, z);
    addTo(normals, b, x, y, z);
    addTo(normals, c, x, y, z);
  }
  for (let at = 0; at < normals.length; at += 3) {
    const scale = 1 / (Math.sqrt(normals[at] ** 2 + normals[at + 1] ** 2 + normals[at + 2] ** 2) || 1);
    normals[at] *= scale;
    normals[at + 1] *= scale;
    normals[at + 2] *= scale;
  }
}

function addTo(normals: Float32Array, at: number, x: number, y: number, z: number): void {
  normals[at] += x;
  normals[at + 1] += y;
  normals[at + 2] += z;
}
