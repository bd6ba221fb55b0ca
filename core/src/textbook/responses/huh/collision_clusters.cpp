#include "textbook/responses/huh/collision_clusters.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "base/disjoint_sets.hpp"

namespace pleat {
namespace {

Vec3d normalOf(const Triangle& face, const Vectors& x) {
  return unitOrZero(cross(x[face[1]] - x[face[0]], x[face[2]] - x[face[0]]));
}

std::unordered_map<int, int> clusterOfVertex(const std::vector<Cluster>& clusters) {
  std::unordered_map<int, int> index;
  for (int k = 0; k < std::ssize(clusters); ++k) {
    for (const int vertex : clusters[k].vertices) index[vertex] = k;
  }
  return index;
}

/// Section 3.3: the mean of the clusters' normals. The paper does not say which way it points, or what to use
/// without faces; `apart`, the sum of the contacts' normals, answers both.
Vec3d collisionDirection(const Vec3d& first, const Vec3d& second, const Vec3d& apart) {
  const Vec3d mean = first + (dot(first, second) < 0 ? -second : second);
  if (mean == Vec3d{}) return unitOrZero(apart);
  return unitOrZero(dot(mean, apart) < 0 ? -mean : mean);
}

std::vector<ClusterPair> pairsOf(const std::vector<Cluster>& clusters, const std::vector<Contact>& contacts) {
  const std::unordered_map<int, int> index = clusterOfVertex(clusters);
  std::map<std::pair<int, int>, Vec3d> apart;
  for (const Contact& contact : contacts) {
    std::array sides{-1, -1};
    for (int i = 0; i < 4; ++i) {
      if (const auto found = index.find(contact.vertices[i]); found != index.end())
        sides[i < firstCount(contact.features) ? 0 : 1] = found->second;
    }
    const auto [a, b] = sides;
    if (a >= 0 && b >= 0 && a != b) apart[std::minmax(a, b)] += a < b ? contact.normal : -contact.normal;
  }
  std::vector<ClusterPair> pairs;
  for (const auto& [ends, sum] : apart) {
    const auto [a, b] = ends;
    const Vec3d direction = collisionDirection(clusters[a].normal, clusters[b].normal, sum);
    if (direction != Vec3d{}) pairs.push_back({a, b, direction});
  }
  return pairs;
}

}  // namespace

ClusterFinder::ClusterFinder(const CollisionMesh& mesh)
    : neighbours_(mesh.rest.size()), faces_(mesh.rest.size()) {
  for (const Primitive& primitive : mesh.primitives) {
    const auto& v = primitive.vertices;
    for (const int a : primitive.corners()) {
      if (primitive.count == 3) faces_[a].push_back({v[0], v[1], v[2]});
      for (const int b : primitive.corners()) {
        if (a != b && std::ranges::count(neighbours_[a], b) == 0) neighbours_[a].push_back(b);
      }
    }
  }
}

std::vector<Cluster> ClusterFinder::connected(const std::vector<int>& vertices, const Vectors& x) const {
  DisjointSets sets(vertices.size());
  for (int k = 0; k < std::ssize(vertices); ++k) {
    for (const int next : neighbours_[vertices[k]]) {
      const auto found = std::ranges::lower_bound(vertices, next);
      if (found != vertices.end() && *found == next)
        sets.unite(k, static_cast<int>(found - vertices.begin()));
    }
  }
  std::vector<Cluster> clusters;
  for (const std::vector<int>& members : sets.all()) {
    Cluster& cluster = clusters.emplace_back();
    Vec3d sum;
    int faceCount = 0;
    for (const int k : members) {
      cluster.vertices.push_back(vertices[k]);
      for (const Triangle& face : faces_[vertices[k]]) sum += normalOf(face, x);
      faceCount += static_cast<int>(faces_[vertices[k]].size());
    }
    // The normals of a closed surface cancel, and what rounding leaves of them is no direction.
    if (norm(sum) > 1e-6 * faceCount) cluster.normal = unitOrZero(sum);
  }
  return clusters;
}

/// Whether it ends a border edge, between faces with N₁ · N₂ < 0.
bool ClusterFinder::isOnSharpBend(int vertex, const Vectors& x) const {
  const std::vector<Triangle>& faces = faces_[vertex];
  for (size_t i = 0; i < faces.size(); ++i) {
    const auto isCorner = [&](int corner) { return std::ranges::count(faces[i], corner) > 0; };
    for (size_t j = 0; j < i; ++j) {
      if (std::ranges::count_if(faces[j], isCorner) == 2 &&
          dot(normalOf(faces[i], x), normalOf(faces[j], x)) < 0)
        return true;
    }
  }
  return false;
}

/// Joins clusters that two edges connect, unless they face away from each other.
std::vector<Cluster> ClusterFinder::mergedNear(std::vector<Cluster> clusters) const {
  const std::unordered_map<int, int> index = clusterOfVertex(clusters);
  DisjointSets sets(clusters.size());
  for (int k = 0; k < std::ssize(clusters); ++k) {
    for (const int vertex : clusters[k].vertices) {
      for (const int between : neighbours_[vertex]) {
        if (index.contains(between)) continue;
        for (const int beyond : neighbours_[between]) {
          const auto other = index.find(beyond);
          if (other != index.end() && dot(clusters[k].normal, clusters[other->second].normal) >= 0)
            sets.unite(k, other->second);
        }
      }
    }
  }
  std::vector<Cluster> all;
  for (const std::vector<int>& members : sets.all()) {
    Cluster& whole = all.emplace_back();
    for (const int k : members) {
      whole.normal += clusters[k].normal * static_cast<double>(clusters[k].vertices.size());
      whole.vertices.insert(whole.vertices.end(), clusters[k].vertices.begin(), clusters[k].vertices.end());
    }
    whole.normal = unitOrZero(whole.normal);
  }
  return all;
}

std::vector<ClusterZone> ClusterFinder::zones(std::span<const Contact> contacts, const Vectors& x) const {
  std::vector<bool> collides(x.size());
  DisjointSets sets(x.size());
  for (const Contact& contact : contacts) {
    for (const int vertex : contact.vertices) {
      collides[vertex] = true;
      sets.unite(vertex, contact.vertices[0]);
    }
  }
  for (int vertex = 0; vertex < std::ssize(x); ++vertex) {
    for (const int next : neighbours_[vertex]) {
      if (collides[vertex] && collides[next]) sets.unite(vertex, next);
    }
  }
  std::map<int, std::vector<Contact>> contactsOf;
  for (const Contact& contact : contacts) contactsOf[sets.find(contact.vertices[0])].push_back(contact);

  std::vector<ClusterZone> all;
  for (const auto& [root, own] : contactsOf) {
    std::vector<int> vertices;
    for (const Contact& contact : own)
      vertices.insert(vertices.end(), contact.vertices.begin(), contact.vertices.end());
    std::ranges::sort(vertices);
    vertices.erase(std::ranges::unique(vertices).begin(), vertices.end());

    std::vector<Cluster> clusters = connected(vertices, x);
    if (clusters.size() == 1) {
      std::erase_if(vertices, [&](int vertex) { return isOnSharpBend(vertex, x); });
      clusters = connected(vertices, x);
    }
    if (clusters.size() >= 3) clusters = mergedNear(std::move(clusters));
    std::vector<ClusterPair> pairs = pairsOf(clusters, own);
    all.push_back({std::move(clusters), std::move(pairs)});
  }
  return all;
}

}  // namespace pleat
