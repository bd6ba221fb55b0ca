// Cloth as springs and hinges, with stiffnesses that do not depend on how fine the mesh is.
#pragma once

#include <array>
#include <vector>

#include "model/model.hpp"
#include "realtime/dynamics/demand.hpp"

namespace pleat::realtime {

/// Energy: ½ stiffness (|b - a| - length)².
struct Spring {
  Edge particles{};
  float length = 0;        // m
  float stiffness = 0;     // N/m
  float damping = 0;       // s
  float deadLoad = 0;      // N; the most that the body's own weight can put on this spring.
  float bucklingLoad = 0;  // N; Euler's, for a strip of its length and width.
};

/// Two triangles on the edge (0, 1), with tips 2 and 3. The sum of weight × position points along the
/// bisector of the two, and is 2 |edge| sin(angle / 2) long (Bergou et al. 2006). Energy: ½ stiffness
/// (the change in that signed length)².
struct Hinge {
  std::array<int, 4> particles{};
  std::array<float, 4> weights{};
  float stiffness = 0;  // N/m
  float damping = 0;    // s
};

struct Fabric {
  explicit Fabric(const Model& model);

  std::vector<Spring> springs;
  std::vector<Hinge> hinges;
  Demand demand;
};

}  // namespace pleat::realtime
