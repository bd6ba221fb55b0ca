#include "realtime/dynamics/volume_constraints.hpp"

#include <algorithm>

namespace pleat::realtime {

inline VolumeConstraints::Shape::Shape(const Batch& batch, const Motion& motion) {
  const auto sideTo = [&](int k) {
    const auto in = [&](int lane) {
      return motion.between(batch.particles[0][lane], batch.particles[k][lane]);
    };
    return toLanes(in(0), in(1), in(2), in(3));
  };
  const auto [a, b, c] = std::array{sideTo(1), sideTo(2), sideTo(3)};
  gradients = {Lanes{}, cross(b, c), cross(c, a), cross(a, b)};
  gradients[0] = -(gradients[1] + gradients[2] + gradients[3]);
  size = dot(a, gradients[1]);
}

inline Float4 VolumeConstraints::Shape::mobility(const Batch& batch) const {
  Float4 sum = kTiny;
  for (int k = 0; k < 4; ++k) sum += dot(gradients[k], gradients[k]) * batch.inverseMass[k];
  return sum;
}

// A flattened cell has wide faces, and would be corrected by more than its error.
inline Float4 VolumeConstraints::Batch::divisor(Float4 mobility) const {
  return max(restMobility, mobility * law.strength() + kTiny);
}

inline void VolumeConstraints::Shape::shrink(const Batch& batch, Float4 amount, Point* fine) const {
  for (int corner = 0; corner < 4; ++corner) {
    const std::array<Point, 4> shifts = toPoints(gradients[corner] * (amount * batch.inverseMass[corner]));
    for (int lane = 0; lane < 4; ++lane) fine[batch.particles[corner][lane]] -= shifts[lane];
  }
}

void VolumeConstraints::tune(StepSize step) {
  perSecond_ = 1 / step.seconds;
  for (int k = 0; k < countOf(batches_); ++k) {
    Batch& batch = batches_[k];
    Constants& c = constants_[k];
    batch.hasPin = std::ranges::any_of(batch.particles, [&](const Quad& corner) {
      return (gather(particles_.inverseMass, corner) == 0.0F).any();
    });
    batch.restMobility = 0;
    for (int corner = 0; corner < 4; ++corner) {
      batch.inverseMass[corner] = gather(particles_.inverseMass, batch.particles[corner]);
      batch.restMobility += c.restGradients[corner] * batch.inverseMass[corner];
    }
    c.shown = batch.law.tune(c.stiffness * batch.restMobility, c.trueRate, c.damping, step);
  }
}

void VolumeConstraints::forget(const Motion& motion, std::span<const char> marked, Memory& memory) const {
  memory.resize(batches_.size());
  for (int k = 0; k < countOf(batches_); ++k) {
    const Batch& batch = batches_[k];
    const Float4 error = Shape(batch, motion).size - batch.restSize;
    const Float4 left = batch.law.leftAtRest(error, error);
    for (int lane = 0; lane < 4; ++lane) {
      if (std::ranges::any_of(batch.particles, [&](const Quad& corner) { return marked[corner[lane]] != 0; }))
        memory[k].set(lane, left[lane]);
    }
  }
}

void VolumeConstraints::solve(Motion& motion, Memory& memory) const {
  colouring_.sweep([&, fine = motion.fine.data()](int from, int to) {
    for (int k = from; k < to; ++k) {
      const Batch& batch = batches_[k];
      const Shape shape(batch, motion);
      const Float4 error = shape.size - batch.restSize;
      const Float4 mobility = shape.mobility(batch);
      const Float4 amount = batch.law.correction(error, error, memory[k]) / batch.divisor(mobility);
      // Damping must start from what this truly leaves, or it would take the difference for motion and feed
      // it.
      memory[k] = error - amount * mobility;
      shape.shrink(batch, amount, fine);
      for (int corner = 0; corner < 4 && batch.hasPin; ++corner) {
        // A cell that is pinned at every corner pushes nothing.
        forEachBit(((batch.inverseMass[corner] == 0.0F) & (batch.restMobility > 0.0F)).bits(), [&](int lane) {
          motion.borne[batch.particles[corner][lane]] -=
              inLane(shape.gradients[corner], lane) * (amount[lane] * perSecond_);
        });
      }
    }
  });
}

void VolumeConstraints::report(const Motion& motion, ErrorEstimate& errors) const {
  for (int k = 0; k < countOf(batches_); ++k) {
    const Constants& c = constants_[k];
    const Float4 change = (Shape(batches_[k], motion).size - batches_[k].restSize) * c.shown;
    const Float4 work = c.stiffness * change * change;
    errors.add(c.bins, work);
  }
}

double VolumeConstraints::energy(const Motion& motion, Motion& swept) const {
  double sum = 0;
  for (int k = 0; k < countOf(batches_); ++k) {
    const Batch& batch = batches_[k];
    const Shape shape(batch, swept);
    const Float4 met = shape.size - batch.restSize;
    shape.shrink(batch, batch.law.steadyCorrection(met) / batch.divisor(shape.mobility(batch)),
                 swept.fine.data());
    const Float4 force = constants_[k].stiffness * constants_[k].shown * batch.law.steadyExtension(met);
    sum += sumOfLanes(force * (Shape(batch, motion).size - batch.restSize)) / 2;
  }
  return sum;
}

}  // namespace pleat::realtime
