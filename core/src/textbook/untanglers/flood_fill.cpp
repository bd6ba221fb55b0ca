// Global intersection analysis (Baraff, Witkin and Kass 2003, as told in GAMES103, lecture 9).
// A closed contour cuts each of its two surfaces in two. A flood fill finds the parts, and the smaller is
// taken to be the one that has gone through. The two coloured regions then attract each other until they have
// passed back. It needs no history.
//
// A contour that ends at a border encloses nothing, so it is reported and left: see
// scenes/tangled-border.json, and compare "contour".
#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include "base/trace.hpp"
#include "textbook/untanglers/tangles.hpp"

namespace pleat {
namespace {

/// What one side of a contour encloses.
struct Region {
  std::vector<int> vertices;  // None if the contour passes between them all.
  std::set<int> faces;        // That are wholly or partly enclosed.
  std::set<Edge> edges;       // That the contour crosses.
};

class FloodFill final : public ContourUntangler {
 public:
  using ContourUntangler::ContourUntangler;

 private:
  std::string_view plan(const Curve& curve, const CollisionMesh& mesh, const Vectors& x, double stride,
                        std::vector<Shift>& shifts) override {
    if (!curve.closed) return "solver.untangle: an open contour encloses no region for flood fill to colour";
    if (facesAt_.empty()) findFaces(mesh);
    const std::array regions{colour(curve, 0, mesh), colour(curve, 1, mesh)};
    if (!regions[0] || !regions[1]) return "solver.untangle: a contour does not cut its surface in two";

    const size_t before = shifts.size();
    for (int side = 0; side < 2; ++side) {
      trace::cluster(regions[side]->vertices);
      for (const int vertex : regions[side]->vertices) {
        std::vector<std::array<int, 4>> pairs;
        for (const int face : regions[1 - side]->faces) {
          const auto [a, b, c, unused] = mesh.primitives[face].vertices;
          pairs.push_back({vertex, a, b, c});
        }
        attractNearest(Features::VertexFace, pairs, x, stride, shifts);
      }
    }
    // Not in the paper, which colours only vertices: two edges can be hooked through each other.
    if (shifts.size() == before) {
      std::vector<std::array<int, 4>> pairs;
      for (const auto& [a, b] : regions[0]->edges) {
        for (const auto& [c, d] : regions[1]->edges) pairs.push_back({a, b, c, d});
      }
      attractNearest(Features::EdgeEdge, pairs, x, stride, shifts);
    }
    return {};
  }

  void findFaces(const CollisionMesh& mesh) {
    facesAt_.resize(mesh.rest.size());
    for (int face = 0; face < mesh.size(); ++face) {
      if (mesh.primitives[face].count != 3) continue;
      for (const int corner : mesh.primitives[face].corners()) facesAt_[corner].push_back(face);
    }
  }

  /// Floods the surface, and changes colour at each crossing of the contour. Nothing if the colours meet.
  [[nodiscard]] std::optional<Region> colour(const Curve& curve, int side, const CollisionMesh& mesh) const {
    Region region;
    std::map<Edge, int> crossings;
    for (const Curve::Point& point : curve.points) {
      if (point.side != side) {
        region.faces.insert(point.face);
        continue;
      }
      ++crossings[point.edge];
      region.edges.insert(point.edge);
      region.faces.insert(point.edgeFaces.begin(), point.edgeFaces.end());
    }
    if (crossings.empty()) return region;

    std::vector<int> colours(facesAt_.size(), -1);
    std::array<std::vector<int>, 2> parts;
    std::vector<int> open{crossings.begin()->first[0]};
    colours[open[0]] = 0;
    while (!open.empty()) {
      const int from = open.back();
      open.pop_back();
      parts[colours[from]].push_back(from);
      for (const int face : facesAt_[from]) {
        for (const int to : mesh.primitives[face].corners()) {
          const auto crossed = crossings.find({std::min(from, to), std::max(from, to)});
          const int next = (colours[from] + (crossed == crossings.end() ? 0 : crossed->second)) % 2;
          if (colours[to] == 1 - next) return std::nullopt;
          if (colours[to] < 0) open.push_back(to);
          colours[to] = next;
        }
      }
    }
    region.vertices = parts[parts[0].size() < parts[1].size() ? 0 : 1];
    for (const int vertex : region.vertices)
      region.faces.insert(facesAt_[vertex].begin(), facesAt_[vertex].end());
    return region;
  }

  /// Draws the nearest of the pairs together, and through each other.
  static void attractNearest(Features features, const std::vector<std::array<int, 4>>& pairs,
                             const Vectors& x, double stride, std::vector<Shift>& shifts) {
    if (pairs.empty()) return;
    const auto measured = [&](const std::array<int, 4>& pair) {
      return closest(features, pointsOf(pair, x));
    };
    const auto [a, b, c, d] =
        std::ranges::min(pairs, {}, [&](const auto& pair) { return measured(pair).distance; });
    const auto [distance, w, normal] = measured({a, b, c, d});
    shifts.push_back({4, {a, b, c, d}, {w[0], w[1], w[2], w[3]}, normal * -stride});
  }

  std::vector<std::vector<int>> facesAt_;  // Per vertex.
};

}  // namespace

Method floodFillMethod() {
  return {.id = "flood-fill",
          .source = "Baraff, Witkin and Kass 2003",
          .summary = "Colours what a closed contour encloses, and draws it back through. Fails at borders.",
          .role = UntangleRole{construct<Untangler, FloodFill>},
          .parameters = ContourUntangler::parametersWith({})};
}

}  // namespace pleat
