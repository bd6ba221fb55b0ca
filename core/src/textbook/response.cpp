#include "textbook/response.hpp"

#include <algorithm>

namespace pleat {

bool leavesCrossing(Detector& detector, const Motion& motion) {
  return std::ranges::any_of(detector.impacts(motion.x0, motion.x1),
                             [&](const Contact& contact) { return contact.gap(motion.x1) <= 0; });
}

Element contactSpring(const Contact& contact, double rest, double stiffness, double damping) {
  Along along{{}, contact.normal};
  Element spring{.count = 0, .rest = rest, .stiffness = stiffness, .damping = damping};
  for (int i = 0; i < 4; ++i) {
    if (contact.weights[i] == 0) continue;
    along.weights[spring.count] = contact.weights[i];
    spring.particles[spring.count++] = contact.vertices[i];
  }
  spring.quantity = along;
  return spring;
}

}  // namespace pleat
