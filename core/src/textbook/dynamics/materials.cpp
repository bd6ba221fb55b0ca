#include "textbook/dynamics/materials.hpp"

#include <algorithm>
#include <cmath>

#include "model/rest_shape.hpp"
#include "model/rod.hpp"
#include "model/soft_material.hpp"

namespace pleat {
namespace {

/// The triangle with its axes turned so that u is along the warp.
GreenStrain::Threads threadsOf(MembraneTriangle law) {
  double cosine = 1;
  double sine = 0;
  if (law.weave) {
    cosine = std::sqrt(std::max(1 + law.weave->cosine, 0.0) / 2);
    sine = std::copysign(std::sqrt(std::max(1 - law.weave->cosine, 0.0) / 2), law.weave->sine);
    law.weave->cosine = 1;
    law.weave->sine = 0;
  }
  const std::array u{-law.p, law.p, 0.0};
  const std::array v{-law.q - law.r, law.q, law.r};
  GreenStrain::Threads threads{.law = law};
  for (int i = 0; i < 3; ++i) {
    threads.u[i] = cosine * u[i] + sine * v[i];
    threads.v[i] = cosine * v[i] - sine * u[i];
  }
  return threads;
}

void addElements(const Model& model, const Body& body, Forces& forces) {
  const Material& material = body.material;
  const auto add = [&](Element element) {
    element.damping = element.stiffness * material.damping;
    forces.elements.push_back(std::move(element));
  };
  for (const MembraneTriangle& triangle : membraneOf(model, body)) {
    const auto threads = std::make_shared<const GreenStrain::Threads>(threadsOf(triangle));
    const auto [a, b, c] = triangle.particles;
    using enum GreenStrain::Component;
    for (const GreenStrain::Component component : {Warp, Weft, Shear}) {
      const GreenStrain strain{threads, component};
      add({strain, 3, {a, b, c}, 0, triangle.modulus * triangle.area * strain.relativeStiffness()});
    }
  }
  if (body.kind == BodyKind::Cloth && material.springStiffness) {
    for (const auto& [ends, length] : restEdgesOfTriangles(model, body))
      add({Length{}, 2, {ends[0], ends[1]}, length, *material.springStiffness});
  }
  if (Plate plate = plateOf(model, body); !plate.hinges.empty())
    forces.plates.emplace_back(std::move(plate), material.damping, forces.elements);

  if (body.kind == BodyKind::Cable) {
    for (const auto& [a, b] : body.looseEdges) {
      const double length = norm(model.positions[b] - model.positions[a]);
      add({Length{}, 2, {a, b}, length, segmentStiffness(material, length)});
    }
  }
  for (const auto& [corners, stiffness, restTurn] : rodJointsOf(model, body))
    add({Turn{}, 3, {corners[0], corners[1], corners[2]}, restTurn, stiffness});

  for (const auto& [ends, stiffness, damping, length] : body.springs)
    forces.elements.push_back({Length{}, 2, {ends[0], ends[1]}, length, stiffness, damping});
  if (material.springStiffness) return;
  for (const auto& [corners, volume, stiffness] : volumeElementsOf(model, body))
    add({Volume{}, 4, {corners[0], corners[1], corners[2], corners[3]}, volume, stiffness});
}

}  // namespace

Element joinElement(const Join& join) {
  Element element{.count = 0};
  Length length{{}};
  for (int k = 0; k < 6; ++k) {
    const SurfacePoint& end = join.ends[k / 3];
    // Both points may use one particle, and an element names each only once.
    const auto known = std::span(element.particles).first(element.count);
    const auto slot = std::ranges::find(known, end.particles[k % 3]) - known.begin();
    element.particles[slot] = end.particles[k % 3];
    length.weights[slot] += k < 3 ? end.weights[k] : -end.weights[k - 3];
    if (slot == element.count && end.weights[k % 3] != 0) ++element.count;
  }
  element.quantity = length;
  return element;
}

Forces makeForces(const Model& model) {
  Forces forces;
  forces.drag.resize(model.positions.size());
  for (const Body& body : model.bodies) {
    addElements(model, body, forces);
    for (int i = body.firstParticle; i < body.firstParticle + body.particleCount; ++i) {
      forces.drag[i] = body.material.drag * model.masses[i];
    }
    forces.faces.insert(forces.faces.end(), body.triangles.begin(), body.triangles.end());
  }
  for (const Join& join : model.joins) {
    if (join.stiffness) forces.elements.emplace_back(joinElement(join)).stiffness = *join.stiffness;
  }
  forces.weights.resize(model.positions.size());
  applyConditions(model, conditionsAt(model, 0), 0, forces);
  return forces;
}

void applyConditions(const Model& model, const Conditions& conditions, double time, Forces& forces) {
  for (size_t i = 0; i < model.masses.size(); ++i) forces.weights[i] = conditions.gravity * model.masses[i];
  forces.air = conditions.wind ? std::optional(conditions.wind->at(time)) : std::nullopt;
}

}  // namespace pleat
