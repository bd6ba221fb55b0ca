// The derivatives of the forces, block by block.
#pragma once

#include "textbook/dynamics/air.hpp"
#include "textbook/dynamics/forces.hpp"

namespace pleat {

/// Calls `sink(i, j, byPosition, byVelocity)` with terms of ∂fᵢ/∂xⱼ and ∂fᵢ/∂vⱼ, which add up for one (i, j).
/// Leaves out how the force of a damper or the air turns with position, which is not symmetric (Baraff and
/// Witkin 1998). Returns the total force, which it finds on the way.
template <class Sink>
Vectors differentiate(const Forces& forces, const Vectors& x, const Vectors& v, Derivative derivative,
                      const Sink& sink) {
  for (int i = 0; i < std::ssize(forces.drag); ++i) {
    if (forces.drag[i] > 0) sink(i, i, Mat3{}, Mat3::diagonal(-forces.drag[i]));
  }
  Vectors f = forces.external(x, v);
  // A triangle's three elements follow each other on the same particles, and are passed on as one.
  Blocks byPosition, byVelocity;
  bool goesOn = false;
  for (size_t e = 0; e < forces.elements.size(); ++e) {
    const Element& element = forces.elements[e];
    const Strain strain = measure(element, x);
    addForce(element, strain, v, f);
    const auto outer = [&](int i, int j, double factor) {
      return Mat3::outer(strain.gradient[i] * -factor, strain.gradientOfExcess(derivative)[j]);
    };
    const bool continues = goesOn;
    goesOn = e + 1 < forces.elements.size() && forces.elements[e + 1].count == element.count &&
             forces.elements[e + 1].particles == element.particles;
    const bool alone = !continues && !goesOn && !hasTurning(element, derivative);
    if (!alone) addStiffness(element, strain, x, derivative, byPosition);
    for (int i = 0; i < element.count; ++i) {
      for (int j = 0; j < element.count; ++j) {
        const int row = element.particles[i];
        const int column = element.particles[j];
        if (alone) {
          sink(row, column, outer(i, j, element.stiffness), outer(i, j, element.damping));
          continue;
        }
        byVelocity[i][j] += outer(i, j, element.damping);
        if (goesOn) continue;
        sink(row, column, byPosition[i][j] * -1.0, byVelocity[i][j]);
        byPosition[i][j] = byVelocity[i][j] = {};
      }
    }
  }
  if (!forces.air) return f;
  for (const Triangle& face : forces.faces) {
    const Mat3 block = airLoad(face, *forces.air, x, v).byVelocity;
    for (int k = 0; k < 9; ++k) sink(face[k / 3], face[k % 3], Mat3{}, block);
  }
  return f;
}

}  // namespace pleat
