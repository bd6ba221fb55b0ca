function vertexFace(start, end) {
  const at = (t) => start.map((point, i) => addScaled(point, subtract(end[i], point), t));
  const volume = (t) => {
    const [p, a, b, c] = at(t);
    return dot(cross(subtract(a, p), subtract(b, p)), subtract(c, p));
  };
  const isInside = (t) => {
    const [p, ...corners] = at(t);
    const normal = cross(subtract(corners[1], corners[0]), subtract(corners[2], corners[0]));
    const shareOf = (k) => dot(cross(subtract(corners[k], p), subtract(corners[(k + 1) % 3], p)), normal);
    return [0, 1, 2].every((k) => shareOf(k) >= -1e-9 * dot(normal, normal));
  };

  // Four values fix the cubic c0 + c1 t + c2 t² + c3 t³.
  const [before, c0, after, later] = [-1, 0, 1, 2].map(volume);
  const c2 = (before + after) / 2 - c0;
  const c3 = (later - c0 - 4 * c2 - (after - before)) / 6;
  const c1 = (after - before) / 2 - c3;
  const cubic = (t) => c0 + t * (c1 + t * (c2 + t * c3));
  // The derivative's roots, in the form that survives c3 = 0.
  const q = -(c2 + (c2 < 0 ? -1 : 1) * Math.sqrt(c2 * c2 - 3 * c3 * c1));
  const turns = [q / (3 * c3), c1 / q].filter((t) => t > 0 && t < 1).sort((a, b) => a - b);

  const bounds = [0, ...turns, 1];
  for (let k = 0; k + 1 < bounds.length; k++) {
    let [low, high] = [bounds[k], bounds[k + 1]];
    if (cubic(low) * cubic(high) > 0) continue;
    while (high - low > 1e-10) {
      const middle = (low + high) / 2;
      if (cubic(low) * cubic(middle) > 0) low = middle;
      else high = middle;
    }
    if (isInside(low)) return low;
  }
  return null;
}
