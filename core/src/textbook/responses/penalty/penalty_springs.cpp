#include "textbook/responses/penalty/penalty_springs.hpp"

#include <algorithm>

#include "base/trace.hpp"

namespace pleat {
namespace {

// The default spring, as k Δt² / m and c Δt / m. The explicit one leaves room for the fabric's own stiffness.
struct Strength {
  double spring, damper;
};
constexpr Strength kImplicit{10, 50};
constexpr Strength kExplicit{0.1, 0.2};

}  // namespace

std::vector<Parameter> PenaltySprings::parameters() {
  return {
      {"stiffness", 0.0, "Of each spring. At 0, what suits the pair's mass and the step.", "N/m", 0, 1e12},
      {"damping", 0.0, "Of each spring, if the stiffness is given.", "N·s/m", 0, 1e12},
      flagParameter(
          "tetrahedra", false,
          "Find the points inside a soft body from its tetrahedra, as the slides do, and not by rays.")};
}

// Not in the slides: features that are only near have a spring too. Cloth has no inside, so it needs that.
std::vector<PenaltySprings::Penetration> PenaltySprings::findPenetrations(Detector& detector,
                                                                          const Vectors& x, bool& anyInside) {
  if (!volumes_) volumes_.emplace(model_, detector.mesh());
  volumes_->moveTo(x);
  const std::vector<Pair> inside = volumes_->verticesInside(detector);
  std::vector<Contact> near = detector.proximities(x);
  volumes_->orient(inside, near);

  std::vector<Penetration> all;
  for (const Contact& contact : near) all.push_back({contact, -contact.gap(x)});
  for (size_t i = 0; i < inside.size();) {
    const int group = inside[i].first;
    std::vector<int> vertices;
    for (; i < inside.size() && inside[i].first == group; ++i) vertices.push_back(inside[i].second);
    std::ranges::move(measure(*volumes_, group, vertices, x), std::back_inserter(all));
  }
  anyInside = !inside.empty() || std::ranges::any_of(all, [](const Penetration& p) { return p.depth > 0; });
  return all;
}

Correction PenaltySprings::advance(const Step& step, Detector& detector, Dynamics& dynamics, const Vectors& x,
                                   const Vectors& v, Motion& motion) {
  bool anyInside = false;
  const std::vector<Penetration> penetrations = findPenetrations(detector, x, anyInside);
  std::vector<Contact> contacts;
  for (const Penetration& p : penetrations) contacts.push_back(p.contact);
  const std::vector<int> crowds = crowding(contacts, step.mobility);
  const bool implicit = isImplicit(dynamics.stepping());
  const Strength strength = implicit ? kImplicit : kExplicit;

  Correction result{.contacts = static_cast<int>(contacts.size()), .iterations = 1};
  Terms terms;
  for (size_t i = 0; i < contacts.size(); ++i) {
    const auto& [contact, depth] = penetrations[i];
    const double inverseMass = contact.inverseMass(step.mobility, contact.normal) * crowds[i];
    if (inverseMass == 0) continue;
    const double k = stiffness_ > 0 ? stiffness_ : strength.spring / (inverseMass * step.dt * step.dt);
    const double c = stiffness_ > 0 ? damping_ : strength.damper / (inverseMass * step.dt);
    const double overlap = depth + contact.thickness;
    result.residual = std::max(result.residual, overlap);
    // A spring that would pull on a pair that is leaving is left out.
    if (k * overlap <= (c + (implicit ? k * step.dt : 0)) * contact.gap(v)) continue;
    terms.elements.push_back(contactSpring(contact, contact.gap(x) + overlap, k, c));
    trace::force(contact.vertices[0], contact.normal * (k * overlap * contact.weights[0]));
  }
  trace::stage("penalty", x);
  motion = dynamics.advance(x, v, terms);
  result.resolved = !anyInside && !leavesCrossing(detector, motion);
  return result;
}

}  // namespace pleat
