// Chooses how each cable's bending is stepped, and packs its joints into batches of four.
#include <algorithm>
#include <cmath>
#include <limits>

#include "realtime/dynamics/rod_bending.hpp"
#include "realtime/support/accuracy.hpp"
#include "realtime/support/constants.hpp"

namespace pleat::realtime {
namespace {

bool hasCorners(std::span<const RodJoint> joints) {
  const auto isCorner = [](const RodJoint& a, const RodJoint& b) {
    return std::abs(a.restTurn - b.restTurn) > kCornerTurn;
  };
  return std::ranges::adjacent_find(joints, isCorner) != joints.end();
}

/// 1/s. A bend at rest couples bending with stretching, which is solved apart from it, in proportion to its
/// turn. The substeps must follow that coupling.
double couplingRateOf(const Model& model, std::span<const RodJoint> joints) {
  double rate = 0;
  for (const auto& [corners, stiffness, restTurn] : joints) {
    const auto [a, b, c] = corners;
    const double shorter = std::min(norm(model.positions[b] - model.positions[a]),
                                    norm(model.positions[c] - model.positions[b]));
    rate = std::max(rate, restTurn / shorter * std::sqrt(stiffness / (2 * model.masses[b])));
  }
  return rate;
}

std::vector<Stencil> stencilsOf(const Model& model, std::span<const RodJoint> joints) {
  std::vector<Stencil> stencils;
  for (const auto& [corners, stiffness, restTurn] : joints) {
    const auto [a, b, c] = corners;
    const double first = 1 / norm(model.positions[b] - model.positions[a]);
    const double second = 1 / norm(model.positions[c] - model.positions[b]);
    stencils.push_back({{a, b, c, c}, {first, -first - second, second, 0}, stiffness});
  }
  return stencils;
}

/// 1/s: the rate of explicit substeps that is stable. Each joint has a third of its particles' masses.
double explicitRateOf(const Model& model, std::span<const Stencil> stencils, double gain) {
  double squaredFrequency = 0;
  for (const auto& [corners, weights, stiffness] : stencils) {
    double mobility = 0;
    for (int k = 0; k < 3; ++k) mobility += 3 * weights[k] * weights[k] / model.masses[corners[k]];
    squaredFrequency = std::max(squaredFrequency, stiffness * mobility);
  }
  return std::sqrt(squaredFrequency * gain / kBendingStabilityLimit);
}

}  // namespace

RodBending::RodBending(const Model& model, std::vector<BendingSolve>& solves) {
  int count = 0;
  const double fixedRate =
      model.substeps ? *model.substeps * model.fps : std::numeric_limits<double>::infinity();
  for (int number = 0; number < countOf(model.bodies); ++number) {
    const Body& body = model.bodies[number];
    std::vector<RodJoint> joints = rodJointsOf(model, body);
    const double gain = Viscoelastic::leastGain(body.material.damping, longestDampingLag(model));
    const double affordable =
        std::min(minSubstepRate(model) * (hasCorners(joints) ? kImplicitBendingCost : 1), fixedRate);
    const bool direct = explicitRateOf(model, stencilsOf(model, joints), gain) > affordable;
    if (direct && hasCorners(joints)) {
      implicitBodies_.push_back(number);
      continue;
    }
    const double couplingRate = couplingRateOf(model, joints);
    if (fixedRate < couplingRate) {
      for (RodJoint& joint : joints) joint.stiffness *= fixedRate * fixedRate / (couplingRate * couplingRate);
    }
    std::vector<Stencil> stencils = stencilsOf(model, joints);
    const double rate = explicitRateOf(model, stencils, gain);
    const bool straight =
        std::ranges::all_of(joints, [](const RodJoint& joint) { return joint.restTurn < kStraight; });
    const auto shape = straight ? BendingSolve::Shape::Flat : BendingSolve::Shape::SmoothCable;
    typicalRate_ = std::max({typicalRate_, couplingRate, direct ? 0 : rate});

    for (int k = 0; k < countOf(joints); ++k, ++count) {
      const int lane = count % 4;
      // Until they are filled, the lanes repeat the first without its stiffness.
      if (lane == 0) batches_.emplace_back();
      Batch& batch = batches_.back();
      batch.stiffness.set(lane, static_cast<float>(joints[k].stiffness));
      for (int rest = lane; rest < 4; ++rest) {
        const auto set = [rest](Float4& lanes, double value) { lanes.set(rest, static_cast<float>(value)); };
        for (int corner = 0; corner < 3; ++corner)
          batch.particles[corner][rest] = joints[k].particles[corner];
        set(batch.restTurn, joints[k].restTurn);
        set(batch.firstLength, 1 / stencils[k].weights[0]);
        set(batch.secondLength, 1 / stencils[k].weights[2]);
        set(batch.isRounded, direct && shape == BendingSolve::Shape::SmoothCable ? 1 : 0);
        set(batch.damping, body.material.damping);
        set(batch.leastGain, gain);
        set(batch.trueRate, direct ? std::numeric_limits<float>::max() : rate);
      }
    }
    if (direct) solves.emplace_back(model, body, std::move(stencils), gain, shape);
  }
}

}  // namespace pleat::realtime
