function advance(step, x, v) {
  const f = step.forces(x, v);
  for (let i = 0; i < x.length; i++) {
    const newV = addScaled(v[i], f[i], step.dt * step.inverseMass[i]);
    x[i] = addScaled(x[i], newV, step.dt);
    v[i] = newV;
  }
  return { x, v };
}
