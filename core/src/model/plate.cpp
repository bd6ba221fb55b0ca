#include "model/plate.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "model/rest_shape.hpp"

namespace pleat {
namespace {

/// One triangle, seen from one of its edges.
struct Wing {
  Edge edge;  // The lower particle first.
  int triangle;
  int side;  // From this corner to the next.

  friend auto operator<=>(const Wing&, const Wing&) = default;
};

class PlateBuilder {
 public:
  PlateBuilder(const Model& model, const Body& body) : model_(model), body_(body) {
    for (const Pin& pin : model.pins) {
      for (size_t k = 0; k < pin.particles.size(); ++k) {
        const bool isSlack = !pin.bindings.empty() && pin.bindings[k].maxDistance > 0;
        if (!pin.line && !pin.plane && !isSlack) pinned_.insert(pin.particles[k]);
      }
    }
    std::vector<Wing> wings;
    for (int t = 0; t < std::ssize(body.triangles); ++t) {
      addFacet(t);
      for (int k = 0; k < 3; ++k) {
        const auto [a, b] = std::minmax(body.triangles[t][k], body.triangles[t][(k + 1) % 3]);
        wings.push_back({{a, b}, t, k});
      }
    }
    std::sort(wings.begin(), wings.end());
    for (std::size_t k = 1; k < wings.size(); ++k) {
      if (wings[k].edge == wings[k - 1].edge) addHinge(wings[k - 1], wings[k]);
    }
    for (int side = 0; side < std::ssize(signs_); ++side) {
      if (signs_[side] == 0) freeBorder(plate_.facets[side / 3], side % 3);
    }
    for (int side = 0; side < std::ssize(signs_); ++side) {
      for (int k = 0; k < 3; ++k)
        plate_.facets[side / 3].stiffness[side % 3][k] *= signs_[side] * signs_[side / 3 * 3 + k];
    }
    for (Hinge& hinge : plate_.hinges) bound(hinge);
  }

  Plate take() { return std::move(plate_); }

 private:
  void addFacet(int triangle) {
    const TriangleShape shape = restShapeOf(model_, body_, triangle);
    Facet& facet = plate_.facets.emplace_back(Facet{.area = areaOf(shape)});
    signs_.resize(3 * plate_.facets.size());
    // A clamp must hold the slope. Slender triangles that shared their moments would let it through, by
    // twisting.
    const bool clamped =
        std::ranges::all_of(body_.triangles[triangle], [&](int i) { return pinned_.contains(i); });
    for (int i = 0; i < 3; ++i) {
      for (int j = 0; j < 3; ++j) {
        if (clamped && i != j) continue;
        const Vec3d a = shape[(i + 1) % 3] - shape[i];
        const Vec3d b = shape[(j + 1) % 3] - shape[j];
        facet.stiffness[i][j] =
            body_.material.bend / facet.area * dot(a, b) * dot(a, b) / (dot(a, a) * dot(b, b));
      }
    }
  }

  void addHinge(const Wing& first, const Wing& second) {
    Hinge hinge{.particles = {first.edge[0], first.edge[1]}};
    std::array<TriangleShape, 2> shapes;  // The edge's two ends, then the tip.
    for (int k = 0; k < 2; ++k) {
      const auto& [edge, triangle, side] = k == 0 ? first : second;
      const TriangleShape shape = restShapeOf(model_, body_, triangle);
      const bool forwards = body_.triangles[triangle][side] == edge[0];
      shapes[k] = {shape[side], shape[(side + 1) % 3], shape[(side + 2) % 3]};
      if (!forwards) std::swap(shapes[k][0], shapes[k][1]);
      hinge.particles[2 + k] = body_.triangles[triangle][(side + 2) % 3];

      // Each wing adds |edge| times the unit vector from the edge straight towards its tip.
      const Vec3d along = shapes[k][1] - shapes[k][0];
      const double foot = dot(shapes[k][2] - shapes[k][0], along) / dot(along, along);
      const double weight = dot(along, along) / (2 * areaOf(shape));
      hinge.weights[0] -= weight * (1 - foot);
      hinge.weights[1] -= weight * foot;
      hinge.weights[2 + k] = weight;

      hinge.sides[k] = 3 * triangle + side;
      // Where more than two triangles meet, each is hinged to the next, by a copy of its facet.
      if (signs_[hinge.sides[k]] != 0) {
        hinge.sides[k] = 3 * static_cast<int>(plate_.facets.size()) + side;
        addFacet(triangle);
      }
      signs_[hinge.sides[k]] = forwards == (k == 0) ? 1 : -1;
    }
    hinge.firstShare = areaOf(shapes[0]) / (areaOf(shapes[0]) + areaOf(shapes[1]));
    // Triangles that do not meet in the rest shape are sewn together, and a seam lies flat.
    const auto& [start, end, tip] = shapes[0];
    if (start == shapes[1][0] && end == shapes[1][1]) {
      hinge.restFold =
          Fold(end - start, (tip - start) * hinge.weights[2], (shapes[1][2] - start) * hinge.weights[3]).size;
    }
    plate_.hinges.push_back(hinge);
  }

  /// Eliminates the border's share, by setting its moment to zero.
  static void freeBorder(Facet& facet, int side) {
    const std::array<double, 3> row = facet.stiffness[side];
    if (row[side] <= 0) return;  // Both borders of a sliver, which are parallel to within rounding.
    for (int i = 0; i < 3; ++i) {
      for (int j = 0; j < 3; ++j) facet.stiffness[i][j] -= row[i] * row[j] / row[side];
    }
  }

  /// By Gershgorin's theorem, a matrix is no stiffer than the diagonal of its rows' absolute sums.
  void bound(Hinge& hinge) const {
    for (int k = 0; k < 2; ++k) {
      const auto& [a, b, c] = plate_.facets[hinge.sides[k] / 3].stiffness[hinge.sides[k] % 3];
      const double sum = std::abs(a) + std::abs(b) + std::abs(c);
      const double share = k == 0 ? hinge.firstShare : 1 - hinge.firstShare;
      hinge.shiftStiffness += sum;
      hinge.stiffnessBound += sum * share * share;
    }
  }

  const Model& model_;
  const Body& body_;
  std::set<int> pinned_;
  Plate plate_;
  std::vector<int> signs_;  // Per side: whether a positive fold bends its facet up or down; 0 on a border.
};

}  // namespace

Plate plateOf(const Model& model, const Body& body) {
  if (body.kind != BodyKind::Cloth || body.material.bend == 0) return {};
  return PlateBuilder(model, body).take();
}

}  // namespace pleat
