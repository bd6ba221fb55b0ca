#include "runtime/measures.hpp"

#include <array>
#include <bit>
#include <cinttypes>
#include <cstdio>

#include "model/rest_shape.hpp"
#include "textbook/drivers.hpp"

namespace pleat {
namespace {

/// The particles of a rigid body are its surface, which has neither its centre nor its inertia.
struct RigidMotion {
  Vec3d centre, velocity;
  double spinEnergy = 0;

  RigidMotion(const Body& body, const Model& model, const State& state) {
    std::vector<int> used;
    Vec3d rest;
    for (int p = body.firstParticle; p < body.firstParticle + body.particleCount; ++p) {
      if (model.masses[p] > 0) used.push_back(p);
    }
    const double share = 1.0 / static_cast<double>(used.size());
    for (const int p : used) rest += model.positions[p] * share;
    Mat3 spread, placed, moving;
    for (const int p : used) {
      const Vec3d arm = model.positions[p] - rest;
      spread += Mat3::outer(arm, arm);
      placed += Mat3::outer(state.positions[p], arm);
      moving += Mat3::outer(state.velocities[p], arm);
      centre += state.positions[p] * share;
      velocity += state.velocities[p] * share;
    }
    // The rotation R and its derivative, by least squares. Rᵀ R′ is [ω]× in the body's own axes.
    const Mat3 turn = placed * spread.inverse();
    const Mat3 turning = moving * spread.inverse();
    centre += turn * (body.rigid->centre - rest);
    velocity += turning * (body.rigid->centre - rest);
    const auto& [a, b, c] = (turn.transposed() * turning).rows;
    const Vec3d spin = Vec3d{c.y - b.z, a.z - c.x, b.x - a.y} / 2;
    spinEnergy = dot(spin, Mat3{body.rigid->inertia} * spin) / 2;
  }
};

/// Calls `visit(mass, position, velocity, spinEnergy)` for each particle or rigid body.
template <class Visit>
void visitMasses(const Model& model, const State& state, const Visit& visit) {
  for (const Body& body : model.bodies) {
    if (body.rigid) {
      const RigidMotion motion(body, model, state);
      visit(body.rigid->mass, motion.centre, motion.velocity, motion.spinEnergy);
      continue;
    }
    for (int p = body.firstParticle; p < body.firstParticle + body.particleCount; ++p)
      visit(model.masses[p], state.positions[p], state.velocities[p], 0.0);
  }
}

template <class Role, class... Context>
auto makeDefault(std::string_view role, const Context&... context) {
  const Method& method = *findMethod(defaultId(role));
  return std::get<Role>(method.role).make({method.parameters, {}}, context...);
}

}  // namespace

std::string hashOf(std::span<const double> numbers) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const double number : numbers) {
    const auto bits = std::bit_cast<std::uint64_t>(number);
    for (int shift = 0; shift < 64; shift += 8) hash = (hash ^ ((bits >> shift) & 0xff)) * 0x100000001b3;
  }
  std::array<char, 17> text{};
  std::snprintf(text.data(), text.size(), "%016" PRIx64, hash);
  return text.data();
}

Vec3d momentumOf(const Model& model, const State& state) {
  Vec3d sum;
  visitMasses(model, state, [&](double mass, const Vec3d&, const Vec3d& v, double) { sum += v * mass; });
  return sum;
}

double mechanicalEnergyOf(const Model& model, const State& state) {
  double sum = 0;
  const Vec3d gravity = conditionsAt(model, 0).gravity;
  visitMasses(model, state, [&](double mass, const Vec3d& x, const Vec3d& v, double spinEnergy) {
    sum += mass * (dot(v, v) / 2 - dot(gravity, x)) + spinEnergy;
  });
  return sum;
}

std::vector<double> stretchesOf(const Model& model, const State& state) {
  std::vector<double> all;
  for (const Body& body : model.bodies) {
    const auto add = [&](const Edge& ends, double rest) {
      all.push_back(norm(state.positions[ends[0]] - state.positions[ends[1]]) / rest - 1);
    };
    for (const auto& [ends, length] : restEdgesOfTriangles(model, body)) add(ends, length);
    for (const auto& [a, b] : body.looseEdges) add({a, b}, norm(model.positions[a] - model.positions[b]));
  }
  return all;
}

GapGauge::GapGauge(const Model& model)
    : model_(model),
      mesh_(makeCollisionMesh(model)),
      detector_(mesh_, makeDefault<BroadPhaseRole>("broadPhase", mesh_),
                makeDefault<NarrowPhaseRole>("narrowPhase")) {}

std::optional<double> GapGauge::least(const State& state) {
  Vectors x = state.positions;
  std::ranges::copy(obstaclesAt(model_, mesh_, state), std::back_inserter(x));
  std::optional<double> least;
  for (const Contact& contact : detector_.proximities(x, 1.5)) {
    if (contact.thickness <= 0) continue;
    const double share = contact.gap(x) / contact.thickness;
    least = std::min(least.value_or(share), share);
  }
  return least;
}

}  // namespace pleat
