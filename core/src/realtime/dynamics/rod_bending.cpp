#include "realtime/dynamics/rod_bending.hpp"

namespace pleat::realtime {
namespace {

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
