#include "textbook/responses/zones/zone_optimisation.hpp"

#include <algorithm>

namespace pleat {
namespace {

/// Features that start too near regain this fraction of the overlap in a step. All at once would be a kick.
constexpr double kRecovery = 0.1;

/// Rounds in which a pair that turns as it meets is held as it started.
constexpr int kGentleRounds = 3;

// If the start meets every constraint, projecting onto them cannot add kinetic energy. But along the normal
// of its impact, a pair that turns or grazes starts nearer than it really is. So unlike the slides, such a
// pair is first held along the line between its closest points at the start.
GapConstraint constraintOf(Contact contact, const Mobility& mobility, const Vectors& x0, int round) {
  Contact atStart = contact;
  const double distance = std::min(atStart.place(x0), contact.thickness);
  double least = distance + kRecovery * (contact.thickness - distance);
  if (contact.gap(x0) < 0.9 * distance) {
    if (round < kGentleRounds && atStart.inverseMass(mobility, atStart.normal) > 0) {
      contact = atStart;
    } else {
      least = std::max(contact.gap(x0), 0.6 * least);
    }
  }
  return {contact, least, contact.inverseMass(mobility, contact.normal)};
}

}  // namespace

double worstViolation(std::span<const GapConstraint> constraints, const Vectors& x) {
  double worst = 0;
  for (const GapConstraint& c : constraints) worst = std::max(worst, c.violation(x) / c.contact.thickness);
  return worst;
}

std::vector<Parameter> ZoneOptimisation::parametersWith(std::vector<Parameter> others) {
  others.insert(others.begin(),
                {marginParameter(),
                 countParameter("maxRounds", 50, 0, 100000, "Rounds of detection before it gives up.")});
  return others;
}

Correction ZoneOptimisation::run(const Step& step, Detector& detector, Motion& motion,
                                 const ZoneSolver& solve) const {
  Correction result;
  std::vector<Contact> contacts;
  std::vector<GapConstraint> constraints;
  Vectors x = motion.x1;
  for (int round = 0;; ++round) {
    std::vector<Contact> found =
        collisionsOf(detector, motion.x0, x, round == 0 ? margin_ : laterKeep(margin_));
    result.resolved = found.empty();
    for (const Contact& contact : found) {
      if (round == maxRounds_)
        result.residual = std::max(result.residual, contact.thickness - contact.gap(x));
    }
    found = movable(std::move(found), step.mobility);
    if (found.empty() || round == maxRounds_) break;

    for (const Contact& contact : found) {
      constraints.push_back(constraintOf(contact, step.mobility, motion.x0, round));
      contacts.push_back(contact);
    }
    const std::vector<int> crowds = crowding(contacts, step.mobility);
    for (size_t c = 0; c < crowds.size(); ++c) constraints[c].crowding = crowds[c];
    result.iterations += solve(constraints, x);
  }
  for (const GapConstraint& c : constraints) result.residual = std::max(result.residual, c.violation(x));
  result.contacts = static_cast<int>(constraints.size());
  motion.setEnd(x, step.dt);
  return result;
}

}  // namespace pleat
