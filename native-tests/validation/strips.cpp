#include "validation/strips.hpp"

#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

#include "validation/record.hpp"

namespace pleat::test {

Strip::Strip(Weaving itsWeaving, double width, double length, double itsCell, bool isClamped)
    : weaving(itsWeaving), cell(itsCell), clamped(isClamped) {
  const bool rolled = weaving == Weaving::Tube || weaving == Weaving::Cone;
  const auto across = static_cast<int>(std::lround(width / cell / (weaving == Weaving::Wide ? 4 : 1)));
  const auto along = static_cast<int>(std::lround(length / cell / (weaving == Weaving::Long ? 4 : 1)));
  columns = rolled ? across : across + 1;
  rowLength = length / along;
  std::mt19937 random(7);
  const auto jitter = [&](bool inside) {
    return inside && weaving == Weaving::Irregular ? 0.6 * (static_cast<double>(random() % 1001) / 1000 - 0.5)
                                                   : 0;
  };
  for (int row = clamped ? -1 : 0; row <= along; ++row) {
    for (int column = 0; column < columns; ++column) {
      const double u = (column + jitter(column > 0 && column < across && row > 0 && row < along)) / across;
      const double v = (row + jitter(row > 0 && row < along)) / along;
      const double radius = width / (2 * std::numbers::pi) * (weaving == Weaving::Cone ? 1 + v : 1);
      const double angle = 2 * std::numbers::pi * u;
      positions.insert(positions.end(), {rolled ? radius * std::cos(angle) : u * width,
                                         rolled ? radius * std::sin(angle) : 0, v * length});
      if (row == along || column == across) continue;
      const auto a = static_cast<int>(positions.size() / 3) - 1;
      const int b = a - column + (column + 1) % columns;
      const int c = a + columns;
      const int d = b + columns;
      const bool rising =
          (weaving == Weaving::Irregular ? static_cast<int>(random() % 2) : row + column) % 2 == 0;
      const std::array corners = rising ? std::array{a, c, d, a, d, b} : std::array{a, c, b, b, c, d};
      triangles.insert(triangles.end(), corners.begin(), corners.end());
    }
  }
}

std::string Strip::name() const {
  constexpr std::array kNames{"regular", "irregular", "wide 1:4", "long 1:4", "tube", "cone"};
  return kNames[static_cast<int>(weaving)] + (", " + figure(1000 * cell) + " mm");
}

Json Strip::body(const Json& material) const {
  std::vector<int> held(clamped ? 2 * columns : columns);
  std::iota(held.begin(), held.end(), 0);
  return {{"type", "cloth"},
          {"mesh", {{"positions", positions}, {"triangles", triangles}}},
          {"material", material},
          pinning(held)};
}

Vec3d Strip::tip(const std::vector<Vec3d>& x) const {
  return std::accumulate(x.end() - columns, x.end(), Vec3d{}) / columns;
}

double furthestApart(const std::vector<Vec3d>& a, const std::vector<Vec3d>& b, const Vec3d& shift) {
  double furthest = 0;
  for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i)
    furthest = std::max(furthest, norm(a[i] - shift - b[i]));
  return furthest;
}

}  // namespace pleat::test
