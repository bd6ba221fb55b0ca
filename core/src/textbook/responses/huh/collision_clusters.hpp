// Impact zones and the clusters in them (Huh, Metaxas and Badler 2001, sections 2.2, 3.1 and 3.2).
// A zone is everything that touches, directly or through others. A cluster is a part of it that the mesh's
// own edges connect.
#pragma once

#include <span>
#include <vector>

#include "textbook/detection/collision_mesh.hpp"
#include "textbook/detection/contact.hpp"

namespace pleat {

struct Cluster {
  std::vector<int> vertices;
  Vec3d normal{};  // The mean of its faces', or zero if it has none.
};

/// An edge of the collision graph.
struct ClusterPair {
  int first = 0;
  int second = 0;
  Vec3d direction;  // A unit vector from the second to the first.
};

struct ClusterZone {
  std::vector<Cluster> clusters;
  std::vector<ClusterPair> pairs{};
};

class ClusterFinder {
 public:
  explicit ClusterFinder(const CollisionMesh& mesh);

  /// With the mesh at `x`, before the contacts.
  [[nodiscard]] std::vector<ClusterZone> zones(std::span<const Contact> contacts, const Vectors& x) const;

 private:
  [[nodiscard]] std::vector<Cluster> connected(const std::vector<int>& vertices, const Vectors& x) const;
  [[nodiscard]] bool isOnSharpBend(int vertex, const Vectors& x) const;
  [[nodiscard]] std::vector<Cluster> mergedNear(std::vector<Cluster> clusters) const;

  std::vector<std::vector<int>> neighbours_;  // Per vertex.
  std::vector<std::vector<Triangle>> faces_;  // Per vertex.
};

}  // namespace pleat
