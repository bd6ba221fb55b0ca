#include "scene/pattern_pieces.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "geometry/bounds.hpp"
#include "geometry/outline_mesh.hpp"
#include "io/field.hpp"
#include "io/text.hpp"

namespace pleat {
namespace {

/// A finer garment would take minutes to sew.
constexpr double kMaxVertices = 100'000;
constexpr double kMaxOutline = 10'000;  // Vertices, of one panel.

double lengthOf(const std::vector<Vec3d>& line) {
  double sum = 0;
  for (size_t k = 1; k < line.size(); ++k) sum += norm(line[k] - line[k - 1]);
  return sum;
}

/// Appends the starts of `count` pieces of equal length.
void divide(const std::vector<Vec3d>& line, int count, std::vector<Vec3d>& points) {
  const double piece = lengthOf(line) / count;
  double passed = 0;  // m, before the point `next - 1`.
  size_t next = 1;
  for (int k = 0; k < count; ++k) {
    for (; next + 1 < line.size() && passed + norm(line[next] - line[next - 1]) <= k * piece; ++next)
      passed += norm(line[next] - line[next - 1]);
    const Vec3d side = line[next] - line[next - 1];
    points.push_back(line[next - 1] + side * ((k * piece - passed) / norm(side)));
  }
}

class Cutter {
 public:
  Cutter(const Pattern& pattern, double cell) : pattern_(pattern), cell_(cell) {}

  PatternPieces cut() {
    checkSize();
    countPieces();
    for (int panel = 0; panel < std::ssize(pattern_.panels); ++panel) addPanel(panel);
    pieces_.firstVertices.push_back(static_cast<int>(pieces_.mesh.positions.size()));
    faceOutwards();
    for (const Stitch& stitch : pattern_.stitches) addSeam(stitch);
    layOutUvs();
    return std::move(pieces_);
  }

 private:
  struct CutEdge {
    int pieces = 0;
    bool isStitched = false;
    std::vector<int> vertices;  // Both ends included.
  };

  [[nodiscard]] const std::vector<Vec3d>& lineOf(const PanelEdge& e) const {
    return pattern_.panels[e.panel].edges[e.edge];
  }
  CutEdge& edge(const PanelEdge& e) { return edges_[e.panel][e.edge]; }

  void checkSize() const {
    double vertices = 0;
    for (const Panel& panel : pattern_.panels) {
      std::vector<Vec3d> outline;
      for (const std::vector<Vec3d>& line : panel.edges)
        outline.insert(outline.end(), line.begin(), line.end());
      const double round = lengthOf(outline) / cell_;
      vertices += round + std::abs(doubleSignedArea(outline)) / (std::numbers::sqrt3 * cell_ * cell_);
      if (round > kMaxOutline || vertices > kMaxVertices) {
        throw Fault("panel " + quote(panel.name), "needs too many vertices; the limit is " +
                                                      brief(kMaxOutline) + " round a panel and " +
                                                      brief(kMaxVertices) + R"( in all, so raise "cell")");
      }
    }
  }

  /// Both edges of a stitch get as many pieces, so the longer is gathered evenly.
  void countPieces() {
    const auto piecesFor = [&](double length) {
      return std::max(static_cast<int>(std::round(length / cell_)), 1);
    };
    for (const Panel& panel : pattern_.panels) {
      std::vector<CutEdge>& own = edges_.emplace_back();
      for (const std::vector<Vec3d>& line : panel.edges) own.push_back({piecesFor(lengthOf(line))});
    }
    for (const auto& [a, b] : pattern_.stitches)
      edge(a) = edge(b) = {piecesFor((lengthOf(lineOf(a)) + lengthOf(lineOf(b))) / 2), true};
  }

  void addPanel(int number) {
    const Panel& panel = pattern_.panels[number];
    const int first = static_cast<int>(pieces_.mesh.positions.size());
    std::vector<Vec3d> outline;
    std::vector<int> edgeOfSide;
    for (int k = 0; k < std::ssize(panel.edges); ++k) {
      divide(panel.edges[k], edge({number, k}).pieces, outline);
      edgeOfSide.resize(outline.size(), k);
    }
    const int count = static_cast<int>(outline.size());
    std::vector<bool> isSewn(count);
    for (int side = 0; side < count; ++side) {
      CutEdge& own = edge({number, edgeOfSide[side]});
      if (own.vertices.empty()) own.vertices.push_back(first + side);
      own.vertices.push_back(first + (side + 1) % count);
      if (own.isStitched) isSewn[side] = isSewn[(side + 1) % count] = true;
    }
    if (const std::optional<Edge> sides = findCrossingSides(outline)) {
      const auto [a, b] = std::pair(edgeOfSide[(*sides)[0]], edgeOfSide[(*sides)[1]]);
      throw Fault(pattern_.describe({number, a}),
                  a == b ? "crosses itself" : "crosses edge " + std::to_string(b));
    }
    // An inner edge between two seams would become one with its like in the next panel.
    const std::optional<Mesh> mesh = meshOutline(outline, isSewn, cell_);
    if (!mesh) throw Fault("panel " + quote(panel.name), R"(has no area, or is too small for this "cell")");

    runsAnticlockwise_.push_back(doubleSignedArea(outline) > 0);
    pieces_.firstVertices.push_back(first);
    for (const Vec3d& p : mesh->positions) {
      pieces_.mesh.positions.push_back(panel.placement.apply(p));
      pieces_.uvs.push_back({p.x, p.y});
    }
    for (const auto [a, b, c] : mesh->triangles)
      pieces_.mesh.triangles.push_back({first + a, first + b, first + c});
    panelOfFace_.resize(pieces_.mesh.triangles.size(), number);
  }

  /// From the edge's start to its end, as the panel's faces run along it.
  Vec3d chordOf(const PanelEdge& e) {
    const Vec3d chord =
        pieces_.mesh.positions[edge(e).vertices.back()] - pieces_.mesh.positions[edge(e).vertices.front()];
    return runsAsItsFaces(e.panel) ? chord : -chord;
  }
  [[nodiscard]] bool runsAsItsFaces(int panel) const { return runsAnticlockwise_[panel] != isTurned_[panel]; }

  /// Faces that agree run along their common edge in opposite directions, which says which ends meet.
  void addSeam(const Stitch& stitch) {
    const std::vector<int>& a = edge(stitch[0]).vertices;
    std::vector<int> b = edge(stitch[1]).vertices;
    if (runsAsItsFaces(stitch[0].panel) == runsAsItsFaces(stitch[1].panel)) std::ranges::reverse(b);
    Seam& seam = pieces_.seams.emplace_back(Seam{stitch});
    for (size_t k = 0; k < a.size(); ++k) seam.pairs.push_back({a[k], b[k]});
  }

  /// Turns panels over, so that those which are sewn together agree, and face away from their centre. The
  /// files do not agree on which side is which, so it goes by how the edges lie. The longest and most nearly
  /// parallel count first, since a short one may have to go round a corner.
  void faceOutwards() {
    const int count = static_cast<int>(pattern_.panels.size());
    isTurned_.resize(count);
    const auto alignment = [&](const Stitch& stitch) { return dot(chordOf(stitch[0]), chordOf(stitch[1])); };
    std::vector<Stitch> stitches = pattern_.stitches;
    std::ranges::stable_sort(stitches, {},
                             [&](const Stitch& stitch) { return -std::abs(alignment(stitch)); });
    std::vector<bool> isSeen(count);
    const auto leadsOn = [&](const Stitch& stitch) {
      return isSeen[stitch[0].panel] != isSeen[stitch[1].panel];
    };
    for (int root = 0; root < count; ++root) {
      if (isSeen[root]) continue;
      std::vector<int> group{root};
      isSeen[root] = true;
      for (auto next = std::ranges::find_if(stitches, leadsOn); next != stitches.end();
           next = std::ranges::find_if(stitches, leadsOn)) {
        const int panel = (*next)[isSeen[(*next)[0].panel] ? 1 : 0].panel;
        isTurned_[panel] = alignment(*next) > 0;
        isSeen[panel] = true;
        group.push_back(panel);
      }
      if (outwardness(group) >= 0) continue;
      for (const int panel : group) isTurned_[panel].flip();
    }
    for (size_t face = 0; face < panelOfFace_.size(); ++face) {
      Triangle& triangle = pieces_.mesh.triangles[face];
      if (isTurned_[panelOfFace_[face]]) std::swap(triangle[1], triangle[2]);
    }
  }

  [[nodiscard]] double outwardness(const std::vector<int>& group) const {
    const auto middleOf = [&](int panel) { return pattern_.panels[panel].placement.translation; };
    Vec3d centre;
    for (const int panel : group) centre += middleOf(panel) / static_cast<double>(group.size());
    double sum = 0;
    for (const int panel : group) {
      const int size = pieces_.firstVertices[panel + 1] - pieces_.firstVertices[panel];
      sum += dot(pattern_.panels[panel].placement.axes[2], middleOf(panel) - centre) *
             (isTurned_[panel] ? -size : size);
    }
    return sum;
  }

  /// As they are seen from outside, so that a print is not mirrored.
  void layOutUvs() {
    double left = 0;
    for (size_t panel = 0; panel < isTurned_.size(); ++panel) {
      const std::span<Uv> uvs(pieces_.uvs.begin() + pieces_.firstVertices[panel],
                              pieces_.uvs.begin() + pieces_.firstVertices[panel + 1]);
      Bounds bounds;
      for (Uv& uv : uvs) {
        if (isTurned_[panel]) uv[0] = -uv[0];
        bounds.add(Vec3d{uv[0], uv[1], 0});
      }
      for (Uv& uv : uvs) uv = {uv[0] - bounds.low.x + left, uv[1] - bounds.low.y};
      left += bounds.size().x + cell_;
    }
  }

  const Pattern& pattern_;
  double cell_;
  PatternPieces pieces_;
  std::vector<std::vector<CutEdge>> edges_;
  std::vector<bool> runsAnticlockwise_, isTurned_;  // Per panel.
  std::vector<int> panelOfFace_;
};

}  // namespace

PatternPieces cutPattern(const Pattern& pattern, double cell) { return Cutter(pattern, cell).cut(); }

}  // namespace pleat
