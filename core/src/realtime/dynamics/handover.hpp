// What one island tells the next of its bodies, so that they keep their stress.
#pragma once

#include <vector>

namespace pleat::realtime {

/// A list is empty where nothing is known.
struct BodyHandover {
  /// As in Membrane::BatchMemory.
  struct Triangle {
    float p, q, r, shown, regained;
  };
  std::vector<Triangle> triangles;
  std::vector<double> joints;  // The size of each one's excess; see ImplicitBending.
};

using Handover = std::vector<BodyHandover>;  // Per body.

}  // namespace pleat::realtime
