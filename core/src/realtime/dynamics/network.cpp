#include "realtime/dynamics/network.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include "realtime/particles.hpp"

namespace pleat::realtime {
namespace {

// Springs alone make a solid whose Lamé constants are both Σ stiffness × length² / (15 volume). The cells add
// to the first, to this many times the second, which is a Poisson's ratio of 0.475.
constexpr double kLameRatio = 19;
constexpr double kShearPerYoung = (kLameRatio + 1) / (3 * kLameRatio + 2);

constexpr double kLimitShare = 0.85;

Edge sorted(int a, int b) { return {std::min(a, b), std::max(a, b)}; }
double lengthOf(const Model& model, const Edge& edge) {
  return norm(model.positions[edge[1]] - model.positions[edge[0]]);
}

double frequencyOf(const Model& model, std::span<const Link> links) {
  std::vector<double> frequencies;
  for (const Link& link : links) {
    const auto [a, b] = link.particles;
    frequencies.push_back(std::sqrt(link.stiffness * (1 / model.masses[a] + 1 / model.masses[b])));
  }
  return highFrequency(frequencies);
}

void addLimits(const Model& model, const Body& body, std::vector<Edge> edges, Network& network) {
  if (!body.material.strainLimit) return;
  std::ranges::sort(edges);
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  for (const Edge& edge : edges) {
    const double length = lengthOf(model, edge);
    const double most = length * *body.material.strainLimit;
    network.limits.push_back({edge, length + kLimitShare * most, (1 - kLimitShare) * most});
  }
}

void addCloth(const Model& model, const Body& body, Network& network) {
  std::vector<Edge> edges;
  for (const auto [a, b, c] : body.triangles)
    edges.insert(edges.end(), {sorted(a, b), sorted(b, c), sorted(c, a)});
  addLimits(model, body, edges, network);
}

void addSprings(std::span<const pleat::Spring> springs, Network& network) {
  for (const pleat::Spring& spring : springs) {
    // A damper alone is a spring too weak to matter.
    const double stiffness = std::max(spring.stiffness, 1e-9 * spring.damping);
    if (stiffness > 0)
      network.links.push_back({spring.ends, spring.length, stiffness, spring.damping / stiffness});
  }
}

void addSoft(const Model& model, const Body& body, Network& network) {
  const double shear = kShearPerYoung * body.material.young;
  std::map<Edge, double> springs;  // N/m
  std::vector<double> frequencies;
  for (const Tetrahedron& tetrahedron : body.tetrahedra) {
    const auto& corners = tetrahedron.particles;
    const auto side = [&](int k, int from) {
      return model.positions[corners[k % 4]] - model.positions[corners[from]];
    };
    const double volume = dot(side(1, 0), cross(side(2, 0), side(3, 0))) / 6;
    const double stiffness = (kLameRatio - 1) * shear * tetrahedron.fill / volume;
    network.cells.push_back({corners, stiffness, body.material.damping});
    // A tetrahedron's six springs are equally stiff, which makes a body-centred lattice isotropic.
    double squares = 0;
    for (int k = 0; k < 4; ++k) {
      for (int j = 0; j < k; ++j) squares += dot(side(k, j), side(k, j));
    }
    double mobility = 0;
    for (int k = 0; k < 4; ++k) {
      for (int j = 0; j < k; ++j)
        springs[sorted(corners[j], corners[k])] += 15 * shear * volume * tetrahedron.fill / squares;
      const Vec3d gradient = cross(side(k + 1, k), side(k + 2, k)) / 6;
      mobility += dot(gradient, gradient) / model.masses[corners[(k + 3) % 4]];
    }
    frequencies.push_back(std::sqrt(stiffness * mobility));
  }
  std::vector<Edge> edges;
  for (const auto& [edge, stiffness] : springs) {
    network.links.push_back({edge, lengthOf(model, edge), body.material.springStiffness.value_or(stiffness),
                             body.material.damping});
    edges.push_back(edge);
  }
  addSprings(std::span(body.springs).last(body.strutCount), network);
  addLimits(model, body, edges, network);
  network.demand = network.demand + Demand{.cellFrequency = highFrequency(frequencies),
                                           .size = static_cast<double>(body.tetrahedra.size()) / 2};
}

void addElbows(const Model& model, const Body& body, Network& network) {
  const std::vector<Edge>& edges = body.looseEdges;
  std::vector<double> frequencies;
  for (std::size_t k = 0; k < edges.size() && body.material.bend > 0; ++k) {
    const Edge& next = edges[(k + 1) % edges.size()];
    if (edges[k][1] != next[0] || edges[k][0] == next[1]) continue;
    const double first = lengthOf(model, edges[k]);
    const double second = lengthOf(model, next);
    const Elbow elbow{
        {edges[k][0], next[0], next[1]}, 2 * body.material.bend / (first + second), body.material.damping};
    network.elbows.push_back(elbow);
    const std::array weights{1 / first, 1 / first + 1 / second, 1 / second};
    double mobility = 0;
    for (int j = 0; j < 3; ++j) mobility += weights[j] * weights[j] / model.masses[elbow.particles[j]];
    frequencies.push_back(std::sqrt(elbow.stiffness * mobility));
  }
  network.demand = network.demand + Demand{.springFrequency = highFrequency(frequencies)};
}

void addStrands(const Model& model, const Body& body, double deadLoad, Network& network) {
  std::vector<char> seen(body.particleCount);
  std::vector<int> run;
  std::vector<double> rates;
  for (const Edge& edge : body.looseEdges) {
    if (!run.empty() && seen[edge[1] - body.firstParticle] != 0) {
      for (const int i : run) seen[i - body.firstParticle] = 0;
      network.strands.push_back({run, &body.material, deadLoad});
      run.clear();
    }
    if (run.empty()) run.push_back(edge[0]);
    run.push_back(edge[1]);
    for (const int i : edge) seen[i - body.firstParticle] = 1;
    rates.push_back(std::sqrt(5 * deadLoad / body.material.density) / lengthOf(model, edge));
  }
  network.strands.push_back({run, &body.material, deadLoad});
  network.demand = network.demand + Demand{.tautRate = highFrequency(rates)};
}

/// The rate at which one step's push on a typical particle, under `load` kilograms, is a part of its radius.
double rateToBear(const Model& model, const Body& body, double load) {
  constexpr double kGravity = 9.81;  // m/s²; without weight there are still impacts.
  // Cloth spreads a load over several particles. A cable takes it at one point, and with a jerk.
  const double factor = body.kind == BodyKind::Cable ? 100 : 4;
  std::vector<double> rates;
  for (int i = body.firstParticle; i < body.firstParticle + body.particleCount; ++i) {
    if (model.masses[i] > 0)
      rates.push_back(std::sqrt(factor * load * kGravity / (model.masses[i] * (model.radii[i] + kTiny))));
  }
  std::ranges::sort(rates);
  return rates.empty() ? 0 : rates[rates.size() / 2];
}

}  // namespace

Network::Network(const Model& model) {
  const std::vector<int> groups = joinedGroups(model);
  std::vector<double> groupMass(model.bodies.size());
  for (std::size_t k = 0; k < groups.size(); ++k) groupMass[groups[k]] += massOf(model, model.bodies[k]);
  double heaviest = 0;
  for (std::size_t k = 0; k < groups.size(); ++k) {
    if (isCompact(model.bodies[k])) heaviest = std::max(heaviest, groupMass[groups[k]]);
  }

  for (std::size_t k = 0; k < groups.size(); ++k) {
    const Body& body = model.bodies[k];
    if (body.kind == BodyKind::Cloth || body.kind == BodyKind::Cable)
      demand = demand + Demand{.loadRate = rateToBear(model, body, heaviest)};
    const std::size_t firstLink = links.size();
    if (body.kind == BodyKind::Cloth) addCloth(model, body, *this);
    if (body.kind == BodyKind::Springs) addSprings(body.springs, *this);
    if (body.kind == BodyKind::Soft) addSoft(model, body, *this);
    if (body.kind == BodyKind::Cable) {
      addElbows(model, body, *this);
      addStrands(model, body, groupMass[groups[k]] * norm(model.gravity), *this);
    }
    demand = demand + Demand{.springFrequency = frequencyOf(model, std::span(links).subspan(firstLink))};
  }
}

}  // namespace pleat::realtime
