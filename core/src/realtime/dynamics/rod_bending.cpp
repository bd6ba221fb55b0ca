#include "realtime/dynamics/rod_bending.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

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

Lanes across(const Lanes& v, const Lanes& unit) { return v - unit * dot(v, unit); }

}  // namespace

struct RodBending::Shape {
  Lanes first, second;         // Unit tangents.
  Float4 perFirst, perSecond;  // 1/m
  Float4 excess;               // Of the turn.
  Lanes moment;                // N·m: the energy's derivative by t′ − t.

  Shape(const Batch& batch, const Point* x, Float4 slack) {
    const Lanes middle = gather(x, batch.particles[1]);
    first = middle - gather(x, batch.particles[0]);
    second = gather(x, batch.particles[2]) - middle;
    perFirst = 1.0F / sqrt(dot(first, first) + kTiny);
    perSecond = 1.0F / sqrt(dot(second, second) + kTiny);
    first = first * perFirst;
    second = second * perSecond;
    const Float4 turn = sqrt(dot(second - first, second - first) + kTiny);
    excess = turn - max(batch.restTurn + slack, 0.0F);
    moment = (second - first) * (batch.stiffness * excess / turn);
    // A segment that has been crushed would turn faster than the substep can follow.
    perFirst = min(perFirst, 2.0F / batch.firstLength);
    perSecond = min(perSecond, 2.0F / batch.secondLength);
  }
};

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

void RodBending::tune(StepSize step) {
  for (Batch& batch : batches_) {
    batch.law.tune(min(batch.trueRate, 1 / step.seconds), batch.leastGain, batch.damping,
                   {step.seconds, step.seconds});
  }
}

void RodBending::setRest(const Points& rest) {
  for (Batch& batch : batches_) {
    const Lanes middle = gather(rest.data(), batch.particles[1]);
    const Lanes first = middle - gather(rest.data(), batch.particles[0]);
    const Lanes second = gather(rest.data(), batch.particles[2]) - middle;
    const Mask4 rounded = batch.isRounded > 0.0F;
    batch.restTurn = select(rounded, norm(normalized(second) - normalized(first)), batch.restTurn);
    batch.firstLength = select(rounded, norm(first), batch.firstLength);
    batch.secondLength = select(rounded, norm(second), batch.secondLength);
  }
}

void RodBending::noteMoments(const Points& x, const Memory& memory) {
  for (int k = 0; k < countOf(memory); ++k)
    batches_[k].notedExcess = Shape(batches_[k], x.data(), memory[k].slack).excess;
}

void RodBending::keepMoments(const Points& x, Memory& memory) const {
  for (int k = 0; k < countOf(memory); ++k) {
    const Batch& batch = batches_[k];
    memory[k].slack = (Shape(batch, x.data(), 0).excess - batch.notedExcess) * batch.isRounded;
  }
}

void RodBending::forget(const Points& x, std::span<const char> marked, Memory& memory) const {
  memory.resize(batches_.size());
  for (int k = 0; k < countOf(batches_); ++k) {
    Float4 moved;
    for (const Quad& corner : batches_[k].particles) {
      const auto flag = [&](int lane) { return static_cast<float>(marked[corner[lane]]); };
      moved = max(moved, Float4(flag(0), flag(1), flag(2), flag(3)));
    }
    auto& [history, slack] = memory[k];
    const Lanes jump = (Shape(batches_[k], x.data(), slack).moment - history.last) * moved;
    history = {history.last + jump, history.lagged + jump};
  }
}

void RodBending::addImpulses(const Points& x, float seconds, Memory& memory, Points& impulses) const {
  for (int k = 0; k < countOf(batches_); ++k) {
    const Batch& batch = batches_[k];
    auto& [history, slack] = memory[k];
    const Shape shape(batch, x.data(), slack);
    // The history turns with the cable, so that damping does not slow a tumble.
    const Lanes along = normalized(shape.first + shape.second);
    // At a corner it also turns with the plane of the bend. Damping that plane's swing would drive it
    // instead, whenever the corner is too straight.
    const Lanes inwards = normalized(shape.second - shape.first);
    const auto carried = [&](const Lanes& moment) {
      return select(batch.restTurn > shape.excess, inwards * dot(moment, inwards), across(moment, along));
    };
    history = {carried(history.last), carried(history.lagged)};
    const Lanes impulse = batch.law.damped(shape.moment, history) * Float4(seconds);
    const std::array<Point, 4> onFirst = toPoints(across(impulse, shape.first) * shape.perFirst);
    const std::array<Point, 4> onLast = toPoints(across(impulse, shape.second) * shape.perSecond);
    for (int lane = 0; lane < 4; ++lane) {
      impulses[batch.particles[0][lane]] -= onFirst[lane];
      impulses[batch.particles[1][lane]] += onFirst[lane] + onLast[lane];
      impulses[batch.particles[2][lane]] -= onLast[lane];
    }
  }
}

double RodBending::energy(const Points& x, const Memory& memory) const {
  double sum = 0;
  for (int k = 0; k < countOf(batches_); ++k) {
    // There is no memory before the first substep.
    const Float4 excess = Shape(batches_[k], x.data(), memory.empty() ? 0 : memory[k].slack).excess;
    sum += sumOfLanes(batches_[k].stiffness * excess * excess) / 2;
  }
  return sum;
}

}  // namespace pleat::realtime
