#include "realtime/dynamics/elbows.hpp"

namespace pleat::realtime {

inline Elbows::Shape::Shape(const Batch& batch, const Point* x) {
  const Lanes middle = gather(x, batch.particles[1]);
  Lanes first = middle - gather(x, batch.particles[0]);
  Lanes second = gather(x, batch.particles[2]) - middle;
  perFirst = 1.0F / sqrt(dot(first, first) + kTiny);
  perSecond = 1.0F / sqrt(dot(second, second) + kTiny);
  first = first * perFirst;
  second = second * perSecond;
  const Lanes change = second - first;
  bend = sqrt(dot(change, change) + kTiny);
  const Lanes inwards = change * (1.0F / bend);
  atFirst = (inwards - first * dot(inwards, first)) * perFirst;
  atLast = (inwards - second * dot(inwards, second)) * perSecond;
}

inline Float4 Elbows::Shape::mobility(const Batch& batch) const {
  const auto& [first, middle, last] = batch.inverseMass;
  return first * perFirst * perFirst + middle * (perFirst + perSecond) * (perFirst + perSecond) +
         last * perSecond * perSecond + kTiny;
}

Elbows::Elbows(const Particles& particles, std::span<const Elbow> elbows)
    : particles_(particles), elbows_(elbows) {
  colouring_.assignOnce(elbows, particles.firstObstacle);
  for (const Colouring::Batch& items : colouring_.batches()) {
    Batch& batch = batches_.emplace_back();
    for (int corner = 0; corner < 3; ++corner) {
      for (int lane = 0; lane < 4; ++lane) {
        batch.particles[corner][lane] = elbows[Colouring::itemOrFirst(items, lane)].particles[corner];
      }
    }
  }
}

void Elbows::tune(StepSize step) {
  for (int k = 0; k < countOf(batches_); ++k) {
    Batch& batch = batches_[k];
    for (int corner = 0; corner < 3; ++corner) {
      for (int lane = 0; lane < 4; ++lane) {
        batch.inverseMass[corner].set(lane, particles_.inverseMass[batch.particles[corner][lane]]);
      }
    }
    const Shape rest(batch, particles_.rest.data());
    batch.restBend = rest.bend;
    batch.restMobility = rest.mobility(batch);
    for (int lane = 0; lane < 4; ++lane) {
      const int item = colouring_.batches()[k][lane];
      if (item == Colouring::kEmpty) continue;
      batch.law.tune(lane, static_cast<float>(elbows_[item].stiffness) * batch.restMobility[lane],
                     static_cast<float>(elbows_[item].damping), step, 1);
    }
  }
}

void Elbows::forget(const Points& x, std::span<const char> marked, Memory& memory) const {
  memory.resize(batches_.size());
  for (int k = 0; k < countOf(batches_); ++k) {
    const Batch& batch = batches_[k];
    const Float4 error = Shape(batch, x.data()).bend - batch.restBend;
    const Float4 left = batch.law.leftAtRest(error, error);
    for (int lane = 0; lane < 4; ++lane) {
      if (std::ranges::any_of(batch.particles, [&](const Quad& q) { return marked[q[lane]] != 0; }))
        memory[k].set(lane, left[lane]);
    }
  }
}

void Elbows::solve(Motion& motion, float perSecond, Memory& memory) const {
  colouring_.sweep([&, x = motion.x.data()](int from, int to) {
    for (int k = from; k < to; ++k) {
      const Batch& batch = batches_[k];
      const Shape shape(batch, x);
      const Float4 error = shape.bend - batch.restBend;
      const Float4 amount =
          batch.law.correction(error, error, memory[k]) / max(batch.restMobility, shape.mobility(batch));
      const std::array gradients{shape.atFirst, -(shape.atFirst + shape.atLast), shape.atLast};
      for (int corner = 0; corner < 3; ++corner) {
        const std::array<Point, 4> shifts =
            toPoints(gradients[corner] * (amount * batch.inverseMass[corner]));
        for (int lane = 0; lane < 4; ++lane)
          motion.nudge(batch.particles[corner][lane], -shifts[lane], perSecond);
      }
    }
  });
}

}  // namespace pleat::realtime
