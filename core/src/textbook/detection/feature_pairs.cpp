#include "textbook/detection/feature_pairs.hpp"

#include <algorithm>
#include <set>

namespace pleat {

FeatureOwners::FeatureOwners(const CollisionMesh& mesh) : mesh_(mesh), owned_(mesh.primitives.size()) {
  std::vector<bool> vertexTaken(mesh.rest.size());
  std::set<Edge> edgesTaken;
  for (int i = 0; i < mesh.size(); ++i) {
    const std::span<const int> corners = mesh.primitives[i].corners();
    Owned& own = owned_[i];
    for (std::size_t k = 0; k < corners.size(); ++k) {
      if (!vertexTaken[corners[k]]) own.vertices[own.vertexCount++] = corners[k];
      vertexTaken[corners[k]] = true;
      const auto [a, b] = std::minmax(corners[k], corners[(k + 1) % corners.size()]);
      if (corners.size() < 4 && edgesTaken.insert({a, b}).second) own.edges[own.edgeCount++] = {a, b};
    }
  }
}

bool FeatureOwners::meet(std::span<const int> a, std::span<const int> b) const {
  return std::ranges::find_first_of(a, b, [&](int i, int j) {
           return i == j || (!mesh_.joined.empty() && std::ranges::binary_search(mesh_.joined, Edge{i, j}));
         }) != a.end();
}

std::vector<FeaturePair> FeatureOwners::pairsWithin(std::span<const Pair> primitives,
                                                    std::span<const AlignedBox> boxes) const {
  const auto bound = [&](std::span<const int> feature) {
    AlignedBox box;
    for (const int vertex : feature) box.include(boxes[vertex]);
    return box;
  };
  // Only for the primitives in a pair, since most of a large obstacle is in none.
  struct Bounds {
    AlignedBox face;
    std::array<AlignedBox, 3> edges;
  };
  std::vector<Bounds> bounds;
  bounds.reserve(std::min(owned_.size(), 2 * primitives.size()));
  std::vector<const Bounds*> known(owned_.size());
  const auto boundsOf = [&](int i) -> const Bounds& {
    if (known[i]) return *known[i];
    Bounds& own = bounds.emplace_back();
    if (mesh_.primitives[i].count == 3) own.face = bound(mesh_.primitives[i].corners());
    std::ranges::transform(edges(i), own.edges.begin(), bound);
    return *(known[i] = &own);
  };

  std::vector<FeaturePair> pairs;
  const auto verticesAgainstFace = [&](int from, int face, const AlignedBox& box) {
    const auto& v = mesh_.primitives[face].vertices;
    for (const int& vertex : vertices(from)) {
      if (vertex != v[0] && vertex != v[1] && vertex != v[2] && boxes[vertex].overlaps(box))
        pairs.push_back({Features::VertexFace, {vertex, v[0], v[1], v[2]}});
    }
  };
  for (const auto& [a, b] : primitives) {
    const auto [fewer, more] = std::minmax(mesh_.primitives[a].count, mesh_.primitives[b].count);
    if (more == 4) continue;  // A tetrahedron is touched through its body's surface.
    const Bounds& ofA = boundsOf(a);
    const Bounds& ofB = boundsOf(b);
    verticesAgainstFace(a, b, ofB.face);
    verticesAgainstFace(b, a, ofA.face);
    if (fewer == 1 && more == 3) continue;  // A point against a triangle has been tested whole.
    for (int i = 0; i < owned_[a].edgeCount; ++i) {
      for (int j = 0; j < owned_[b].edgeCount; ++j) {
        const Edge& e = owned_[a].edges[i];
        const Edge& f = owned_[b].edges[j];
        if (e[0] == f[0] || e[0] == f[1] || e[1] == f[0] || e[1] == f[1]) continue;
        if (!ofA.edges[i].overlaps(ofB.edges[j])) continue;
        const auto [first, second] = std::minmax(e, f);
        pairs.push_back({Features::EdgeEdge, {first[0], first[1], second[0], second[1]}});
      }
    }
  }
  if (mesh_.joined.empty()) return pairs;
  // Most vertices of a seam have one partner, and then the list of joins need not be searched.
  constexpr int kNone = -1;
  constexpr int kSeveral = -2;
  std::vector<int> partner(boxes.size(), kNone);
  for (const auto& [a, b] : mesh_.joined) partner[a] = partner[a] == kNone ? b : kSeveral;
  std::erase_if(pairs, [&](const FeaturePair& pair) {
    const auto first = std::span(pair.vertices).first(firstCount(pair.features));
    const auto second = std::span(pair.vertices).subspan(first.size());
    return std::ranges::any_of(first, [&](int i) {
      return partner[i] == kSeveral ? meet(first, second) : std::ranges::count(second, partner[i]) > 0;
    });
  });
  return pairs;
}

}  // namespace pleat
