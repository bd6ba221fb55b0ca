// What holds cables, springs and soft bodies together, and cloth within its strain limit.
#pragma once

#include <array>
#include <vector>

#include "model/model.hpp"
#include "realtime/dynamics/demand.hpp"

namespace pleat::realtime {

/// Hooke's law, at any length.
struct Link {
  Edge particles{};
  double length = 0;     // m
  double stiffness = 0;  // N/m
  double damping = 0;    // s
};

/// An edge of cloth or of a soft body with a strain limit. It is held a little short, since contacts act
/// later.
struct Limit {
  Edge particles{};
  double length = 0;  // m
  double spare = 0;   // m, from there to the limit.
};

/// A tetrahedron. Energy: ½ stiffness (the change in its volume)².
struct Cell {
  std::array<int, 4> particles{};
  double stiffness = 0;  // Pa/m³
  double damping = 0;    // s
};

/// Two segments of a cable that meet at particle 1. Energy: ½ stiffness (the change in the distance between
/// their unit tangents)².
struct Elbow {
  std::array<int, 3> particles{};
  double stiffness = 0;  // N·m
  double damping = 0;    // s
};

/// A run of cable that neither branches nor closes.
struct Strand {
  std::vector<int> particles;
  const Material* material = nullptr;
  double deadLoad = 0;  // N; the weight of its body, and of all that is joined to it.
};

struct Network {
  explicit Network(const Model& model);

  std::vector<Link> links;
  std::vector<Limit> limits;
  std::vector<Cell> cells;
  std::vector<Elbow> elbows;
  std::vector<Strand> strands;
  Demand demand;
};

}  // namespace pleat::realtime
