#include "pipeline/contact.hpp"

namespace pleat {

Vec3d Contact::relative(const Vectors& values) const { return combine(weights, pointsOf(vertices, values)); }

double Contact::inverseMass(const Mobility& mobility, const Vec3d& direction) const {
  // Beside a pin, the free corners would have to fly to move the contact point at all. It counts as held.
  constexpr double kLeastLever = 0.01;
  double sum = 0;
  double lever = 0;
  for (int i = 0; i < 4; ++i) {
    const double share = weights[i] * weights[i] * dot(direction, mobility.respond(vertices[i], direction));
    sum += share;
    lever += share * mobility.mass(vertices[i]);
  }
  return lever < kLeastLever * kLeastLever ? 0 : sum;
}

void Contact::apply(const Mobility& mobility, const Vec3d& impulse, Vectors& v) const {
  for (int i = 0; i < 4; ++i) {
    v[vertices[i]] += mobility.respond(vertices[i], impulse * weights[i]);
  }
}

}  // namespace pleat
