#include "realtime/dynamics/volumes.hpp"

namespace pleat::realtime {

inline Volumes::Shape::Shape(const Batch& batch, const Point* x) {
  const auto [a, b, c] = gatherOffsets(x, batch.particles.data());
  gradients = {Lanes{}, cross(b, c), cross(c, a), cross(a, b)};
  gradients[0] = -(gradients[1] + gradients[2] + gradients[3]);
  size = dot(a, gradients[1]);
}

inline Float4 Volumes::Shape::mobility(const Batch& batch) const {
  Float4 sum = kTiny;
  for (int k = 0; k < 4; ++k) sum += dot(gradients[k], gradients[k]) * batch.inverseMass[k];
  return sum;
}

Volumes::Volumes(const Particles& particles, std::span<const Cell> cells)
    : particles_(particles), cells_(cells) {
  colouring_.assignOnce(cells, particles.firstObstacle);
  for (const Colouring::Batch& items : colouring_.batches()) {
    Batch& batch = batches_.emplace_back();
    for (int lane = 0; lane < 4; ++lane) {
      batch.particles[lane] = cells[Colouring::itemOrFirst(items, lane)].particles;
    }
  }
}

void Volumes::tune(StepSize step) {
  for (int k = 0; k < countOf(batches_); ++k) {
    Batch& batch = batches_[k];
    for (int corner = 0; corner < 4; ++corner) {
      for (int lane = 0; lane < 4; ++lane) {
        batch.inverseMass[corner].set(lane, particles_.inverseMass[batch.particles[lane][corner]]);
      }
    }
    const Shape rest(batch, particles_.rest.data());
    batch.restSize = rest.size;
    batch.restMobility = rest.mobility(batch);
    for (int lane = 0; lane < 4; ++lane) {
      const int item = colouring_.batches()[k][lane];
      if (item == Colouring::kEmpty) continue;
      batch.law.tune(lane, static_cast<float>(cells_[item].stiffness / 36 * batch.restMobility[lane]),
                     static_cast<float>(cells_[item].damping), step, 1);
    }
  }
}

void Volumes::forget(const Points& x, std::span<const char> marked, Memory& memory) const {
  memory.resize(batches_.size());
  for (int k = 0; k < countOf(batches_); ++k) {
    const Batch& batch = batches_[k];
    const Float4 error = Shape(batch, x.data()).size - batch.restSize;
    const Float4 left = batch.law.leftAtRest(error, error);
    for (int lane = 0; lane < 4; ++lane) {
      if (std::ranges::any_of(batch.particles[lane], [&](int i) { return marked[i] != 0; }))
        memory[k].set(lane, left[lane]);
    }
  }
}

void Volumes::solve(Motion& motion, float perSecond, Memory& memory) const {
  colouring_.sweep([&, x = motion.x.data()](int from, int to) {
    for (int k = from; k < to; ++k) {
      const Batch& batch = batches_[k];
      const Shape shape(batch, x);
      const Float4 error = shape.size - batch.restSize;
      // A flattened cell has wide faces, and would be corrected by more than its error.
      const Float4 amount =
          batch.law.correction(error, error, memory[k]) / max(batch.restMobility, shape.mobility(batch));
      for (int corner = 0; corner < 4; ++corner) {
        const std::array<Point, 4> shifts =
            toPoints(shape.gradients[corner] * (amount * batch.inverseMass[corner]));
        for (int lane = 0; lane < 4; ++lane)
          motion.nudge(batch.particles[lane][corner], -shifts[lane], perSecond);
      }
    }
  });
}

}  // namespace pleat::realtime
