// The curves along which surfaces cut each other.
#pragma once

#include <vector>

#include "textbook/detection/detector.hpp"

namespace pleat {

struct Contours {
  /// Where an edge passes through a triangle.
  struct Point {
    Edge edge{};
    int face = 0;  // A primitive.
    RayHit hit;    // From the edge's first vertex.
    Vec3d place;
    std::vector<int> edgeFaces;  // The triangles that have the edge.
  };

  std::vector<Point> points;
  /// Between the two points in which a pair of triangles cut each other. A point that has no partner, such as
  /// a cable's, is named twice.
  std::vector<Edge> segments;

  [[nodiscard]] double length() const;
};

Contours traceContours(const CollisionMesh& mesh, const std::vector<Intersection>& intersections,
                       const Vectors& x);

}  // namespace pleat
