#include "geometry/shells.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <utility>

#include "base/disjoint_sets.hpp"
#include "geometry/exact/surface.hpp"
#include "geometry/polygon.hpp"
#include "geometry/topology.hpp"

namespace pleat {
namespace {

using Faces = std::vector<int>;

struct Side {
  int face;
  bool rises;  // The face runs along the edge from its lower vertex to its higher.
};

/// Calls `visit(sides)` with the faces at each edge.
template <class Visit>
void forEdges(const std::vector<Triangle>& triangles, const Faces& faces, const Visit& visit) {
  std::vector<std::pair<Triangle, int>> halves;  // The edge's ends and the face; and whether it rises.
  for (const int face : faces) {
    for (int k = 0; k < 3; ++k) {
      const int from = triangles[face][k];
      const int to = triangles[face][(k + 1) % 3];
      halves.emplace_back(Triangle{std::min(from, to), std::max(from, to), face}, from < to);
    }
  }
  std::sort(halves.begin(), halves.end());
  std::vector<Side> sides;
  for (size_t i = 0; i < halves.size(); ++i) {
    const auto [low, high, face] = halves[i].first;
    sides.push_back({face, halves[i].second != 0});
    if (i + 1 < halves.size() && halves[i + 1].first[0] == low && halves[i + 1].first[1] == high) continue;
    visit(sides);
    sides.clear();
  }
}

struct Shell {
  Faces faces;
  double volume = 0;  // Six times it, with its sign.
  Bounds bounds;
  bool wasInward = false;
  bool isCavity = false;
  std::unique_ptr<exact::Surface> surface;  // Built when first asked what it holds.
};

class ShellFinder {
 public:
  ShellFinder(const Mesh& input, const Welded& welded) : welded_(welded), x_(welded.mesh.positions) {
    for (const int face : welded.keptFaces) unwelded_.push_back(input.triangles[face]);
    triangles_ = welded.mesh.triangles;
    if (!isClosed(triangles_)) addSeals(input);
    repairs_.faces.resize(triangles_.size());
    for (int face = 0; face < std::ssize(triangles_); ++face) faces_.push_back(face);
  }

  std::optional<ShellRepairs> repair(bool isMirrored) {
    if (welded_.repeatedFaces > 0) setSheetsAside();
    if (!findShells()) return std::nullopt;
    turnShells(isMirrored);
    restoreFins();
    repairs_.faces.resize(welded_.keptFaces.size());
    return std::move(repairs_);
  }

 private:
  /// Faces without area may be what seals a crack. They are left out where they would open one.
  void addSeals(const Mesh& input) {
    for (const Triangle& face : input.triangles) {
      Triangle merged = face;
      for (int& corner : merged) corner = welded_.mergedVertex[corner];
      const auto [a, b, c] = merged;
      if (a == b || b == c || c == a || hasArea(x_[a], x_[b], x_[c])) continue;
      triangles_.push_back(merged);
      unwelded_.push_back(face);
    }
    const size_t kept = welded_.keptFaces.size();
    if (oddEdges(triangles_.size()) >= oddEdges(kept)) triangles_.resize(kept);
  }

  /// Among the first `count` faces.
  [[nodiscard]] int oddEdges(size_t count) const {
    Faces faces(count);
    std::iota(faces.begin(), faces.end(), 0);
    int odd = 0;
    forEdges(triangles_, faces, [&](const std::vector<Side>& sides) { odd += sides.size() % 2 == 1; });
    return odd;
  }

  /// Welding leaves one of the two sides of a fin, or of a wall between shells. That is a patch of faces that
  /// were all repeated, and that has a rim. A closed shell that is given twice has none.
  void setSheetsAside() {
    if (oddEdges(triangles_.size()) == 0) return;
    DisjointSets patches(triangles_.size());
    std::vector<bool> atRim(triangles_.size());
    forEdges(triangles_, faces_, [&](const std::vector<Side>& sides) {
      if (sides.size() == 2) patches.unite(sides[0].face, sides[1].face);
      for (const Side& side : sides) atRim[side.face] = atRim[side.face] || sides.size() != 2;
    });
    const auto isRepeated = [&](int face) {
      return face < std::ssize(welded_.isRepeated) && welded_.isRepeated[face];
    };
    for (const Faces& patch : patches.all()) {
      if (!std::ranges::all_of(patch, isRepeated) ||
          std::ranges::none_of(patch, [&](int face) { return atRim[face]; }))
        continue;
      for (const int face : patch) repairs_.faces[face] = FaceRepair::Drop;
      sheets_.push_back(patch);
    }
    std::erase_if(faces_, [&](int face) { return repairs_.faces[face] == FaceRepair::Drop; });
  }

  /// A sheet is a fin if some of it lies outside the solid.
  void restoreFins() {
    if (sheets_.empty() || faces_.empty()) return;
    const exact::Surface solid(x_, trianglesOf(faces_));
    for (const Faces& sheet : sheets_) {
      if (std::ranges::all_of(sheet, [&](int face) { return solid.windingNumber(middleOf(face)) != 0; }))
        continue;
      for (const int face : sheet) repairs_.faces[face] = FaceRepair::Double;
    }
  }

  [[nodiscard]] Vec3d middleOf(int face) const {
    const auto [a, b, c] = triangles_[face];
    return (x_[a] + x_[b] + x_[c]) / 3;
  }

  void turn(const Faces& faces) {
    for (const int face : faces) {
      std::swap(triangles_[face][1], triangles_[face][2]);
      FaceRepair& repair = repairs_.faces[face];
      repair = repair == FaceRepair::Turn ? FaceRepair::None : FaceRepair::Turn;
    }
  }

  /// Pieces that hang together by edges of two faces, each wound as most of it was.
  std::vector<Faces> windPatches() {
    // Face f as it is has the number 2f, and turned round 2f + 1. A set is one consistent winding of a patch.
    DisjointSets windings(2 * triangles_.size());
    const auto link = [&](const std::vector<Side>& sides) {
      if (sides.size() != 2) return;
      const int a = 2 * sides[0].face;
      const int b = 2 * sides[1].face + (sides[0].rises == sides[1].rises ? 1 : 0);
      if (windings.find(a) == windings.find(b ^ 1)) return;  // A twist, which the test for holes will find.
      windings.unite(a, b);
      windings.unite(a ^ 1, b ^ 1);
    };
    forEdges(triangles_, faces_, link);
    // Where shells touch, the file's own vertex numbers may tell which faces belong together.
    forEdges(unwelded_, faces_, link);

    std::vector<Faces> patches(triangles_.size());
    for (const int face : faces_) patches[windings.find(2 * face) / 2].push_back(face);
    std::erase(patches, Faces{});
    for (const Faces& patch : patches) {
      std::array<Faces, 2> ways;
      for (const int face : patch) ways[windings.find(2 * face) % 2].push_back(face);
      turn(ways[0].size() < ways[1].size() ? ways[0] : ways[1]);
    }
    return patches;
  }

  [[nodiscard]] std::vector<Triangle> trianglesOf(const Faces& faces) const {
    std::vector<Triangle> triangles;
    for (const int face : faces) triangles.push_back(triangles_[face]);
    return triangles;
  }

  [[nodiscard]] Shell measured(Faces faces) const {
    Shell shell{std::move(faces)};
    const Vec3d origin = x_[triangles_[shell.faces[0]][0]];
    for (const int face : shell.faces) {
      const auto [a, b, c] = triangles_[face];
      shell.volume += dot(cross(x_[a] - origin, x_[b] - origin), x_[c] - origin);
      for (const int corner : {a, b, c}) shell.bounds.add(x_[corner]);
    }
    return shell;
  }

  /// A shell is a closed patch, or open ones that close each other. False if some do not.
  bool findShells() {
    std::vector<Faces> open;
    for (Faces& patch : windPatches()) {
      if (isClosed(trianglesOf(patch))) {
        shells_.push_back(measured(std::move(patch)));
      } else {
        open.push_back(std::move(patch));
      }
    }
    std::vector<int> patchOf(triangles_.size());
    Faces all;
    for (int patch = 0; patch < std::ssize(open); ++patch) {
      for (const int face : open[patch]) patchOf[face] = patch;
      all.insert(all.end(), open[patch].begin(), open[patch].end());
    }
    DisjointSets groups(open.size());
    forEdges(triangles_, all, [&](const std::vector<Side>& sides) {
      for (const Side& side : sides) groups.unite(patchOf[side.face], patchOf[sides[0].face]);
    });
    for (const std::vector<int>& group : groups.all()) {
      Faces faces;
      for (const int patch : group) faces.insert(faces.end(), open[patch].begin(), open[patch].end());
      if (!isClosed(trianglesOf(faces))) {
        for (const int patch : group) {
          if (measured(open[patch]).volume < 0) turn(open[patch]);
        }
        if (!isClosed(trianglesOf(faces))) return false;
      }
      shells_.push_back(measured(std::move(faces)));
    }
    return true;
  }

  /// It tries the middles of the faces that lie furthest out, since a cavity may touch the wall at a vertex.
  bool holds(Shell& outer, const Shell& inner) const {
    if (!outer.surface) outer.surface = std::make_unique<exact::Surface>(x_, trianglesOf(outer.faces));
    for (int axis = 0; axis < 3; ++axis) {
      const auto [low, high] =
          std::ranges::minmax(inner.faces, {}, [&](int face) { return middleOf(face)[axis]; });
      for (const int face : {low, high}) {
        if (outer.surface->windingNumber(middleOf(face)) == 0) return false;
      }
    }
    return true;
  }

  /// Largest first, so that what surrounds a shell is known before it.
  void turnShells(bool isMirrored) {
    std::vector<std::pair<double, int>> bySize;
    for (int i = 0; i < std::ssize(shells_); ++i) bySize.emplace_back(-std::abs(shells_[i].volume), i);
    std::sort(bySize.begin(), bySize.end());
    const auto shellAt = [&](int rank) -> Shell& { return shells_[bySize[rank].second]; };
    std::vector<Vec3d> centres;
    for (int rank = 0; rank < std::ssize(shells_); ++rank) centres.push_back(shellAt(rank).bounds.centre());
    exact::Bvh tree(centres);
    tree.refit([&](int rank) { return shellAt(rank).bounds; });

    for (int rank = 0; rank < std::ssize(shells_); ++rank) {
      Shell& shell = shellAt(rank);
      int nearest = -1;
      tree.forItems(
          [&](const Bounds& box) {
            return box.contains(shell.bounds.low) && box.contains(shell.bounds.high);
          },
          [&](int other) {
            if (other < rank && other > nearest && holds(shellAt(other), shell)) nearest = other;
          });
      shell.wasInward = (shell.volume < 0) != isMirrored;
      if (nearest >= 0 && !shellAt(nearest).isCavity) {
        shell.isCavity = shell.wasInward || shellAt(nearest).wasInward;
        if (!shell.isCavity) ++repairs_.buriedShells;
      }
      if ((shell.volume < 0) != shell.isCavity) turn(shell.faces);
    }
  }

  const Welded& welded_;
  const std::vector<Vec3d>& x_;
  std::vector<Triangle> triangles_;  // The welded mesh's and then the seals, as they are wound by now.
  std::vector<Triangle> unwelded_;   // The same, as the input has them.
  Faces faces_;                      // Those of the shells.
  std::vector<Faces> sheets_;
  std::vector<Shell> shells_;
  ShellRepairs repairs_;
};

}  // namespace

std::optional<ShellRepairs> repairShells(const Mesh& input, const Welded& welded, bool isMirrored) {
  return ShellFinder(input, welded).repair(isMirrored);
}

}  // namespace pleat
