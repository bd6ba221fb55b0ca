#include "realtime/dynamics/links.hpp"

#include "realtime/scratch.hpp"

namespace pleat::realtime {
namespace {

Float4 lengthsOf(const Point* x, const Quad& a, const Quad& b) {
  const Lanes edge = toLanes(x[a[0]] - x[b[0]], x[a[1]] - x[b[1]], x[a[2]] - x[b[2]], x[a[3]] - x[b[3]]);
  return sqrt(dot(edge, edge) + kTiny);
}

}  // namespace

Links::Links(const Particles& particles, std::span<const Link> links) : particles_(particles), links_(links) {
  colouring_.assignOnce(links, particles.firstObstacle);
  for (const Colouring::Batch& items : colouring_.batches()) {
    Batch& batch = batches_.emplace_back();
    for (int lane = 0; lane < 4; ++lane) {
      const Link& link = links[Colouring::itemOrFirst(items, lane)];
      batch.a[lane] = link.particles[0];
      batch.b[lane] = link.particles[1];
      batch.length.set(lane, static_cast<float>(link.length));
    }
  }
}

void Links::tune(StepSize step) {
  for (int k = 0; k < countOf(batches_); ++k) {
    Batch& batch = batches_[k];
    for (int lane = 0; lane < 4; ++lane) {
      const int item = colouring_.batches()[k][lane];
      if (item == Colouring::kEmpty) continue;
      const float a = particles_.inverseMass[batch.a[lane]];
      const float b = particles_.inverseMass[batch.b[lane]];
      batch.shareOfA.set(lane, a / (a + b + kTiny));
      batch.law.tune(lane, static_cast<float>(links_[item].stiffness) * (a + b),
                     static_cast<float>(links_[item].damping), step, 1);
    }
  }
}

void Links::forget(const Points& x, std::span<const char> marked, Memory& memory) const {
  memory.resize(batches_.size());
  for (int k = 0; k < countOf(batches_); ++k) {
    const Batch& batch = batches_[k];
    const Float4 error = lengthsOf(x.data(), batch.a, batch.b) - batch.length;
    const Float4 left = batch.law.leftAtRest(error, error);
    for (int lane = 0; lane < 4; ++lane) {
      if ((marked[batch.a[lane]] | marked[batch.b[lane]]) != 0) memory[k].set(lane, left[lane]);
    }
  }
}

void Links::solve(Motion& motion, float perSecond, Memory& memory) const {
  colouring_.sweep([&](int from, int to) {
    const Point* x = motion.x.data();
    Scratch<Float4> shrinks(from);
    for (int k = from; k < to; ++k) {
      const Batch& batch = batches_[k];
      const Float4 length = lengthsOf(x, batch.a, batch.b);
      const Float4 error = length - batch.length;
      shrinks.set(k, batch.law.correction(error, error, memory[k]) / length);
    }
    for (int k = from; k < to; ++k) {
      const Batch& batch = batches_[k];
      const Float4 shrinkA = shrinks[k] * batch.shareOfA;
      const Float4 shrinkB = shrinks[k] - shrinkA;
      for (int lane = 0; lane < 4; ++lane) {
        const Point edge = x[batch.b[lane]] - x[batch.a[lane]];
        motion.nudge(batch.a[lane], edge * shrinkA[lane], perSecond);
        motion.nudge(batch.b[lane], edge * -shrinkB[lane], perSecond);
      }
    }
  });
}

}  // namespace pleat::realtime
