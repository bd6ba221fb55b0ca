// The shape in which a body is free of stress. It is the start shape, unless cloth has been given another.
#pragma once

#include <vector>

#include "model/model.hpp"

namespace pleat {

TriangleShape restShapeOf(const Model& model, const Body& body, int triangle);

/// m²
inline double areaOf(const TriangleShape& shape) {
  return norm(cross(shape[1] - shape[0], shape[2] - shape[0])) / 2;
}

struct RestEdge {
  Edge ends{};        // Particles, the lower first.
  double length = 0;  // m
};

/// Each edge of the body's triangles once, in rising order. A seam whose two sides differ in length has the
/// longer.
std::vector<RestEdge> restEdgesOfTriangles(const Model& model, const Body& body);

/// m: the longest side of the box round the body at the start. Tolerances are fractions of it.
double sizeOf(const Model& model, const Body& body);

}  // namespace pleat
