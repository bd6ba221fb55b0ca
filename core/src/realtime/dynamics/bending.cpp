#include "realtime/dynamics/bending.hpp"

#include "realtime/scratch.hpp"

namespace pleat::realtime {

inline Bending::Fold Bending::measure(const Batch& batch, const Point* x) {
  const auto offsets = [&](int k) {
    const auto offsetIn = [&](int lane) {
      return at(x, batch.particles[lane][k]) - at(x, batch.particles[lane][0]);
    };
    return toLanes(offsetIn(0), offsetIn(1), offsetIn(2), offsetIn(3));
  };
  const Lanes left = offsets(2) * batch.leftWeight;
  const Lanes right = offsets(3) * batch.rightWeight;
  // The tips' difference lies across the hinge at any angle, so this gives the fold a sign.
  const Lanes bisector = cross(offsets(1), left - right);
  return {bisector, dot(bisector, bisector), dot(left + right, bisector)};
}

Bending::Bending(const Particles& particles, std::span<const Hinge> hinges)
    : particles_(particles), hinges_(hinges) {
  colouring_.assignOnce(hinges, particles.firstObstacle);
  batches_.reserve(colouring_.batches().size());
  for (const Colouring::Batch& items : colouring_.batches()) {
    Batch& batch = batches_.emplace_back();
    for (int lane = 0; lane < 4; ++lane) {
      const Hinge& hinge = hinges[Colouring::itemOrFirst(items, lane)];
      std::ranges::transform(hinge.particles, batch.particles[lane].begin(), addressOf);
      batch.leftWeight.set(lane, hinge.weights[2]);
      batch.rightWeight.set(lane, hinge.weights[3]);
    }
    batch.restFold = measure(batch, particles.rest.data()).size();
  }
}

void Bending::tune(StepSize step, int period) {
  for (int k = 0; k < countOf(batches_); ++k) {
    Batch& batch = batches_[k];
    for (int lane = 0; lane < 4; ++lane) {
      const int item = colouring_.batches()[k][lane];
      if (item == Colouring::kEmpty) continue;
      const Hinge& hinge = hinges_[item];
      float mobility = kTiny;
      for (int j = 0; j < 4; ++j) {
        const float weight = hinge.weights[j];
        const float share = weight * particles_.inverseMass[hinge.particles[j]];
        batch.share[lane].set(j, share);
        mobility += weight * share;
      }
      const float scale = batch.law.tune(lane, hinge.stiffness * mobility, hinge.damping, step, period);
      batch.share[lane] = batch.share[lane] * (scale / mobility);
    }
  }
}

void Bending::forget(const Points& x, std::span<const char> marked, Memory& memory) const {
  memory.resize(batches_.size());
  for (int k = 0; k < countOf(batches_); ++k) {
    const Batch& batch = batches_[k];
    unsigned lanes = 0;
    for (int lane = 0; lane < 4; ++lane) {
      for (const Address address : batch.particles[lane]) lanes |= marked[particleAt(address)] << lane;
    }
    if (lanes == 0) continue;
    const Float4 error = measure(batch, x.data()).size() - batch.restFold;
    const Float4 left = batch.law.leftAtRest(error, error);
    forEachBit(lanes, [&](int lane) { memory[k].set(lane, left[lane]); });
  }
}

// Short loops, for the reason given in Stretch.
void Bending::solveRange(int from, int to, Point* x, Float4* memory) const {
  const Batch* batches = batches_.data();
  Scratch<Fold> folds(from);
  Scratch<Float4> amounts(from);
  for (int k = from; k < to; ++k) folds.set(k, measure(batches[k], x));
  for (int k = from; k < to; ++k) {
    const Fold& fold = folds[k];
    const Float4 error = fold.size() - batches[k].restFold;
    amounts.set(k, batches[k].law.correction(error, error, memory[k]) * fold.perLength());
  }
  for (int k = from; k < to; ++k) {
    const Batch& batch = batches[k];
    const std::array<Point, 4> push = toPoints(folds[k].bisector * amounts[k]);
    for (int lane = 0; lane < 4; ++lane) {
      for (int j = 0; j < 4; ++j) at(x, batch.particles[lane][j]) -= push[lane] * batch.share[lane][j];
    }
  }
}

void Bending::solve(Points& x, Memory& memory) const {
  colouring_.sweep([&](int from, int to) { solveRange(from, to, x.data(), memory.data()); });
}

}  // namespace pleat::realtime
