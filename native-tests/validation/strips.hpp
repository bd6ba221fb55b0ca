// Strips of cloth on the meshes that a material must not depend on, and what is measured on them.
#pragma once

#include <cstdint>
#include <string>

#include "support/scene_text.hpp"

namespace pleat::test {

enum class Weaving : std::uint8_t {
  Regular,
  Irregular,  // Vertices are moved by up to 0.3 of a cell, and diagonals are chosen at random.
  Wide,       // Cells are four times as wide as long,
  Long,       // or the other way round.
  Tube,       // Rolled up, so that its width is the girth.
  Cone,       // Likewise, but twice as wide at its far end.
};

/// It lies along z from 0 to `length`, with its near end pinned. Its vertices are numbered row by row.
struct Strip {
  Strip(Weaving weaving, double width, double length, double cell, bool clamped = false);

  /// "irregular, 20 mm"
  [[nodiscard]] std::string name() const;
  [[nodiscard]] Json body(const Json& material) const;
  /// The mean of its far end.
  [[nodiscard]] Vec3d tip(const std::vector<Vec3d>& x) const;

  Weaving weaving;
  double cell;
  int columns = 0;       // Of vertices.
  double rowLength = 0;  // m. A clamp is one more row, before z = 0.
  bool clamped;
  std::vector<double> positions;
  std::vector<int> triangles;
};

/// The largest distance between corresponding points, once `shift` is taken from the first.
double furthestApart(const std::vector<Vec3d>& a, const std::vector<Vec3d>& b, const Vec3d& shift = {});

}  // namespace pleat::test
