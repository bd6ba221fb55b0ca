// Cables and springs. The sizes are those of web/src/view/bodies.ts.
#include <algorithm>
#include <utility>

#include "base/trig.hpp"
#include "geometry/shapes.hpp"
#include "io/exports/drawing.hpp"

namespace pleat {
namespace {

constexpr double kThinnest = 0.0008;  // A radius, as a fraction of the scene's diagonal: about a pixel.

class Lines final : public Drawing {
 public:
  Lines(size_t inputVertices, int sides) : vertexCount_(static_cast<int>(inputVertices)) {
    for (int side = 0; side < sides; ++side) circle_.push_back(sinCosDegrees(360.0 * side / sides));
  }

  /// With `capped`, each end comes to a blunt point.
  void addTube(std::vector<int> path, double radius, bool capped) {
    const int sides = static_cast<int>(circle_.size());
    const int rings = static_cast<int>(path.size());
    const auto at = [&](int ring, int side) { return vertexCount_ + ring * sides + side % sides; };
    const int tips = at(rings, 0);
    for (int side = 0; side < sides; ++side) {
      for (int ring = 0; ring + 1 < rings; ++ring) {
        triangles.push_back({at(ring, side), at(ring, side + 1), at(ring + 1, side + 1)});
        triangles.push_back({at(ring, side), at(ring + 1, side + 1), at(ring + 1, side)});
      }
      if (!capped) continue;
      triangles.push_back({tips, at(0, side + 1), at(0, side)});
      triangles.push_back({tips + 1, at(rings - 1, side), at(rings - 1, side + 1)});
    }
    vertexCount_ = tips + (capped ? 2 : 0);
    tubes_.push_back({std::move(path), radius, capped});
  }

  /// One on each input vertex. Call it after the last tube.
  void addBalls(int count, double radius, int splits) {
    ball_ = sphereMesh(splits);
    ballRadius_ = radius;
    for (int i = 0; i < count; ++i, vertexCount_ += static_cast<int>(ball_.positions.size())) {
      for (const auto& [a, b, c] : ball_.triangles)
        triangles.push_back({vertexCount_ + a, vertexCount_ + b, vertexCount_ + c});
    }
  }

  Shading shade(std::span<const Vec3d> vertices) override {
    Shading shading{{vertices.begin(), vertices.end()}, std::vector(vertices.size(), Vec3d{0, 1, 0})};
    for (Tube& tube : tubes_) shadeTube(tube, vertices, shading);
    for (const Vec3d& centre : vertices) {
      for (const Vec3d& outwards : ball_.positions) addVertex(centre, outwards, ballRadius_, shading);
    }
    return shading;
  }

 private:
  struct Tube {
    std::vector<int> path;
    double radius;
    bool capped;
    Vec3d across{};  // Of the first ring in the latest frame, so that it does not spin between frames.
  };

  static void addVertex(const Vec3d& centre, const Vec3d& outwards, double radius, Shading& shading) {
    shading.positions.push_back(centre + outwards * radius);
    shading.normals.push_back(outwards);
  }

  void shadeTube(Tube& tube, std::span<const Vec3d> x, Shading& shading) const {
    const std::vector<int>& path = tube.path;
    const int last = static_cast<int>(path.size()) - 1;
    const bool isRing = x[path[0]] == x[path[last]];
    const auto alongAt = [&](int i) {
      const Vec3d before = x[path[i > 0 ? i - 1 : isRing ? last - 1 : 0]];
      const Vec3d after = x[path[i < last ? i + 1 : isRing ? 1 : last]];
      return unitOr(unitOr(after - x[path[i]], {}) + unitOr(x[path[i]] - before, {}), {0, 1, 0});
    };
    Vec3d across = tube.across;
    for (int i = 0; i <= last; ++i) {
      const Vec3d along = alongAt(i);
      // Each ring takes over the turn of the one before, so that the tube does not twist.
      across -= along * dot(across, along);
      across = norm(across) > 1e-3 ? across / norm(across) : anyAcross(along);
      if (i == 0) tube.across = across;
      for (const auto& [sin, cos] : circle_)
        addVertex(x[path[i]], across * cos + cross(along, across) * sin, tube.radius, shading);
    }
    if (!tube.capped) return;
    addVertex(x[path[0]], -alongAt(0), tube.radius, shading);
    addVertex(x[path[last]], alongAt(last), tube.radius, shading);
  }

  int vertexCount_;
  std::vector<SinCos> circle_;
  std::vector<Tube> tubes_;
  Mesh ball_;  // Empty if there are none.
  double ballRadius_ = 0;
};

std::unique_ptr<Drawing> drawCable(const Body& body, double radius) {
  auto lines = std::make_unique<Lines>(body.particleOfVertex.size(), 8);
  std::vector<int> path{body.lines[0][0]};
  for (const Edge& line : body.lines) path.push_back(line[1]);
  lines->addTube(std::move(path), radius, true);
  return lines;
}

double medianLength(const Body& body, const Model& model) {
  std::vector<double> lengths;
  for (const auto& [a, b] : body.looseEdges) lengths.push_back(norm(model.positions[a] - model.positions[b]));
  std::sort(lengths.begin(), lengths.end());
  return lengths[lengths.size() / 2];
}

}  // namespace

std::unique_ptr<Drawing> drawLines(const Body& body, const Model& model, double sceneSize) {
  const double own = model.radii[body.firstParticle];
  const double thinnest = kThinnest * sceneSize;
  if (body.kind == BodyKind::Cable) return drawCable(body, std::max(own, thinnest));

  const double usual = body.looseEdges.empty() ? sceneSize / 10 : medianLength(body, model);
  const double ball = std::max({own, 0.05 * usual, 2 * thinnest});
  const double tube = std::max({std::min({own, 0.7 * ball, 0.06 * usual}), 0.2 * ball, thinnest});
  // Every frame holds every vertex, so the more particles, the coarser each is drawn.
  const int count = static_cast<int>(body.particleOfVertex.size());
  auto lines = std::make_unique<Lines>(count, count <= 100 ? 8 : 4);
  for (const auto& [a, b] : body.lines) lines->addTube({a, b}, tube, false);
  lines->addBalls(count, ball, count <= 10 ? 2 : count <= 100 ? 1 : 0);
  return lines;
}

}  // namespace pleat
