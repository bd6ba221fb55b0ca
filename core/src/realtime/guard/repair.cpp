#include "realtime/guard/repair.hpp"

#include <algorithm>

namespace pleat::realtime {
namespace {

constexpr int kSweeps = 8;

/// Widens the hit by `amount`, sharing the move out by `mobility`.
void separate(const Hit& hit, float amount, Float4 mobility, Points& x) {
  const Float4 shares = hit.weights * mobility;
  const Float4 parts = shares * hit.weights;
  const Float4 sizes = abs(shares);
  // As in a contact, a hit that rests almost wholly on pins must not lever its free particle far away.
  const float lightest = std::max({sizes[0], sizes[1], sizes[2], sizes[3]});
  const float total = std::max(parts[0] + parts[1] + parts[2] + parts[3], 0.25F * lightest) + kTiny;
  for (int k = 0; k < 4; ++k) x[hit.particles[k]] += hit.normal * (amount * (shares[k] / total));
}

Float4 inverseMasses(const Hit& hit, const Particles& particles) {
  const auto& [a, b, c, d] = hit.particles;
  return {particles.inverseMass[a], particles.inverseMass[b], particles.inverseMass[c],
          particles.inverseMass[d]};
}

}  // namespace

float distanceOf(const Hit& hit, const Points& x) {
  const auto& [a, b, c, d] = hit.particles;
  return dot3(
      (x[b] - x[a]) * hit.weights[1] + (x[c] - x[a]) * hit.weights[2] + (x[d] - x[a]) * hit.weights[3],
      hit.normal);
}

void pushApart(std::span<const Hit> hits, const Particles& particles, bool equalMasses, Points& x,
               std::vector<char>& moved, Work& work) {
  bool settled = false;
  for (int sweep = 0; sweep < kSweeps && !settled; ++sweep) {
    settled = true;
    work += countOf(hits) * cost::kHitProjection;
    for (const Hit& hit : hits) {
      const float shortfall = hit.target - distanceOf(hit, x);
      if (shortfall < 0.2F * hit.step) continue;
      settled = false;
      const Float4 inverse = inverseMasses(hit, particles);
      separate(hit, shortfall, equalMasses ? select(inverse > 0.0F, 1.0F, 0.0F) : inverse, x);
      for (int k = 0; k < 4; ++k) {
        if (inverse[k] > 0) moved[hit.particles[k]] = 1;
      }
    }
  }
}

void stopApproach(std::span<const Hit> hits, const Particles& particles, Points& v, Work& work) {
  work += kSweeps * cost::kHitProjection * countOf(hits);
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (const Hit& hit : hits) {
      const float parting = distanceOf(hit, v);
      if (parting < 0) separate(hit, -parting, inverseMasses(hit, particles), v);
    }
  }
}

}  // namespace pleat::realtime
