// Recognises a simulation that has blown up.
#pragma once

#include <string>
#include <vector>

#include "model/model.hpp"
#include "textbook/dynamics/integrator.hpp"

namespace pleat {

/// It does not wait for infinity. Long before that, every triangle of an exploded sheet overlaps every other,
/// and detection would take hours.
class Runaway {
 public:
  /// `model` must outlive it.
  explicit Runaway(const Model& model);

  /// Empty while all is well.
  [[nodiscard]] std::string cause(const Motion& motion) const;

 private:
  const Model& model_;
  std::vector<double> longestEdges_;  // m, per body, at rest.
};

}  // namespace pleat
