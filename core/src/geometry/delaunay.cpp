#include "geometry/delaunay.hpp"

#include <algorithm>

namespace pleat {
namespace {

constexpr int kNone = -1;

std::int64_t determinant(const GridPoint& a, const GridPoint& b, const GridPoint& c) {
  return dot(cross(a, b), c);
}

class Triangulation {
 public:
  explicit Triangulation(std::span<const GridPoint> points) : points_(points) {
    // Six tetrahedra round the box's long diagonal.
    for (const auto& [a, b] : {Edge{1, 3}, {3, 2}, {2, 6}, {6, 4}, {4, 5}, {5, 1}}) {
      const int cell = addCell({0, a, b, 7});
      for (int k = 0; k < 4; ++k) leaveOpen(cell, k);
    }
    joinOpenFaces();
  }

  /// Removes the tetrahedra whose circumspheres hold the point, and joins it to the walls of that cavity.
  void insert(int point) {
    const std::vector<int> cavity = carve(locate(point), point);
    for (const int old : cavity) {
      for (int k = 0; k < 4; ++k) {
        const int outside = cells_[old].neighbours[k];
        if (outside != kNone && cells_[outside].removed) continue;
        Corners corners = cells_[old].corners;
        corners[k] = point;
        if (volume(corners) == 0) continue;  // The point is on this side of the box.

        const int cell = addCell(corners);
        cells_[cell].neighbours[k] = outside;
        if (outside != kNone) *std::ranges::find(cells_[outside].neighbours, old) = cell;
        for (int other = 1; other < 4; ++other) leaveOpen(cell, (k + other) % 4);
      }
    }
    joinOpenFaces();
    unused_.insert(unused_.end(), cavity.begin(), cavity.end());
  }

  [[nodiscard]] std::vector<Corners> tetrahedra() const {
    std::vector<Corners> all;
    for (const Cell& cell : cells_) {
      if (!cell.removed) all.push_back(cell.corners);
    }
    return all;
  }

 private:
  struct Cell {
    Corners corners{};
    std::array<int, 4> neighbours{kNone, kNone, kNone, kNone};  // Across from each corner.
    bool removed = false;
  };

  struct OpenFace {
    Triangle corners{};  // Sorted.
    int cell = 0;
    int across = 0;
  };

  /// Six times the signed volume.
  [[nodiscard]] std::int64_t volume(const Corners& c) const {
    const GridPoint& origin = points_[c[0]];
    return determinant(points_[c[1]] - origin, points_[c[2]] - origin, points_[c[3]] - origin);
  }

  [[nodiscard]] bool sphereHolds(const Corners& corners, int point) const {
    const auto from = [&](int k) { return points_[corners[k]] - points_[point]; };
    const GridPoint a = from(0), b = from(1), c = from(2), d = from(3);
    return dot(a, a) * determinant(b, c, d) + dot(c, c) * determinant(a, b, d) >
           dot(b, b) * determinant(a, c, d) + dot(d, d) * determinant(a, b, c);
  }

  /// Walks from the newest tetrahedron through any face that has the point beyond it. Among Delaunay
  /// tetrahedra such a walk cannot go round in a circle (Edelsbrunner 1990).
  [[nodiscard]] int locate(int point) const {
    int cell = newest_;
    for (int k = 0; k < 4;) {
      Corners corners = cells_[cell].corners;
      corners[k] = point;
      if (volume(corners) < 0) {
        cell = cells_[cell].neighbours[k];
        k = 0;
      } else {
        ++k;
      }
    }
    return cell;
  }

  std::vector<int> carve(int first, int point) {
    std::vector<int> cavity{first};
    cells_[first].removed = true;
    for (size_t i = 0; i < cavity.size(); ++i) {
      for (const int next : cells_[cavity[i]].neighbours) {
        if (next == kNone || cells_[next].removed || !sphereHolds(cells_[next].corners, point)) continue;
        cells_[next].removed = true;
        cavity.push_back(next);
      }
    }
    return cavity;
  }

  int addCell(const Corners& corners) {
    if (unused_.empty()) {
      newest_ = static_cast<int>(cells_.size());
      cells_.push_back({corners});
    } else {
      newest_ = unused_.back();
      unused_.pop_back();
      cells_[newest_] = {corners};
    }
    return newest_;
  }

  void leaveOpen(int cell, int across) {
    Triangle face = faceAcross(cells_[cell].corners, across);
    std::ranges::sort(face);
    open_.push_back({face, cell, across});
  }

  /// A face that finds no partner is on the box.
  void joinOpenFaces() {
    std::ranges::sort(open_, {}, &OpenFace::corners);
    for (size_t i = 1; i < open_.size(); ++i) {
      const OpenFace& a = open_[i - 1];
      const OpenFace& b = open_[i];
      if (a.corners != b.corners) continue;
      cells_[a.cell].neighbours[a.across] = b.cell;
      cells_[b.cell].neighbours[b.across] = a.cell;
    }
    open_.clear();
  }

  std::span<const GridPoint> points_;
  std::vector<Cell> cells_;
  std::vector<int> unused_;
  std::vector<OpenFace> open_;
  int newest_ = 0;
};

}  // namespace

std::vector<Corners> delaunay(std::span<const GridPoint> points) {
  Triangulation triangulation(points);
  for (int point = 8; point < std::ssize(points); ++point) triangulation.insert(point);
  return triangulation.tetrahedra();
}

}  // namespace pleat
