#include "realtime/dynamics/distance_constraints.hpp"

#include "model/membrane.hpp"
#include "realtime/support/scratch.hpp"

namespace pleat::realtime {

inline Float4 DistanceConstraints::Batch::lengthIn(const Motion& motion) const {
  const auto in = [&](int lane) { return motion.between(a[lane], b[lane]); };
  const Lanes edge = toLanes(in(0), in(1), in(2), in(3));
  return sqrt(dot(edge, edge) + kTiny);
}

inline Float4 DistanceConstraints::Batch::elastic(Float4 error) const {
  return min(max(error, buckling), error + length * kSlack);
}

template <class Then>
inline void DistanceConstraints::Batch::shrink(Float4 fraction, const Point* x, Point* fine,
                                               const Then& then) const {
  const Float4 atA = fraction * shareOfA;
  const Float4 atB = fraction - atA;
  for (int lane = 0; lane < 4; ++lane) {
    const int from = a[lane];
    const int to = b[lane];
    const Point span = (x[to] - x[from]) + (fine[to] - fine[from]);
    fine[from] += span * atA[lane];
    fine[to] -= span * atB[lane];
    then(lane, span);
  }
}

void DistanceConstraints::tune(StepSize step) {
  perSecond_ = 1 / step.seconds;
  for (int k = 0; k < countOf(batches_); ++k) {
    Batch& batch = batches_[k];
    Constants& c = constants_[k];
    const Float4 a = gather(particles_.inverseMass, batch.a);
    const Float4 b = gather(particles_.inverseMass, batch.b);
    batch.hasPin = (min(a, b) == 0.0F).any();
    batch.shareOfA = a / (a + b + kTiny);
    c.shown = batch.law.tune(c.stiffness * (a + b), c.trueRate, c.damping, step);
    batch.buckling = -c.bucklingLoad / max(c.stiffness * c.shown, 1e-10F);
  }
}

void DistanceConstraints::forget(const Motion& motion, std::span<const char> marked, Memory& memory) const {
  memory.resize(batches_.size());
  for (int k = 0; k < countOf(batches_); ++k) {
    const Batch& batch = batches_[k];
    const Float4 error = batch.lengthIn(motion) - batch.length;
    const Float4 left = batch.law.leftAtRest(error, batch.elastic(error));
    for (int lane = 0; lane < 4; ++lane) {
      if ((marked[batch.a[lane]] | marked[batch.b[lane]]) != 0) memory[k].set(lane, left[lane]);
    }
  }
}

void DistanceConstraints::solve(Motion& motion, Memory& memory) const {
  colouring_.sweep([&, x = motion.x.data(), fine = motion.fine.data()](int from, int to) {
    Scratch<Float4> shrinks(from);
    for (int k = from; k < to; ++k) {
      const Batch& batch = batches_[k];
      const Float4 length = batch.lengthIn(motion);
      const Float4 error = length - batch.length;
      shrinks.set(k, batch.law.correction(error, batch.elastic(error), memory[k]) / length);
    }
    for (int k = from; k < to; ++k) {
      const Batch& batch = batches_[k];
      batch.shrink(shrinks[k], x, fine, [&](int lane, Point span) {
        if (batch.hasPin)
          particles_.bear(batch.a[lane], batch.b[lane], span * shrinks[k][lane], perSecond_, motion);
      });
    }
  });
}

void DistanceConstraints::report(const Motion& motion, ErrorEstimate& errors) const {
  for (int k = 0; k < countOf(batches_); ++k) {
    const Constants& c = constants_[k];
    const Float4 extension = batches_[k].elastic(batches_[k].lengthIn(motion) - batches_[k].length) * c.shown;
    const Float4 work = c.stiffness * extension * extension;
    errors.add(c.bins, work);
  }
}

double DistanceConstraints::energy(const Motion& motion, Motion& swept) const {
  double sum = 0;
  for (int k = 0; k < countOf(batches_); ++k) {
    const Batch& batch = batches_[k];
    const Float4 length = batch.lengthIn(swept);
    const Float4 met = batch.elastic(length - batch.length);
    batch.shrink(batch.law.steadyCorrection(met) / length, swept.x.data(), swept.fine.data(),
                 [](int, Point) {});
    const Float4 force = constants_[k].stiffness * constants_[k].shown * batch.law.steadyExtension(met);
    const Float4 error = batch.lengthIn(motion) - batch.length;
    sum += sumOfLanes(force * (error - 0.5F * batch.elastic(error)));
  }
  return sum;
}

}  // namespace pleat::realtime
