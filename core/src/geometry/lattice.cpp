#include "geometry/lattice.hpp"

#include <algorithm>
#include <tuple>

#include "geometry/delaunay.hpp"

namespace pleat {
namespace {

/// In half cells from the lowest corner: the cells' corners, then their centres.
std::vector<GridPoint> steinerPoints(const GridPoint& highest) {
  std::vector<GridPoint> points;
  for (const int first : {0, 1}) {
    for (int z = first; z <= highest.z; z += 2) {
      for (int y = first; y <= highest.y; y += 2) {
        for (int x = first; x <= highest.x; x += 2) points.push_back({x, y, z});
      }
    }
  }
  return points;
}

/// The box's corners, then the rest shuffled. A square on the surface could take either diagonal; the black
/// corners of a chessboard go before the white, which makes the diagonals alternate.
std::vector<int> insertionOrder(const std::vector<GridPoint>& points, const GridPoint& highest) {
  std::vector<std::tuple<int, std::uint32_t, int>> keys;
  for (int i = 0; i < std::ssize(points); ++i) {
    const auto [x, y, z] = points[i];
    std::uint32_t hash = static_cast<std::uint32_t>(i) * 2654435761U;
    hash = (hash ^ (hash >> 15U)) * 2246822519U;
    if (x % highest.x == 0 && y % highest.y == 0 && z % highest.z == 0 && x % 2 == 0) {
      keys.emplace_back(0, 0, i);
    } else {
      keys.emplace_back((x + y + z) % 4 == 2 ? 2 : 1, hash, i);
    }
  }
  std::ranges::sort(keys);
  std::vector<int> order;
  order.reserve(keys.size());
  for (const auto& key : keys) order.push_back(std::get<2>(key));
  return order;
}

/// Draws each node towards the mean of its neighbours. Those on the surface heed only each other, and stay on
/// the unit sphere.
void relaxOntoSphere(TetMesh& mesh) {
  constexpr int kRounds = 20;
  const std::vector<Triangle> boundary = boundaryOf(mesh.tetrahedra);
  const int outer = countBoundaryNodes(boundary);
  std::vector<Vec3d>& x = mesh.nodes;
  for (int round = 0; round < kRounds; ++round) {
    std::vector<Vec3d> sums(x.size());
    std::vector<double> counts(x.size());
    for (const auto& [a, b, c] : boundary) {
      for (const int node : {a, b, c}) sums[node] += x[a] + x[b] + x[c];
    }
    for (const auto& [a, b, c, d] : mesh.tetrahedra) {
      for (const int node : {a, b, c, d}) {
        if (node < outer) continue;
        sums[node] += x[a] + x[b] + x[c] + x[d];
        counts[node] += 4;
      }
    }
    for (int node = 0; node < std::ssize(x); ++node) {
      x[node] = sums[node] / (node < outer ? norm(sums[node]) : counts[node]);
    }
  }
}

}  // namespace

TetMesh boxTetrahedra(const Vec3d& size, const CellCounts& cells) {
  const GridPoint highest = GridPoint{cells[0], cells[1], cells[2]} * 2;
  const std::vector<GridPoint> points = steinerPoints(highest);
  const std::vector<int> order = insertionOrder(points, highest);
  std::vector<GridPoint> inserted;
  inserted.reserve(order.size());
  for (const int point : order) inserted.push_back(points[point]);

  TetMesh mesh{{}, delaunay(inserted)};
  for (Corners& corners : mesh.tetrahedra) {
    for (int& node : corners) node = order[node];
  }
  std::ranges::sort(mesh.tetrahedra);  // Neighbours in space become neighbours in memory.
  for (const GridPoint& point : points) {
    Vec3d& node = mesh.nodes.emplace_back();
    for (int k = 0; k < 3; ++k)
      node[k] = size[k] * (static_cast<double>(point[k] - cells[k]) / (2 * cells[k]));
  }
  return mesh;
}

// Keeps the tetrahedra that have a node well inside, and then rounds the result off (Molino et al. 2003).
// None has four nodes on the surface, where it would be pressed flat.
TetMesh ballTetrahedra(int cells) {
  constexpr double kDepth = 0.5;  // In cells.
  const int count = 2 * (cells / 2 + 1);
  const double side = 2.0 * count / cells;
  TetMesh mesh = boxTetrahedra({side, side, side}, {count, count, count});
  const double deep = 1 - 2 * kDepth / cells;
  std::erase_if(mesh.tetrahedra, [&](const Corners& corners) {
    return std::ranges::none_of(corners, [&](int node) { return norm(mesh.nodes[node]) <= deep; });
  });
  mesh = withBoundaryFirst(mesh);
  relaxOntoSphere(mesh);
  return mesh;
}

}  // namespace pleat
