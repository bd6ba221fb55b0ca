function correct(step, detector, x, v) {
  const parent = x.map((_, i) => i);
  const rootOf = (i) => (parent[i] === i ? i : rootOf(parent[i]));
  const isHeld = (i) => step.inverseMass[i] === 0;
  for (let grown = true; grown; ) {
    grown = false;
    for (const { vertices } of detector.impacts(x, v)) {
      for (const i of vertices) {
        const [a, b] = [rootOf(i), rootOf(vertices[0])];
        grown ||= a !== b;
        parent[Math.max(a, b)] = Math.min(a, b);
      }
    }
    const zones = x.map(() => []);
    for (let i = 0; i < x.length; i++) zones[rootOf(i)].push(i);
    for (const zone of zones.filter(({ length }) => length > 1)) {
      const held = zone.filter(isHeld);
      const movers = held.length > 0 ? held : zone;
      const weight = (i) => (isHeld(i) ? 1 : step.mass[i]);
      const total = movers.reduce((sum, i) => sum + weight(i), 0);
      const mean = movers.reduce((sum, i) => addScaled(sum, v[i], weight(i) / total), [0, 0, 0]);
      for (const i of zone) if (!isHeld(i)) v[i] = mean;
      step.zone(zone);
    }
  }
  return v;
}
