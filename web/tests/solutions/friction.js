function correct(step, detector, x, v) {
  for (const { vertices, weights, normal, friction, restitution } of detector.proximities(x)) {
    const u = vertices.reduce((sum, i, k) => addScaled(sum, v[i], weights[k]), [0, 0, 0]);
    const inverseMass = vertices.reduce((sum, i, k) => sum + step.inverseMass[i] * weights[k] ** 2, 0);
    const approach = -dot(u, normal);
    if (approach <= 0) continue;
    if (inverseMass === 0) continue;
    const push = ((1 + restitution) * approach) / inverseMass;
    const sliding = addScaled(u, normal, approach);
    const speed = norm(sliding);
    const drag = Math.min(friction * push, speed / inverseMass);
    const impulse = addScaled(scale(normal, push), sliding, speed > 0 ? -drag / speed : 0);
    vertices.forEach((i, k) => {
      v[i] = addScaled(v[i], impulse, step.inverseMass[i] * weights[k]);
    });
  }
  return v;
}
