#include "textbook/responses/collisions.hpp"

#include <algorithm>

namespace pleat {
namespace {

/// Whether a plane across the contact's normal lies between its features.
bool isParted(const Contact& contact, const Vectors& x) {
  constexpr double kRounding = 1e-9;  // m
  const FourPoints p = pointsOf(contact.vertices, x);
  for (int i = 0; i < firstCount(contact.features); ++i) {
    for (int j = firstCount(contact.features); j < 4; ++j) {
      if (dot(contact.normal, p[i] - p[j]) < kRounding) return false;
    }
  }
  return true;
}

}  // namespace

std::vector<Contact> collisionsOf(Detector& detector, const Vectors& x0, const Vectors& x1, double keep) {
  std::vector<Contact> impacts = detector.impacts(x0, x1, keep);
  std::erase_if(impacts, [&](const Contact& contact) {
    const FourPoints start = pointsOf(contact.vertices, x0);
    if (start == pointsOf(contact.vertices, x1)) return true;  // It touched before, and does not move.
    return !contact.onPlane && isParted(contact, x0) && isParted(contact, x1) &&
           distanceAt(contact, x1) >= nearestAllowed(distanceAt(contact, x0), contact.thickness, keep);
  });
  return impacts;
}

}  // namespace pleat
