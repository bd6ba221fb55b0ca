// What all kinds of body share: a name, a material, `points` and pins.
#include <array>

#include "app/scene_parts.hpp"

namespace pleat {
namespace {

struct Fabric {
  std::string_view name;
  double density, stretch, bend;
};

// The first five are the settings of Li, Kaufman and Jiang's Codim-IPC, as ρh, Eh and Eh³ / 12(1 − ν²). Denim
// is the 11 oz sample of Wang, O'Brien and Ramamoorthi 2011, averaged over its directions.
constexpr std::array<Fabric, 6> kFabrics{{{"cotton", 0.150, 261, 2.34e-6},
                                          {"wool", 0.235, 96.6, 2.81e-6},
                                          {"wool-lycra", 0.178, 24.9, 2.25e-7},
                                          {"polyester", 0.165, 120, 7.46e-7},
                                          {"paper", 0.240, 9e5, 7.42e-3},
                                          {"denim", 0.324, 610, 8e-5}}};

Material presetMaterial(const Field& preset) {
  Names names;
  for (const Fabric& fabric : kFabrics) names.push_back(fabric.name);
  const Fabric& fabric = kFabrics[preset.choice(names)];
  return {fabric.density, fabric.stretch, fabric.bend};
}

void addPoints(const Field& list, Body& body, Model& model) {
  for (const Field& point : list.items()) {
    point.allowOnly({"vertices", "mass", "velocity"});
    if (!point["mass"] && !point["velocity"]) point.fail(R"(needs a "mass" or a "velocity")");
    for (const int particle : listedParticles(point["vertices"], body, model)) {
      model.masses[particle] += point["mass"].numberOr(0, kNotNegative);
      model.velocities[particle] = point["velocity"].vectorOr(model.velocities[particle]);
    }
    body.hasPoints = true;
  }
}

Material readMaterial(const Field& field, BodyKind kind) {
  field.allowOnly(
      {"density", "stretch", "bend", "damping", "drag", "preset", "strainLimit", "springStiffness"});
  Material material = kind == BodyKind::Cable ? Material{0.05, 1e4, 1e-4} : Material{};
  if (const Field preset = field["preset"]) {
    if (kind != BodyKind::Cloth) preset.fail("presets are fabrics, for cloth only");
    material = presetMaterial(preset);
  }
  if (field["stretch"] && field["springStiffness"])
    field.fail(R"(has both "stretch" and "springStiffness"; keep one)");
  material.density = field["density"].numberOr(material.density, {1e-6, 1e6});
  material.stretch = field["stretch"].numberOr(material.stretch, kStiffness);
  material.bend = field["bend"].numberOr(material.bend, kNotNegative);
  material.damping = field["damping"].numberOr(material.damping, kNotNegative);
  material.drag = field["drag"].numberOr(material.drag, kNotNegative);
  if (field["strainLimit"]) material.strainLimit = field["strainLimit"].number({1e-4, 100});
  if (field["springStiffness"]) material.springStiffness = field["springStiffness"].number(kStiffness);
  return material;
}

}  // namespace

Body beginBody(const Field& field, BodyKind kind, Names ownKeys, const Model& model) {
  ownKeys.insert(ownKeys.end(), {"type", "name", "position", "rotation", "scale", "velocity", "pins",
                                 "points", "selfCollision"});
  field.allowOnly(ownKeys);
  Body body;
  body.kind = kind;
  body.name = field["name"].textOr("body-" + std::to_string(model.bodies.size()));
  body.material = readMaterial(field["material"], kind);
  body.selfCollision = !field["selfCollision"] || field["selfCollision"].boolean();
  body.firstParticle = static_cast<int>(model.positions.size());
  return body;
}

void finishBody(const Field& field, Body body, Scene& scene) {
  addPoints(field["points"], body, scene.model);
  addPins(field["pins"], body, scene);
  scene.model.bodies.push_back(std::move(body));
}

}  // namespace pleat
