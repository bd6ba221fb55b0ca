#include "realtime/dynamics/bending.hpp"

namespace pleat::realtime {

inline Bending::Fold Bending::measure(const Batch& batch, const Point* x) {
  const auto [edge, leftTip, rightTip] = gatherOffsets(x, batch.particles.data());
  const Lanes left = leftTip * batch.leftWeight;
  const Lanes right = rightTip * batch.rightWeight;
  // The wings' difference lies across the hinge at any angle, so this gives the fold a sign.
  const Lanes direction = normalized(cross(edge, left - right));
  return {dot(left + right, direction), direction};
}

Bending::Bending(const Particles& particles, std::span<const Hinge> hinges)
    : particles_(particles), hinges_(hinges) {
  colouring_.assign(countOf(hinges), particles.firstObstacle, [&](int k) { return hinges[k].particles; });
  for (const Colouring::Batch& items : colouring_.batches()) {
    Batch& batch = batches_.emplace_back();
    batch.particles.fill(particles.spare);
    for (int lane = 0; lane < 4 && items[lane] != Colouring::kEmpty; ++lane) {
      const Hinge& hinge = hinges[items[lane]];
      batch.particles[lane] = hinge.particles;
      batch.leftWeight.set(lane, static_cast<float>(hinge.weights[2]));
      batch.rightWeight.set(lane, static_cast<float>(hinge.weights[3]));
    }
    batch.restFold = measure(batch, particles.rest.data()).size;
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
        const auto weight = static_cast<float>(hinge.weights[j]);
        const float share = weight * particles_.inverseMass[hinge.particles[j]];
        batch.share[lane].set(j, share);
        mobility += weight * share;
      }
      const float scale = batch.law.tune(lane, static_cast<float>(hinge.stiffness) * mobility,
                                         static_cast<float>(hinge.damping), step, period);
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
      for (const int i : batch.particles[lane]) lanes |= marked[i] << lane;
    }
    if (lanes == 0) continue;
    const Float4 error = measure(batch, x.data()).size - batch.restFold;
    const Float4 left = batch.law.leftAtRest(error, error);
    forEachBit(lanes, [&](int lane) { memory[k].set(lane, left[lane]); });
  }
}

void Bending::solve(Points& x, Memory& memory) const {
  colouring_.sweep([batches = batches_.data(), x = x.data(), memory = memory.data()](int from, int to) {
    for (int k = from; k < to; ++k) {
      const Batch& batch = batches[k];
      const Fold fold = measure(batch, x);
      const Float4 error = fold.size - batch.restFold;
      const auto push = toPoints(fold.direction * batch.law.correction(error, error, memory[k]));
      for (int lane = 0; lane < 4; ++lane) {
        for (int j = 0; j < 4; ++j) x[batch.particles[lane][j]] -= push[lane] * batch.share[lane][j];
      }
    }
  });
}

}  // namespace pleat::realtime
