#include "textbook/detection/contact.hpp"

#include <algorithm>
#include <iterator>

namespace pleat {
namespace {

FourPoints shared(const std::array<double, 4>& weights, const Vec3d& impulse) {
  return {impulse * weights[0], impulse * weights[1], impulse * weights[2], impulse * weights[3]};
}

}  // namespace

double Contact::place(const Vectors& x) {
  const FourPoints p = pointsOf(vertices, x);
  if (!onPlane) {
    const Closest nearest = closest(features, p);
    weights = nearest.weights;
    normal = nearest.normal;
    return nearest.distance;
  }
  // The vertex's foot on the plane may lie outside the triangle that spans it.
  const Vec3d n = cross(p[2] - p[1], p[3] - p[1]);
  const double u = dot(cross(p[0] - p[1], p[3] - p[1]), n) / dot(n, n);
  const double v = dot(cross(p[2] - p[1], p[0] - p[1]), n) / dot(n, n);
  weights = {1, u + v - 1, -u, -v};
  normal = unitOrZero(n);
  return dot(p[0] - p[1], normal);
}

double Contact::inverseMass(const Mobility& mobility, const Vec3d& direction) const {
  // Beside a pin, the free corners would have to fly to move the contact point at all. It counts as held.
  constexpr double kMinLever = 0.01;
  const Mobility::EffectiveMass effective = mobility.effectiveMass(vertices, shared(weights, direction));
  return effective.lever < kMinLever * kMinLever ? 0 : effective.inverseMass;
}

void Contact::apply(const Mobility& mobility, const Vec3d& impulse, Vectors& v) const {
  mobility.apply(vertices, shared(weights, impulse), v);
}

std::vector<Contact> merged(const std::vector<Contact>& preferred, const std::vector<Contact>& others) {
  std::vector<Contact> all;
  std::ranges::set_union(preferred, others, std::back_inserter(all), {}, &Contact::key, &Contact::key);
  return all;
}

std::vector<Contact> movable(std::vector<Contact> contacts, const Mobility& mobility) {
  std::erase_if(contacts, [&](const Contact& c) { return c.inverseMass(mobility, c.normal) == 0; });
  return contacts;
}

std::vector<int> particlesOf(const Contact& contact, const Mobility& mobility) {
  std::vector<int> particles;
  for (const auto& [particle, load] : mobility.loads(contact.vertices, FourPoints{}))
    particles.push_back(particle);
  return particles;
}

std::vector<int> crowding(std::span<const Contact> contacts, const Mobility& mobility) {
  std::vector<std::vector<int>> particles;
  std::vector<int> contactsAt(mobility.size());
  for (const Contact& contact : contacts) {
    for (const int i : particles.emplace_back(particlesOf(contact, mobility))) ++contactsAt[i];
  }
  std::vector<int> most(contacts.size(), 1);
  for (size_t c = 0; c < contacts.size(); ++c) {
    for (const int i : particles[c]) most[c] = std::max(most[c], contactsAt[i]);
  }
  return most;
}

}  // namespace pleat
