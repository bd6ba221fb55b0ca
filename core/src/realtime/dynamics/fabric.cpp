#include "realtime/dynamics/fabric.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

namespace pleat::realtime {
namespace {

// Summing stretch × area / length² over each triangle's edges gives exactly the asked modulus on equilateral
// triangles. The diagonal of a square cell stiffens it further, so it counts for less, and the overall factor
// splits the difference that remains.
constexpr double kStretchFactor = 0.95;
constexpr double kDiagonalShare = 0.4;
// Likewise bend / area is exact for equilateral triangles, and 1.2 times that for alternating diagonals.
constexpr double kBendFactor = 1.15;

/// One triangle, seen from one of its edges.
struct Wing {
  Edge edge;
  int tip;

  friend auto operator<=>(const Wing&, const Wing&) = default;
};

std::vector<Wing> sortedWings(const Body& body) {
  std::vector<Wing> wings;
  for (const Triangle& t : body.triangles) {
    for (int k = 0; k < 3; ++k) {
      const auto [a, b] = std::minmax(t[k], t[(k + 1) % 3]);
      wings.push_back({{a, b}, t[(k + 2) % 3]});
    }
  }
  std::sort(wings.begin(), wings.end());
  return wings;
}

double areaOf(const Model& model, const Wing& wing) {
  const Vec3d& tip = model.positions[wing.tip];
  return norm(cross(model.positions[wing.edge[0]] - tip, model.positions[wing.edge[1]] - tip)) / 2;
}

/// N/m: the tension at the top of the body if it hung by its whole length.
double hangingTension(const Model& model, const Body& body) {
  const auto points = std::span(model.positions).subspan(body.firstParticle, body.particleCount);
  double reach = 0;
  for (const Vec3d& p : points) reach = std::max(reach, norm(p - points.front()));
  return body.material.density * norm(model.gravity) * reach;
}

Spring makeSpring(const Model& model, const Material& material, std::span<const Wing> wings, double tension) {
  const Edge edge = wings.front().edge;
  const Vec3d& a = model.positions[edge[0]];
  const Vec3d& b = model.positions[edge[1]];
  const double length = norm(b - a);
  double area = 0;
  for (const Wing& wing : wings) {
    const Vec3d& tip = model.positions[wing.tip];
    const double cosine = dot(a - tip, b - tip) / (norm(a - tip) * norm(b - tip));
    area += areaOf(model, wing) * (kDiagonalShare + (1 - kDiagonalShare) * std::clamp(2 * cosine, 0.0, 1.0));
  }
  const double width = kStretchFactor * area / length;
  const double stiffness = material.springStiffness.value_or(material.stretch * width / length);
  const double bucklingLoad =
      material.bend * width * (std::numbers::pi / length) * (std::numbers::pi / length);
  return {edge,
          static_cast<float>(length),
          static_cast<float>(stiffness),
          static_cast<float>(material.damping),
          static_cast<float>(tension * width),
          static_cast<float>(bucklingLoad)};
}

Hinge makeHinge(const Model& model, const Material& material, const Wing& left, const Wing& right) {
  const Vec3d& start = model.positions[left.edge[0]];
  const Vec3d edge = model.positions[left.edge[1]] - start;

  // Each wing adds |edge| times the unit vector from the edge straight towards its tip.
  std::array<double, 4> weights{};
  for (int side = 0; side < 2; ++side) {
    const Wing& wing = side == 0 ? left : right;
    const Vec3d tip = model.positions[wing.tip] - start;
    const double foot = dot(tip, edge) / dot(edge, edge);
    const double weight = dot(edge, edge) / (2 * areaOf(model, wing));
    weights[0] -= weight * (1 - foot);
    weights[1] -= weight * foot;
    weights[2 + side] = weight;
  }
  Hinge hinge{.particles = {left.edge[0], left.edge[1], left.tip, right.tip},
              .stiffness = static_cast<float>(kBendFactor * material.bend /
                                              (areaOf(model, left) + areaOf(model, right))),
              .damping = static_cast<float>(material.damping)};
  for (int k = 0; k < 4; ++k) hinge.weights[k] = static_cast<float>(weights[k]);
  return hinge;
}

double frequencyOf(const Model& model, const Spring& spring) {
  const auto [a, b] = spring.particles;
  return std::sqrt(spring.stiffness * (1 / model.masses[a] + 1 / model.masses[b]));
}

double frequencyOf(const Model& model, const Hinge& hinge) {
  double mobility = 0;
  for (int k = 0; k < 4; ++k) {
    mobility += hinge.weights[k] * hinge.weights[k] / model.masses[hinge.particles[k]];
  }
  return std::sqrt(hinge.stiffness * mobility);
}

template <class Element>
double frequencyOf(const Model& model, const std::vector<Element>& elements, std::size_t first) {
  std::vector<double> frequencies;
  for (const Element& element : std::span(elements).subspan(first)) {
    frequencies.push_back(frequencyOf(model, element));
  }
  return highFrequency(frequencies);
}

}  // namespace

Fabric::Fabric(const Model& model) {
  for (const Body& body : model.bodies) {
    demand.size +=
        body.rigid || !body.skin.empty() ? static_cast<double>(body.particleCount) / 4 : body.particleCount;
    if (body.kind != BodyKind::Cloth) continue;
    const std::size_t firstSpring = springs.size();
    const std::size_t firstHinge = hinges.size();
    const double tension = hangingTension(model, body);
    const std::vector<Wing> wings = sortedWings(body);
    for (auto from = wings.begin(); from != wings.end();) {
      const auto to = std::find_if(from, wings.end(), [&](const Wing& w) { return w.edge != from->edge; });
      springs.push_back(makeSpring(model, body.material, {from, to}, tension));
      // Where more than two triangles meet, each is hinged to the next.
      for (auto wing = from + 1; wing != to && body.material.bend > 0; ++wing) {
        hinges.push_back(makeHinge(model, body.material, *(wing - 1), *wing));
      }
      from = to;
    }
    const double frequency = frequencyOf(model, springs, firstSpring);
    demand = demand + Demand{frequency, frequencyOf(model, hinges, firstHinge),
                             tension / body.material.stretch * frequency * frequency};
  }
  springs.shrink_to_fit();
  hinges.shrink_to_fit();
}

}  // namespace pleat::realtime
