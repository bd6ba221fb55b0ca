// A material as springs and hinges, with stiffnesses that do not depend on how fine the mesh is.
#pragma once

#include <array>
#include <vector>

#include "model/model.hpp"

namespace pleat::realtime {

/// Energy: ½ stiffness (|b - a| - length)².
struct Spring {
  Edge particles{};
  double length = 0;        // m
  double stiffness = 0;     // N/m
  double damping = 0;       // s
  double deadLoad = 0;      // N; the most that the body's own weight can put on this spring.
  double bucklingLoad = 0;  // N; Euler's, for a strip of its length and width.
};

/// Two triangles on the edge (0, 1), with tips 2 and 3. The sum of weight × position points along the
/// bisector of the two, and is 2 |edge| sin(angle / 2) long (Bergou et al. 2006). Energy: ½ stiffness
/// (the change in that signed length)².
struct Hinge {
  std::array<int, 4> particles{};
  std::array<double, 4> weights{};
  double stiffness = 0;  // N/m
  double damping = 0;    // s
};

struct Fabric {
  explicit Fabric(const Model& model);

  std::vector<Spring> springs;
  std::vector<Hinge> hinges;

  /// rad/s: how fast the springs and the hinges ring, each on its own. The fastest fiftieth of each body's is
  /// left out, so that a few slivers do not set the step for all.
  double springFrequency = 0;
  double hingeFrequency = 0;
  /// 1/s²: times the step squared, the strain at the top of a hanging body whose stiffness the step caps.
  double sagPerStepSquared = 0;
};

}  // namespace pleat::realtime
