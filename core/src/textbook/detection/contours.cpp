#include "textbook/detection/contours.hpp"

#include <algorithm>
#include <map>

namespace pleat {
namespace {

void findEdgeFaces(const CollisionMesh& mesh, std::vector<Contours::Point>& points) {
  std::map<Edge, std::vector<int>> faces;
  for (const Contours::Point& point : points) faces[point.edge];
  for (int i = 0; i < mesh.size() && !points.empty(); ++i) {
    const auto& [count, v] = mesh.primitives[i];
    for (int k = 0; k < 3 && count == 3; ++k) {
      const auto [a, b] = std::minmax(v[k], v[(k + 1) % 3]);
      if (const auto found = faces.find({a, b}); found != faces.end()) found->second.push_back(i);
    }
  }
  for (Contours::Point& point : points) point.edgeFaces = faces[point.edge];
}

}  // namespace

double Contours::length() const {
  double sum = 0;
  for (const auto& [a, b] : segments) sum += norm(points[a].place - points[b].place);
  return sum;
}

Contours traceContours(const CollisionMesh& mesh, const std::vector<Intersection>& intersections,
                       const Vectors& x) {
  Contours contours;
  for (const auto& [kind, edge, face] : intersections) {
    if (kind != Intersection::Kind::EdgeTriangle) continue;
    const FourPoints p = pointsOf(mesh.primitives[face].vertices, x);
    const RayHit hit = *segmentThroughTriangle(x[edge[0]], x[edge[1]], p[0], p[1], p[2]);
    contours.points.push_back({edge, face, hit, x[edge[0]] * (1 - hit.t) + x[edge[1]] * hit.t});
  }
  findEdgeFaces(mesh, contours.points);

  std::map<Pair, std::vector<int>> pointsOfPair;
  for (int i = 0; i < std::ssize(contours.points); ++i) {
    const Contours::Point& point = contours.points[i];
    for (const int other : point.edgeFaces) pointsOfPair[std::minmax(point.face, other)].push_back(i);
    if (point.edgeFaces.empty()) contours.segments.push_back({i, i});
  }
  for (const auto& [faces, points] : pointsOfPair) {
    // An edge exactly through an edge gives more than two, all on one line.
    const auto farthestFrom = [&, &all = points](int from) {
      return std::ranges::max(
          all, {}, [&](int i) { return norm(contours.points[i].place - contours.points[from].place); });
    };
    const int end = farthestFrom(points[0]);
    contours.segments.push_back(points.size() > 2 ? Edge{farthestFrom(end), end}
                                                  : Edge{points.front(), points.back()});
  }
  return contours;
}

}  // namespace pleat
