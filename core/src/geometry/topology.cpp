#include "geometry/topology.hpp"

#include <algorithm>
#include <numeric>

namespace pleat {
namespace {

/// Sorts, then removes repeats.
template <class T>
std::vector<T> distinct(std::vector<T> items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
  return items;
}

std::vector<Edge> directedEdges(std::span<const Triangle> triangles) {
  std::vector<Edge> edges;
  for (const auto& [a, b, c] : triangles) edges.insert(edges.end(), {{a, b}, {b, c}, {c, a}});
  return edges;
}

}  // namespace

std::vector<Edge> distinctEdges(std::span<const Triangle> triangles) {
  std::vector<Edge> edges = directedEdges(triangles);
  for (auto& [a, b] : edges) {
    if (a > b) std::swap(a, b);
  }
  return distinct(std::move(edges));
}

bool isClosed(std::span<const Triangle> triangles) {
  std::vector<Edge> forwards = directedEdges(triangles);
  std::vector<Edge> backwards = forwards;
  for (auto& [a, b] : backwards) std::swap(a, b);
  std::sort(forwards.begin(), forwards.end());
  std::sort(backwards.begin(), backwards.end());
  return forwards == backwards;
}

std::vector<int> oneVertexPerPiece(std::span<const Edge> edges) {
  if (edges.empty()) return {};
  int first = edges[0][0];
  int last = first;
  for (const auto& [a, b] : edges) {
    first = std::min({first, a, b});
    last = std::max({last, a, b});
  }
  std::vector<int> parents(last - first + 1);
  std::iota(parents.begin(), parents.end(), first);
  const auto parent = [&](int vertex) -> int& { return parents[vertex - first]; };
  const auto root = [&](int vertex) {
    while (parent(vertex) != vertex) vertex = parent(vertex) = parent(parent(vertex));
    return vertex;
  };
  for (const auto& [a, b] : edges) {
    const int rootA = root(a);
    const int rootB = root(b);
    parent(std::max(rootA, rootB)) = std::min(rootA, rootB);
  }
  std::vector<int> roots;
  for (const Edge& edge : edges) roots.push_back(root(edge[0]));
  return distinct(std::move(roots));
}

}  // namespace pleat
