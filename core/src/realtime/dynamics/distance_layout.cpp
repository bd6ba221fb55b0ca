// Packs springs, and the edges of soft bodies and of cloth made of springs, into batches of four.
#include <algorithm>
#include <numbers>

#include "geometry/tetrahedra.hpp"
#include "model/rest_shape.hpp"
#include "realtime/dynamics/distance_constraints.hpp"

namespace pleat::realtime {
namespace {

constexpr double kNeverBuckles = 1e20;  // N

struct SpringElement {
  Edge particles{};
  double length = 0, stiffness = 0;
  double damping = 0;  // s
  double bucklingLoad = kNeverBuckles;
  double trueRate = 0;
  int bin = 0;
};

std::vector<SpringElement> elementsOf(const Model& model, const Body& body) {
  std::vector<SpringElement> elements;
  for (const Spring& spring : body.springs) {
    // A damper alone is a spring too weak to matter.
    const double stiffness = std::max(spring.stiffness, 1e-9 * spring.damping);
    if (stiffness > 0)
      elements.push_back({spring.ends, spring.length, stiffness, spring.damping / stiffness});
  }
  const Material& material = body.material;
  if (body.kind != BodyKind::Cloth || !material.springStiffness) return elements;
  for (const auto& [ends, length] : restEdgesOfTriangles(model, body)) {
    // Euler's load, for a strip as wide as it is long.
    elements.push_back({ends, length, *material.springStiffness, material.damping,
                        material.bend * std::numbers::pi * std::numbers::pi / length});
  }
  return elements;
}

}  // namespace

double allowedStrain(const Model& model, const Body& body) {
  if (body.kind != BodyKind::Soft) return model.tolerance;
  double volume = 0;
  double area = 0;
  for (const auto& [corners, fill] : body.tetrahedra) volume += fill * volumeOf(corners, model.positions);
  for (int t = 0; t < countOf(body.triangles); ++t) area += areaOf(restShapeOf(model, body, t));
  // A square beam's tip drops by 2.6 × its root mean square strain × length² / thickness. Sweeps that are
  // near their limit are softer still, which 4 allows for.
  const double thickness = 4 * volume / area;
  return model.tolerance * thickness / (4 * sizeOf(model, body));
}

DistanceConstraints::DistanceConstraints(const Model& model, const Particles& particles,
                                         ErrorEstimate& errors)
    : particles_(particles) {
  std::vector<SpringElement> elements;
  for (const Body& body : model.bodies) {
    std::vector<SpringElement> own = elementsOf(model, body);
    if (own.empty()) continue;
    std::vector<double> rates;
    double weight = 0;
    for (SpringElement& e : own) {
      const auto [a, b] = e.particles;
      e.trueRate = XpbdLaw::trueRate(e.stiffness * (1 / model.masses[a] + 1 / model.masses[b]));
      rates.push_back(e.trueRate);
      weight += e.stiffness * e.length * e.length;
    }
    const std::vector<int> bins =
        errors.addBody(rates, weight, allowedStrain(model, body), ErrorEstimate::Scale::Strain);
    for (int k = 0; k < countOf(own); ++k) elements.emplace_back(own[k]).bin = bins[k];
  }

  colouring_.assignOnce(elements, particles.firstObstacle);
  for (const Colouring::Batch& items : colouring_.batches()) {
    Batch& batch = batches_.emplace_back();
    Constants& constants = constants_.emplace_back();
    for (int lane = 0; lane < 4; ++lane) {
      const SpringElement& e = elements[Colouring::itemOrFirst(items, lane)];
      const auto set = [lane](Float4& lanes, double value) { lanes.set(lane, static_cast<float>(value)); };
      batch.a[lane] = e.particles[0];
      batch.b[lane] = e.particles[1];
      set(batch.length, e.length);
      set(constants.stiffness, items[lane] == Colouring::kEmpty ? 0 : e.stiffness);
      set(constants.damping, e.damping);
      set(constants.trueRate, e.trueRate);
      set(constants.bucklingLoad, e.bucklingLoad);
      constants.bins[lane] = e.bin;
    }
  }
}

}  // namespace pleat::realtime
