#include "realtime/dynamics/limits.hpp"

#include <atomic>

namespace pleat::realtime {
namespace {

constexpr int kMostSweeps = 24;

}  // namespace

Limits::Limits(const Particles& particles, std::span<const Limit> limits) : particles_(particles) {
  colouring_.assignOnce(limits, particles.firstObstacle);
  for (const Colouring::Batch& items : colouring_.batches()) {
    Batch& batch = batches_.emplace_back();
    for (int lane = 0; lane < 4; ++lane) {
      const Limit limit = items[lane] == Colouring::kEmpty
                              ? Limit{{particles.spare[0], particles.spare[1]}, 2, 1}
                              : limits[items[lane]];
      batch.a[lane] = limit.particles[0];
      batch.b[lane] = limit.particles[1];
      batch.length.set(lane, static_cast<float>(limit.length));
      batch.tolerance.set(lane, static_cast<float>(limit.spare / 8));
    }
  }
}

void Limits::tune() {
  for (Batch& batch : batches_) {
    for (int lane = 0; lane < 4; ++lane) {
      const float a = particles_.inverseMass[batch.a[lane]];
      const float b = particles_.inverseMass[batch.b[lane]];
      batch.shareOfA.set(lane, a / (a + b + kTiny));
      batch.shareOfB.set(lane, b / (a + b + kTiny));
    }
  }
}

// Returns whether an edge was too long by much.
bool Limits::sweep(Motion& motion, float perSecond) const {
  std::atomic<bool> again = false;
  colouring_.sweep([&, x = motion.x.data()](int from, int to) {
    for (int k = from; k < to; ++k) {
      const Batch& batch = batches_[k];
      const Lanes edge = gather(x, batch.b) - gather(x, batch.a);
      const Float4 length = sqrt(dot(edge, edge) + kTiny);
      const Float4 excess = length - batch.length;
      if ((excess > batch.tolerance).any()) again.store(true, std::memory_order_relaxed);
      forEachBit((excess > 0.0F).bits(), [&](int lane) {
        const Point shrink = inLane(edge, lane) * (excess[lane] / length[lane]);
        motion.nudge(batch.a[lane], shrink * batch.shareOfA[lane], perSecond);
        motion.nudge(batch.b[lane], shrink * -batch.shareOfB[lane], perSecond);
      });
    }
  });
  return again;
}

void Limits::solve(Motion& motion, float perSecond, Work& work) const {
  for (int done = 1; sweep(motion, perSecond) && done < kMostSweeps; ++done) work += sweepCost();
}

}  // namespace pleat::realtime
