#include "fitted_garments.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/trig.hpp"
#include "geometry/shapes.hpp"

namespace pleat {
namespace {

// Lengths are in heights of the figure.
constexpr double kEase = 0.005;       // Between a garment and the skin.
constexpr double kRowStep = 0.016;    // Between the rows of a garment.
constexpr double kRise = 0.115;       // From the crotch to the waist.
constexpr double kHalfWaist = 0.1;    // What is further to the side at that level is an arm.
constexpr double kBodyGrowth = 0.02;  // And so is what lies this far outside the body's outline one row up.
constexpr double kSkirtFlare = 0.45;  // Outwards for each unit downwards.
constexpr int kSkirtRows = 18;
constexpr int kSkirtColumns = 56;
constexpr double kCollarDrop = 0.04;  // Below where the neck is thinnest.
constexpr double kCollarWidth = 0.15;
constexpr double kCapeWidth = 0.42;  // At the hem.
constexpr double kCapeFlare = 0.1;
constexpr int kCapeRows = 32;
constexpr int kCapeColumns = 21;

/// Points on the figure's surface, at levels from `low` to `high`. The edges may be far longer than that is
/// tall.
std::vector<Vec3d> sectionOf(const Mesh& figure, double low, double high) {
  std::vector<Vec3d> points;
  for (const Triangle& face : figure.triangles) {
    for (int k = 0; k < 3; ++k) {
      const Vec3d& a = figure.positions[face[k]];
      const Vec3d& b = figure.positions[face[(k + 1) % 3]];
      if (a.y >= low && a.y <= high) points.push_back(a);
      for (const double y : {low, high}) {
        if ((a.y < y) != (b.y < y)) points.push_back(a + (b - a) * ((y - a.y) / (b.y - a.y)));
      }
    }
  }
  return points;
}

Bounds sliceAt(const Mesh& figure, double y) {
  Bounds bounds;
  for (const Vec3d& p : sectionOf(figure, y, y)) bounds.add(p);
  return bounds;
}

/// m. A robe or a pair of stout thighs hides the crotch, so it is sought only where people have one.
double waistOf(const Mesh& figure, double height) {
  const auto isBetweenLegs = [&](const Vec3d& p) { return std::abs(p.x) < kEase * height; };
  int percent = 38;
  while (percent < 48 &&
         std::ranges::none_of(sectionOf(figure, percent * height / 100, (percent + 1) * height / 100),
                              isBetweenLegs))
    ++percent;
  return (percent / 100.0 + kRise) * height;
}

/// m
double collarOf(const Mesh& figure, double height) {
  std::pair thinnest{Bounds::kFar, 86};
  for (int percent = 70; percent <= 88; ++percent) {
    const double width = sliceAt(figure, percent * height / 100).size().x;
    if (width > 0) thinnest = std::min(thinnest, {width, percent});
  }
  return (thinnest.second / 100.0 - kCollarDrop) * height;
}

/// Faces outwards if the columns run anticlockwise as seen from above. A `closed` row ends where it began.
void addFaces(FittedGarment& garment, bool closed) {
  const int columns = garment.topVertices;
  for (int i = 0; i + columns < std::ssize(garment.mesh.positions); ++i) {
    const int column = i % columns;
    if (column + 1 == columns && !closed) continue;
    const int next = i - column + (column + 1) % columns;
    const bool leansLeft = (column + i / columns) % 2 == 0;
    garment.mesh.triangles.push_back({i, i + columns, leansLeft ? next : next + columns});
    garment.mesh.triangles.push_back({next, leansLeft ? i + columns : i, next + columns});
  }
}

/// A level, convex outline round the origin, as how far it reaches in each of the skirt's directions.
class Outline {
 public:
  Outline() {
    for (int k = 0; k < kSkirtColumns; ++k) {
      const auto [sine, cosine] = sinCosDegrees(360.0 * k / kSkirtColumns);
      directions[k] = {sine, 0, cosine};
    }
  }

  void add(const Vec3d& point) {
    for (int k = 0; k < kSkirtColumns; ++k) reaches_[k] = std::max(reaches_[k], dot(point, directions[k]));
  }

  [[nodiscard]] bool holds(const Vec3d& point, double margin) const {
    for (int k = 0; k < kSkirtColumns; ++k) {
      if (dot(point, directions[k]) > reaches_[k] + margin) return false;
    }
    return true;
  }

  /// From the origin to the outline, once that has been widened by `margin`.
  [[nodiscard]] double radius(int direction, double margin) const {
    double least = std::numeric_limits<double>::infinity();
    for (int k = 0; k < kSkirtColumns; ++k) {
      const double cosine = dot(directions[k], directions[direction]);
      if (cosine > 0.1) least = std::min(least, (reaches_[k] + margin) / cosine);
    }
    return least;
  }

  std::array<Vec3d, kSkirtColumns> directions;

 private:
  std::array<double, kSkirtColumns> reaches_{};
};

}  // namespace

double headingOf(const Mesh& figure) {
  const Bounds bounds = boundsOfFaces(figure);
  const Vec3d size = bounds.size();
  const Vec3d toes = sliceAt(figure, bounds.low.y + 0.015 * size.y).centre() -
                     sliceAt(figure, bounds.low.y + 0.12 * size.y).centre();
  const double least = 0.005 * size.y;
  if (size.z > size.x) return toes.x < -least ? -90 : 90;
  return toes.z < -least ? 180 : 0;
}

FittedGarment fittedSkirt(const Mesh& figure) {
  const double height = boundsOfFaces(figure).high.y;
  const double step = kRowStep * height;
  const double ease = kEase * height;
  const double top = waistOf(figure, height);
  std::vector<Vec3d> waist = sectionOf(figure, top, top);
  std::erase_if(waist, [&](const Vec3d& p) { return std::abs(p.x) > kHalfWaist * height; });
  Bounds round;
  for (const Vec3d& p : waist) round.add(p);
  const Vec3d axis = waist.empty() ? Vec3d{} : Vec3d{round.centre().x, 0, round.centre().z};
  Outline body;
  for (const Vec3d& p : waist) body.add(p - axis);
  const Outline band = body;

  FittedGarment skirt{.topVertices = kSkirtColumns};
  for (int row = 0; row < kSkirtRows; ++row) {
    const double y = top - row * step;
    const Outline above = body;
    std::vector<Vec3d> arms;
    for (const Vec3d& p : sectionOf(figure, y - step, row == 0 ? y : y + step)) {
      if (above.holds(p - axis, kBodyGrowth * height))
        body.add(p - axis);
      else
        arms.push_back({p.x - axis.x, 0, p.z - axis.z});
    }
    for (int k = 0; k < kSkirtColumns; ++k) {
      const Vec3d& outwards = body.directions[k];
      double radius = band.radius(k, ease + kSkirtFlare * row * step);
      for (const Vec3d& p : arms) {
        if (dot(p, outwards) > 0.97 * norm(p)) radius = std::min(radius, dot(p, outwards) - 2 * ease);
      }
      skirt.mesh.positions.push_back(axis + Vec3d{0, y, 0} +
                                     outwards * std::max(radius, body.radius(k, ease)));
    }
  }
  addFaces(skirt, true);
  return skirt;
}

FittedGarment fittedCape(const Mesh& figure) {
  const Bounds bounds = boundsOfFaces(figure);
  const double height = bounds.high.y;
  const double step = kRowStep * height;
  const double top = collarOf(figure, height);
  FittedGarment cape{.topVertices = kCapeColumns};
  std::vector<Vec3d>& x = cape.mesh.positions;
  for (int row = 0; row < kCapeRows; ++row) {
    const double y = top - row * step;
    const double width = height * (kCollarWidth + (kCapeWidth - kCollarWidth) * row / (kCapeRows - 1));
    const std::vector<Vec3d> section = sectionOf(figure, y - step, y + step);
    for (int column = 0; column < kCapeColumns; ++column) {
      Vec3d p{width * (0.5 - column / (kCapeColumns - 1.0)), y,
              row == 0 ? bounds.centre().z : x[x.size() - kCapeColumns].z - kCapeFlare * step};
      // It slopes away from each point of the back, as from a tent pole, so that it has no steps.
      for (const Vec3d& skin : section) {
        const double aside = std::max(std::abs(skin.x - p.x) - 2 * step, 0.0);
        p.z = std::min(p.z, skin.z - kEase * height + aside / 4);
      }
      x.push_back(p);
    }
  }
  addFaces(cape, false);
  return cape;
}

}  // namespace pleat
