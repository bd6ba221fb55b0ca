// What can collide: the bodies' particles, followed by the corners of the obstacles.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "geometry/mesh.hpp"
#include "linalg/mat3.hpp"

namespace pleat {

/// A point, a segment, a triangle or a tetrahedron. Broad phases find pairs of these.
struct Primitive {
  int count = 3;
  std::array<int, 4> vertices{};

  [[nodiscard]] std::span<const int> corners() const { return std::span(vertices).first(count); }
};

/// A body or an obstacle.
struct Group {
  bool selfCollision = true;
  bool obstacle = false;  // Obstacles pass through each other.
  bool still = false;     // Its vertices never move.
  double friction = 0;
};

struct CollisionMesh {
  // Per vertex.
  Vectors rest;
  std::vector<double> radii;
  std::vector<int> groupOfVertex;

  std::vector<Group> groups;
  std::vector<Primitive> primitives;
  /// Each is solid behind three vertices, which go anticlockwise seen from the front.
  std::vector<Triangle> planes;
  /// Sorted pairs of vertices, in both orders, that count as one: features that meet there ignore each other.
  std::vector<Edge> joined;
  double restitution = 0;

  /// Adds a group with these vertices, and returns the number of the first.
  int addGroup(const Group& group, std::span<const Vec3d> positions, double radius) {
    const int first = static_cast<int>(rest.size());
    rest.insert(rest.end(), positions.begin(), positions.end());
    radii.resize(rest.size(), radius);
    groupOfVertex.resize(rest.size(), static_cast<int>(groups.size()));
    groups.push_back(group);
    return first;
  }

  [[nodiscard]] int size() const { return static_cast<int>(primitives.size()); }
  [[nodiscard]] int groupOf(int primitive) const { return groupOfVertex[primitives[primitive].vertices[0]]; }

  [[nodiscard]] bool groupsCollide(int a, int b) const {
    return !(groups[a].obstacle && groups[b].obstacle) && (a != b || groups[a].selfCollision);
  }
  [[nodiscard]] bool mayCollide(int a, int b) const { return groupsCollide(groupOf(a), groupOf(b)); }
};

}  // namespace pleat
