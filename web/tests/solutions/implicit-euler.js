function advance(step, x, v) {
  const { dt, mass, inverseMass } = step;
  const springs = step.springs.map((spring) => {
    const along = subtract(x[spring.b], x[spring.a]);
    const length = norm(along);
    return { ...spring, d: scale(along, 1 / length), across: Math.max(0, 1 - spring.length / length) };
  });
  const filtered = (u) => u.map((own, i) => (inverseMass[i] === 0 ? [0, 0, 0] : own));
  const inner = (a, b) => a.reduce((sum, own, i) => sum + dot(own, b[i]), 0);
  const combined = (a, b, s) => a.map((own, i) => addScaled(own, b[i], s));

  // Adds (kShare K + dShare D) u to sum.
  function addSprings(sum, u, kShare, dShare) {
    for (const { a, b, d, across, stiffness, damping } of springs) {
      const relative = subtract(u[a], u[b]);
      const along = (kShare * stiffness * (1 - across) + dShare * damping) * dot(d, relative);
      const term = addScaled(scale(d, along), relative, kShare * stiffness * across);
      sum[a] = add(sum[a], term);
      sum[b] = subtract(sum[b], term);
    }
    return filtered(sum);
  }

  const impulses = step.forces(x, v).map((f) => scale(f, dt));
  let residual = addSprings(impulses, v, -dt * dt, 0);
  let direction = residual;
  let newV = v;
  let size = inner(residual, residual);
  const enough = 1e-16 * size;
  for (let iteration = 0; iteration < 1000 && size > enough; iteration++) {
    const momenta = direction.map((own, i) => scale(own, mass[i]));
    const product = addSprings(momenta, direction, dt * dt, dt);
    const length = size / inner(direction, product);
    newV = combined(newV, direction, length);
    residual = combined(residual, product, -length);
    const before = size;
    size = inner(residual, residual);
    direction = combined(residual, direction, size / before);
  }
  return { x: combined(x, newV, dt), v: newV };
}
