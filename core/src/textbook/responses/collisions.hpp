// What the responses that repeat detection until nothing is left count as a collision.
#pragma once

#include <vector>

#include "textbook/detection/detector.hpp"
#include "textbook/method.hpp"

namespace pleat {

/// `Detector::impacts`, without those that are proved to stay apart and to end far enough apart. Narrow
/// phases that look at distances go on reporting such a pair, and a loop that waited for them would not end.
std::vector<Contact> collisionsOf(Detector& detector, const Vectors& x0, const Vectors& x1, double keep);

/// Between the features' closest points at `x`; negative behind a plane.
inline double distanceAt(Contact contact, const Vectors& x) { return contact.place(x); }

/// The `keep` of a method's first look.
inline Parameter marginParameter() {
  return {"margin", 1.0,  "The fraction of the thickness within which approaching features collide.",
          "",       0.01, 1};
}

/// The `keep` of its later looks, which must leave room for the error of the correction.
inline double laterKeep(double margin) { return margin / 2; }

}  // namespace pleat
