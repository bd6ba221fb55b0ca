function advance(step, x, v) {
  const w = step.inverseMass;
  const f = step.externalForces(x, v);
  const freeV = v.map((velocity, i) => addScaled(velocity, f[i], step.dt * w[i]));
  const p = x.map((position, i) => addScaled(position, freeV[i], step.dt));
  for (let sweep = 0; sweep < 20; sweep++) {
    let worst = 0;
    for (const { a, b, length } of step.springs) {
      if (w[a] + w[b] === 0) continue;
      const along = subtract(p[b], p[a]);
      const error = 1 - length / norm(along);
      const share = w[a] / (w[a] + w[b]);
      p[a] = addScaled(p[a], along, share * error);
      p[b] = addScaled(p[b], along, (share - 1) * error);
      worst = Math.max(worst, Math.abs(error));
    }
    step.iteration(p, worst);
  }
  return { x: p, v: p.map((end, i) => scale(subtract(end, x[i]), 1 / step.dt)) };
}
