// What all kinds of body share: a name, a material, `points` and pins.
#include <array>

#include "io/text.hpp"
#include "scene/parts.hpp"

namespace pleat {
namespace {

struct Fabric {
  std::string_view name;
  double density, stretch, bend;
};

// The first five are the settings of Li, Kaufman and Jiang's Codim-IPC, as ρh, Eh and Eh³ / 12(1 − ν²). Denim
// is the 11 oz sample of Wang, O'Brien and Ramamoorthi 2011, averaged over its directions. Silk is an
// estimate.
constexpr std::array<Fabric, 7> kFabrics{{{"cotton", 0.150, 261, 2.34e-6},
                                          {"wool", 0.235, 96.6, 2.81e-6},
                                          {"wool-lycra", 0.178, 24.9, 2.25e-7},
                                          {"polyester", 0.165, 120, 7.46e-7},
                                          {"paper", 0.240, 9e5, 7.42e-3},
                                          {"denim", 0.324, 610, 8e-5},
                                          {"silk", 0.05, 100, 2e-7}}};

Material presetMaterial(const Field& preset) {
  const Fabric& fabric = kFabrics[preset.choice()];
  return {fabric.density, fabric.stretch, fabric.bend};
}

void addPoints(const Field& list, Body& body, Model& model) {
  for (const Field& point : list.items()) {
    point.refuseUnknownKeys();
    if (!point["mass"] && !point["velocity"]) point.fail(R"(needs a "mass" or a "velocity")");
    for (const int particle : listedParticles(point["vertices"], body, model)) {
      // Skin hands both on to the nodes that carry it.
      const SkinPoint* skin = skinPointOf(particle, body);
      for (int k = 0; k < (skin ? 4 : 1); ++k) {
        const int node = skin ? skin->nodes[k] : particle;
        model.masses[node] += point["mass"].numberOr(0) * (skin ? std::max(skin->weights[k], 0.0) : 1);
        model.velocities[node] = point["velocity"].vectorOr(model.velocities[node]);
      }
    }
    body.hasPoints = true;
  }
  if (!body.hasPoints) return;
  for (const auto& [particle, nodes, weights] : body.skin) {
    model.velocities[particle] = {};
    for (int k = 0; k < 4; ++k) model.velocities[particle] += model.velocities[nodes[k]] * weights[k];
  }
}

int readColor(const Field& field) {
  const std::string text = field.text();
  if (text.size() != 7 || text[0] != '#' ||
      text.find_first_not_of("0123456789abcdefABCDEF", 1) != std::string::npos) {
    field.fail(R"(must be like "#d9553f", not )" + quote(text));
  }
  return std::stoi(text.substr(1), nullptr, 16);
}

Material readMaterial(const Field& field, BodyKind kind) {
  const bool isSoft = kind == BodyKind::Soft;
  if (kind != BodyKind::Cloth && field["preset"]) field["preset"].fail("presets are fabrics, for cloth only");
  field.refuseUnknownKeys();
  Material material = kind == BodyKind::Cable ? Material{0.05, 1e4, 1e-4} : Material{};
  if (isSoft) material = {.density = kSolidDensity, .poisson = kSoftPoisson};
  if (field["preset"]) material = presetMaterial(field["preset"]);
  for (const std::string_view key : isSoft ? Names{"young"} : Names{"stretch", "weft", "shear", "poisson"}) {
    if (field[key] && field["springStiffness"])
      field.fail("has both " + quote(key) + R"( and "springStiffness"; keep one)");
  }
  material.poisson = field["poisson"].numberOr(material.poisson);
  if (field["weft"]) material.weft = field["weft"].number();
  if (field["shear"]) material.shear = field["shear"].number();
  material.density = field["density"].numberOr(material.density);
  material.stretch = field["stretch"].numberOr(material.stretch);
  material.young = field["young"].numberOr(material.young);
  material.bend = field["bend"].numberOr(material.bend);
  material.damping = field["damping"].numberOr(material.damping);
  material.drag = field["drag"].numberOr(material.drag);
  if (field["strainLimit"]) material.strainLimit = field["strainLimit"].number();
  if (field["springStiffness"]) material.springStiffness = field["springStiffness"].number();
  return material;
}

}  // namespace

Names fabricNames() {
  Names names;
  for (const Fabric& fabric : kFabrics) names.push_back(fabric.name);
  return names;
}

Body beginBody(const Field& field, BodyKind kind, const Model& model) {
  field.refuseUnknownKeys();
  Body body;
  body.kind = kind;
  body.name = field["name"].textOr("body-" + std::to_string(model.bodies.size()));
  body.material = readMaterial(field["material"], kind);
  if (field["color"]) body.color = readColor(field["color"]);
  body.selfCollision = !field["selfCollision"] || field["selfCollision"].boolean();
  body.firstParticle = static_cast<int>(model.positions.size());
  return body;
}

std::vector<int> addSurface(const Welded& welded, Body& body, Scene& scene) {
  Model& model = scene.model;
  const int first = body.firstParticle;
  body.particleCount = static_cast<int>(welded.mesh.positions.size());
  std::vector<bool> inFace(body.particleCount);
  body.triangles.reserve(welded.mesh.triangles.size());
  for (const auto& [a, b, c] : welded.mesh.triangles) {
    body.triangles.push_back({first + a, first + b, first + c});
    inFace[a] = inFace[b] = inFace[c] = true;
  }
  for (const int merged : welded.mergedVertex) body.particleOfVertex.push_back(first + merged);
  model.positions.insert(model.positions.end(), welded.mesh.positions.begin(), welded.mesh.positions.end());
  model.velocities.resize(model.positions.size());
  model.masses.resize(model.positions.size());
  model.radii.resize(model.positions.size(), model.thickness / 2);

  std::vector<int> used;
  for (int i = 0; i < body.particleCount; ++i) {
    if (inFace[i]) used.push_back(first + i);
  }
  if (const int unused = body.particleCount - static_cast<int>(used.size()); unused > 0) {
    scene.warnings.push_back(body.name + ": " + counted(unused, "vertex is", "vertices are") +
                             " in no face, and will not move");
  }
  return used;
}

void finishBody(const Field& field, Body body, Scene& scene) {
  addPoints(field["points"], body, scene.model);
  addPins(field["pins"], body, scene);
  scene.model.bodies.push_back(std::move(body));
}

}  // namespace pleat
