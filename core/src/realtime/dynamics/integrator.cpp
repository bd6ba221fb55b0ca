#include "realtime/dynamics/integrator.hpp"

#include "base/parallel.hpp"

namespace pleat::realtime {
namespace {

constexpr int kGrain = 900;  // Particles.

}  // namespace

Integrator::Integrator(const Model& model, const Particles& particles) : gravity_(toPoint(model.gravity)) {
  for (const Body& body : model.bodies) {
    for (int i = body.firstParticle; i < body.firstParticle + body.particleCount; ++i) {
      if (particles.mass[i] == 0) continue;
      if (i == body.firstParticle || particles.mass[i - 1] == 0 ||
          particles.carried[i] != particles.carried[i - 1]) {
        runs_.push_back({&particles.parts[particles.partOf[i]], i, i, static_cast<float>(body.material.drag),
                         particles.carried[i] != 0});
      }
      ++runs_.back().end;
    }
  }
}

void Integrator::begin(const Motion& motion, float seconds) {
  seconds_ = seconds;
  uncorrected_ = motion.x;
}

template <class Visit>
void Integrator::forEachFreeRun(const Visit& visit) const {
  parallelFor(runs_.empty() ? 0 : runs_.back().end, kGrain, [&](int from, int to) {
    for (const Run& run : runs_) {
      if (!run.part->waiting && !run.carried) visit(run, std::max(run.first, from), std::min(run.end, to));
    }
  });
}

void Integrator::coast(Motion& motion, int lastSteps, Points* left) {
  forEachFreeRun([&](const Run& run, int from, int to) {
    Point* x = motion.x.data();
    Point* v = motion.v.data();
    Point* uncorrected = uncorrected_.data();
    Point* record = left != nullptr ? left->data() : nullptr;
    const Float4 step = seconds_;
    const Float4 perTime = 1 / (seconds_ * static_cast<float>(lastSteps));
    const Float4 kept = 1 / (1 + run.drag * seconds_);
    const Point fall = gravity_ * step;
    for (int i = from; i < to; ++i) {
      const Point start = x[i];
      const Point velocity = (v[i] + (start - uncorrected[i]) * perTime) * kept + fall;
      const Point position = start + velocity * step;
      if (record != nullptr) record[i] = start;
      v[i] = velocity;
      x[i] = position;
      uncorrected[i] = position;
    }
  });
}

void Integrator::absorb(Motion& motion, int lastSteps) {
  forEachFreeRun([&](const Run& /*run*/, int from, int to) {
    const Point* x = motion.x.data();
    Point* v = motion.v.data();
    Point* uncorrected = uncorrected_.data();
    const Float4 perTime = 1 / (seconds_ * static_cast<float>(lastSteps));
    for (int i = from; i < to; ++i) {
      const Point position = x[i];
      v[i] += (position - uncorrected[i]) * perTime;
      uncorrected[i] = position;
    }
  });
}

Pace Integrator::pace(const Points& v) const {
  Pace pace;
  for (const Run& run : runs_) {
    double sum = 0;
    float top = 0;
    for (int i = run.first; i < run.end; ++i) {
      const float squared = dot3(v[i], v[i]);
      sum += squared;
      top = std::max(top, squared);
    }
    pace.typical = std::max(pace.typical, std::sqrt(sum / (run.end - run.first)) / run.part->meanEdge);
    pace.gravity = std::max<double>(pace.gravity, length(gravity_) / run.part->meanEdge);
    pace.top = std::max<double>(pace.top, std::sqrt(top) / run.part->meanEdge);
  }
  return pace;
}

void Integrator::predict(const Points& x, const Points& v, float duration, Points& expected) const {
  expected = x;
  const Point fall = gravity_ * (0.25F * duration * duration);  // Half of it, because much cloth is held up.
  for (const Run& run : runs_) {
    if (run.part->waiting) continue;
    for (int i = run.first; i < run.end; ++i) expected[i] += v[i] * duration + fall;
  }
}

}  // namespace pleat::realtime
