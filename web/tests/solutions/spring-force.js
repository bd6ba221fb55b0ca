function springForce(spring, xa, xb, va, vb) {
  const along = subtract(xb, xa);
  const length = norm(along);
  if (length === 0) return [0, 0, 0];
  const d = scale(along, 1 / length);
  const damper = scale(d, spring.damping * dot(subtract(vb, va), d));
  return addScaled(damper, d, spring.stiffness * (length - spring.length));
}
