#include "app/formats/readers.hpp"

#include <cmath>

#include "app/text.hpp"

namespace pleat {

std::optional<std::string> whyTooMany(double vertices, double triangles) {
  if (vertices > limits::kVertices) {
    return "more vertices than the limit of " + std::to_string(limits::kVertices);
  }
  if (triangles > limits::kTriangles) {
    return "more triangles than the limit of " + std::to_string(limits::kTriangles);
  }
  return std::nullopt;
}

std::optional<std::string> whyNoCoordinate(double value) {
  if (!std::isfinite(value)) return "a coordinate is not a finite number";
  if (std::abs(value) <= limits::kFileCoordinate) return std::nullopt;
  return "the coordinate " + brief(value) + " is past the limit of " + brief(limits::kFileCoordinate);
}

std::optional<std::string> whyNoPolygon(size_t corners) {
  if (corners >= 3 && corners <= limits::kPolygonCorners) return std::nullopt;
  return "a face needs 3 to " + std::to_string(limits::kPolygonCorners) + " corners";
}

}  // namespace pleat
