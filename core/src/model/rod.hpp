// How cables resist bending, for both solvers: the discrete elastic rod of Bergou et al. 2008, without twist.
#pragma once

#include <array>
#include <vector>

#include "model/model.hpp"

namespace pleat {

/// Two segments that meet at particle 1, with the unit tangents t and t′.
/// Energy: ½ stiffness (|t′ − t| − restTurn)², where |t′ − t| = 2 sin(angle / 2).
struct RodJoint {
  std::array<int, 3> particles{};
  double stiffness = 0;  // N·m
  double restTurn = 0;
};

/// Empty unless the body is a cable that resists bending.
std::vector<RodJoint> rodJointsOf(const Model& model, const Body& body);

/// N/m of a cable's segment whose rest length is `length`.
inline double segmentStiffness(const Material& material, double length) {
  return material.springStiffness.value_or(material.stretch / length);
}

}  // namespace pleat
