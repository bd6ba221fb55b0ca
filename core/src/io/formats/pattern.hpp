// Sewing patterns in the JSON of Garment-Pattern-Generator (Korosteleva and Lee 2021) and GarmentCode
// (Korosteleva and Sorkine-Hornung 2023).
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "geometry/transform.hpp"

namespace pleat {

struct Panel {
  std::string name;
  Transform placement;  // From its own xy plane, in metres.
  /// In order round the panel. Each is a line of many short pieces, and ends where the next begins.
  std::vector<std::vector<Vec3d>> edges;
};

struct PanelEdge {
  int panel = 0;
  int edge = 0;

  friend auto operator<=>(const PanelEdge&, const PanelEdge&) = default;
};

/// No edge is in two stitches.
using Stitch = std::array<PanelEdge, 2>;

struct Pattern {
  std::vector<Panel> panels;  // In the alphabetical order of their names.
  std::vector<Stitch> stitches;

  /// `panel "front", edge 3`
  [[nodiscard]] std::string describe(const PanelEdge& edge) const;
};

/// Throws Fault.
Pattern readPattern(std::string_view bytes);

}  // namespace pleat
