function drag(c, v) {
  return scale(v, -c * norm(v));
}

// Pleat exercise: drag
// Pleat student: Zoë Müller
