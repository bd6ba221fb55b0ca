// What the methods see, packed for `web/src/view/overlay.ts`.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <vector>

#include "base/trace.hpp"
#include "runtime/inspect.hpp"

namespace pleat {

/// A motion, and what a method recorded of it.
struct Sight {
  const Model& model;
  const State& previous;
  const State& current;
  const trace::TraceEvent& marks;
};

/// Fills `floats` with seven for each item of the layers in the list `names`: a box's corners, a segment's
/// ends, or a point and a unit vector; and then a size. Returns `{first, count, total}` by name; `first` and
/// `count` are in floats.
nlohmann::json writeOverlay(Inspector& inspector, const Sight& sight, const nlohmann::json& names,
                            std::vector<float>& floats);

}  // namespace pleat
