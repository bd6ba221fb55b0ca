// Ears are clipped, a triangular lattice is inserted, and edges are flipped until they are Delaunay (Lawson
// 1977). Laplacian smoothing then evens out the band between the lattice and the outline.
#include "geometry/outline_mesh.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>

#include "geometry/bounds.hpp"

namespace pleat {
namespace {

constexpr double kClearance =
    0.6;  // Cells. A lattice point nearer to the outline would make a flat triangle.
constexpr int kSmoothings = 8;

/// Twice the triangle's area; positive if it runs anticlockwise.
double turnOf(const Vec3d& a, const Vec3d& b, const Vec3d& c) { return cross(b - a, c - a).z; }

double distanceToSegment(const Vec3d& p, const Vec3d& a, const Vec3d& b) {
  const Vec3d side = b - a;
  return norm(a + side * std::clamp(dot(p - a, side) / dot(side, side), 0.0, 1.0) - p);
}

class OutlineMesher {
 public:
  OutlineMesher(std::span<const Vec3d> outline, double cell)
      : x_(outline.begin(), outline.end()),
        outlineCount_(static_cast<int>(outline.size())),
        cell_(cell),
        flat_(1e-9 * cell * cell) {}

  bool clipEars() {
    std::vector<int> ring(outlineCount_);
    std::iota(ring.begin(), ring.end(), 0);
    if (doubleSignedArea(x_) < 0) std::ranges::reverse(ring);
    for (size_t at = 0, failures = 0; ring.size() >= 3; ++at) {
      at %= ring.size();
      const Triangle ear{ring[(at + ring.size() - 1) % ring.size()], ring[at], ring[(at + 1) % ring.size()]};
      const auto blocks = [&](int i) { return std::ranges::count(ear, i) == 0 && holds(ear, x_[i]); };
      if (turnOf(x_[ear[0]], x_[ear[1]], x_[ear[2]]) > flat_ && std::ranges::none_of(ring, blocks)) {
        add(ear);
        ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(at));
        failures = 0;
      } else if (++failures > ring.size()) {
        return false;
      }
    }
    flipToDelaunay();
    return true;
  }

  void insertLattice() {
    Bounds bounds;
    for (const Vec3d& p : x_) bounds.add(p);
    const double rise = cell_ * std::numbers::sqrt3 / 2;
    const int rows = static_cast<int>(bounds.size().y / rise / 2) + 1;
    for (int row = -rows; row <= rows; ++row) {
      const double y = bounds.centre().y + row * rise;
      const double shift = bounds.centre().x + (row % 2 == 0 ? 0 : cell_ / 2);
      const auto [cuts, near] = scan(y);
      for (size_t k = 0; k + 1 < cuts.size(); k += 2) {
        for (auto column = static_cast<int>(std::ceil((cuts[k] - shift) / cell_));
             shift + column * cell_ < cuts[k + 1]; ++column) {
          const Vec3d p{shift + column * cell_, y, 0};
          const auto isClear = [&](int side) {
            return distanceToSegment(p, x_[side], x_[(side + 1) % outlineCount_]) >= kClearance * cell_;
          };
          if (std::ranges::all_of(near, isClear)) insert(p);
        }
      }
    }
  }

  /// A vertex moves to the mean of its neighbours, unless that would turn a triangle over.
  void smooth() {
    for (int i = outlineCount_; i < std::ssize(x_); ++i) {
      const auto first = apex_.lower_bound({i, 0});
      const auto last = apex_.lower_bound({i + 1, 0});
      Vec3d mean;
      for (auto fan = first; fan != last; ++fan) mean += x_[fan->first[1]];
      mean = mean / static_cast<double>(std::distance(first, last));
      const auto staysUp = [&](const auto& fan) {
        return turnOf(mean, x_[fan.first[1]], x_[fan.second]) > flat_;
      };
      if (std::all_of(first, last, staysUp)) x_[i] = mean;
    }
  }

  void reviewAllEdges() {
    for (const auto& [edge, apex] : apex_) doubtful_.push_back(edge);
    flipToDelaunay();
  }

  void splitChords(const std::vector<bool>& keptApart) {
    std::vector<Edge> chords;
    for (const auto& [edge, apex] : apex_) {
      const auto [a, b] = edge;
      if (a < b && b < outlineCount_ && keptApart[a] && keptApart[b] && apex_.contains({b, a}))
        chords.push_back(edge);
    }
    for (const auto [a, b] : chords) split(a, b, (x_[a] + x_[b]) / 2);
  }

  /// Row after row, so that neighbours have near numbers.
  [[nodiscard]] Mesh mesh() const {
    Mesh mesh{x_, {}};
    for (const auto& [edge, apex] : apex_) {
      if (edge[0] > edge[1] && edge[0] > apex) mesh.triangles.push_back({edge[0], edge[1], apex});
    }
    return mesh;
  }

 private:
  /// Its border included.
  [[nodiscard]] bool holds(const Triangle& t, const Vec3d& p) const {
    return std::min({turnOf(x_[t[0]], x_[t[1]], p), turnOf(x_[t[1]], x_[t[2]], p),
                     turnOf(x_[t[2]], x_[t[0]], p)}) >= -flat_;
  }

  /// The x at which the outline cuts the line at `y`, in order, and the sides that are within a cell of it.
  [[nodiscard]] std::pair<std::vector<double>, std::vector<int>> scan(double y) const {
    std::vector<double> cuts;
    std::vector<int> near;
    for (int side = 0; side < outlineCount_; ++side) {
      const Vec3d& a = x_[side];
      const Vec3d& b = x_[(side + 1) % outlineCount_];
      if ((a.y < y) != (b.y < y)) cuts.push_back(a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y));
      if (std::min(a.y, b.y) < y + cell_ && std::max(a.y, b.y) > y - cell_) near.push_back(side);
    }
    std::ranges::sort(cuts);
    return {cuts, near};
  }

  void add(const Triangle& t) {
    for (int k = 0; k < 3; ++k) {
      apex_[{t[k], t[(k + 1) % 3]}] = t[(k + 2) % 3];
      doubtful_.push_back({t[k], t[(k + 1) % 3]});
    }
  }

  void flipToDelaunay() {
    while (!doubtful_.empty()) {
      const auto [a, b] = doubtful_.back();
      doubtful_.pop_back();
      if (!apex_.contains({a, b}) || !apex_.contains({b, a})) continue;
      const int c = apex_[{a, b}];
      const int d = apex_[{b, a}];
      // The angles opposite the edge sum to over 180° if the sum of their cotangents is negative.
      const double first = dot(x_[a] - x_[c], x_[b] - x_[c]) / turnOf(x_[a], x_[b], x_[c]);
      const double second = dot(x_[a] - x_[d], x_[b] - x_[d]) / turnOf(x_[b], x_[a], x_[d]);
      if (first + second > -1e-6 || turnOf(x_[a], x_[d], x_[c]) <= flat_ ||
          turnOf(x_[b], x_[c], x_[d]) <= flat_)
        continue;
      apex_.erase({a, b});
      apex_.erase({b, a});
      add({a, d, c});
      add({b, c, d});
    }
  }

  /// The newest vertices' triangles are tried first, since the last point was a neighbour.
  void insert(const Vec3d& p) {
    const auto found = std::find_if(apex_.rbegin(), apex_.rend(), [&](const auto& entry) {
      return holds({entry.first[0], entry.first[1], entry.second}, p);
    });
    if (found == apex_.rend()) return;
    const Triangle t{found->first[0], found->first[1], found->second};
    for (int k = 0; k < 3; ++k) {
      if (turnOf(x_[t[k]], x_[t[(k + 1) % 3]], p) > flat_) continue;
      split(t[k], t[(k + 1) % 3], p);
      return flipToDelaunay();
    }
    x_.push_back(p);
    for (int k = 0; k < 3; ++k) add({t[k], t[(k + 1) % 3], static_cast<int>(x_.size()) - 1});
    flipToDelaunay();
  }

  void split(int a, int b, const Vec3d& p) {
    const int middle = static_cast<int>(x_.size());
    x_.push_back(p);
    for (const Edge& edge : {Edge{a, b}, Edge{b, a}}) {
      const auto removed = apex_.extract(edge);
      if (removed.empty()) continue;
      add({edge[0], middle, removed.mapped()});
      add({middle, edge[1], removed.mapped()});
    }
  }

  std::vector<Vec3d> x_;
  int outlineCount_;
  double cell_;
  double flat_;                 // m²; a smaller `turnOf` is rounding.
  std::map<Edge, int> apex_;    // For each side of each triangle, in its order: the third corner.
  std::vector<Edge> doubtful_;  // Edges that may not be Delaunay.
};

}  // namespace

double doubleSignedArea(std::span<const Vec3d> outline) {
  double sum = 0;
  for (size_t k = 2; k < outline.size(); ++k) sum += turnOf(outline[0], outline[k - 1], outline[k]);
  return sum;
}

std::optional<Edge> findCrossingSides(std::span<const Vec3d> outline) {
  const int count = static_cast<int>(outline.size());
  for (int i = 0; i < count; ++i) {
    const Vec3d& a = outline[i];
    const Vec3d& b = outline[(i + 1) % count];
    const double touching = 1e-6 * norm(b - a);
    for (int j = i + 2; j < (i == 0 ? count - 1 : count); ++j) {
      const Vec3d& c = outline[j];
      const Vec3d& d = outline[(j + 1) % count];
      if (norm(c - a) > 2 * (norm(b - a) + norm(d - c))) continue;
      const double slack = touching * norm(b - a);
      const auto straddle = [&](double first, double second) {
        return std::min(first, second) < -slack && std::max(first, second) > slack;
      };
      if ((straddle(turnOf(a, b, c), turnOf(a, b, d)) && straddle(turnOf(c, d, a), turnOf(c, d, b))) ||
          std::min({distanceToSegment(c, a, b), distanceToSegment(d, a, b), distanceToSegment(a, c, d),
                    distanceToSegment(b, c, d)}) <= touching) {
        return Edge{i, j};
      }
    }
  }
  return std::nullopt;
}

std::optional<Mesh> meshOutline(std::span<const Vec3d> outline, const std::vector<bool>& keptApart,
                                double cell) {
  OutlineMesher mesher(outline, cell);
  if (outline.size() < 3 || !mesher.clipEars()) return std::nullopt;
  mesher.insertLattice();
  for (int k = 0; k < kSmoothings; ++k) {
    mesher.smooth();
    mesher.reviewAllEdges();
  }
  mesher.splitChords(keptApart);
  mesher.smooth();
  return mesher.mesh();
}

}  // namespace pleat
