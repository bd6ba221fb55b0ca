#include "pipeline/materials.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "geometry/topology.hpp"

namespace pleat {
namespace {

/// Adds the elements of one body. The start shape is the rest shape.
struct BodyBuilder {
  const Body& body;
  const Vectors& x;
  std::vector<Element>& elements;

  void add(Element element, double stiffness) const {
    element.rest = measure(element, x).excess;
    element.stiffness = stiffness;
    element.damping = stiffness * body.material.damping;
    if (stiffness > 0) elements.push_back(element);
  }

  [[nodiscard]] double length(int a, int b) const { return norm(x[b] - x[a]); }
  [[nodiscard]] double area(int a, int b, int c) const { return norm(cross(x[b] - x[a], x[c] - x[a])) / 2; }

  // The triangle maps a flat rest shape (u, v) into space, and its threads are the derivatives of that map
  // (Baraff and Witkin 1998). With shear half as stiff as stretch, it is the same in every direction and has
  // a Poisson's ratio of 0, whatever the mesh.
  void addMembrane(const Triangle& triangle) const {
    const auto [a, b, c] = triangle;
    const double base = length(a, b);
    const double height = 2 * area(a, b, c) / base;
    const double foot = dot(x[c] - x[a], x[b] - x[a]) / (base * base);
    const Shear threads{{-1 / base, 1 / base, 0}, {(foot - 1) / height, -foot / height, 1 / height}};
    const double stiffness = body.material.stretch * area(a, b, c);
    for (const auto& [wa, wb, wc] : {threads.u, threads.v})
      add({Length{{wa, wb, wc}}, 3, {a, b, c}}, stiffness);
    add({threads, 3, {a, b, c}}, stiffness / 2);
  }

  // A hinge stands for a band as wide as h = area / edge, which it curves by angle / h. That is exact for
  // equilateral triangles, but a grid with alternating diagonals dimples and needs 1.2 times the stiffness.
  void addHinges() const {
    const double bend = 1.15 * body.material.bend;
    std::map<Edge, int> lastWing;
    for (const Triangle& triangle : body.triangles) {
      for (int k = 0; k < 3; ++k) {
        const auto [a, b] = std::minmax(triangle[k], triangle[(k + 1) % 3]);
        const int wing = triangle[(k + 2) % 3];
        const auto [place, isFirst] = lastWing.emplace(Edge{a, b}, wing);
        if (isFirst) continue;
        const int other = std::exchange(place->second, wing);
        add({Dihedral{}, 4, {a, b, other, wing}},
            bend * length(a, b) * length(a, b) / (area(a, b, other) + area(a, b, wing)));
      }
    }
  }

  void addCloth() const {
    if (const std::optional<double>& stiffness = body.material.springStiffness) {
      for (const auto& [a, b] : distinctEdges(body.triangles)) add({Length{}, 2, {a, b}}, *stiffness);
    } else {
      for (const Triangle& triangle : body.triangles) addMembrane(triangle);
    }
    addHinges();
  }

  void addCable() const {
    const std::vector<Edge>& edges = body.looseEdges;
    for (size_t i = 0; i < edges.size(); ++i) {
      const auto [a, b] = edges[i];
      add({Length{}, 2, {a, b}},
          body.material.springStiffness.value_or(body.material.stretch / length(a, b)));
      // The last edge of a ring leads on to the first.
      const auto [next, c] = edges[(i + 1) % edges.size()];
      if (next != b || c == a) continue;
      add({Turn{}, 3, {a, b, c}}, body.material.bend / ((length(a, b) + length(b, c)) / 2));
      // What is straight but for rounding must not rest on a cone of tiny angles.
      if (body.material.bend > 0 && elements.back().rest < 1e-9) elements.back().rest = 0;
    }
  }
};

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
    const BodyBuilder builder{body, model.positions, forces.elements};
    if (body.kind == BodyKind::Cloth) builder.addCloth();
    if (body.kind == BodyKind::Cable) builder.addCable();
    for (const auto& [ends, stiffness, damping, length] : body.springs) {
      forces.elements.push_back({Length{}, 2, {ends[0], ends[1]}, length, stiffness, damping});
    }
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
