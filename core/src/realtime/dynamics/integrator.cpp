#include "realtime/dynamics/integrator.hpp"

#include "base/parallel.hpp"

namespace pleat::realtime {

Integrator::Integrator(const Model& model, const Particles& particles)
    : particles_(particles), gravity_(toPoint(model.gravity)) {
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

template <class Visit>
void Integrator::forEachFreeRun(const Visit& visit) const {
  parallelFor(runs_.empty() ? 0 : runs_.back().end, kParticleGrain, [&](int from, int to) {
    for (const Run& run : runs_) {
      if (!run.carried) visit(run, std::max(run.first, from), std::min(run.end, to));
    }
  });
}

void Integrator::advance(Motion& motion, float seconds) const {
  forEachFreeRun([&](const Run& run, int from, int to) {
    Point* x = motion.x.data();
    Point* fine = motion.fine.data();
    Point* v = motion.v.data();
    Point* impulses = motion.impulses.data();
    const float* mass = particles_.mass.data();
    const float* inverseMass = particles_.inverseMass.data();
    const Float4 step = seconds;
    const Float4 lost = run.drag * seconds / (1 + run.drag * seconds);
    const Point fall = gravity_ * step;
    for (int i = from; i < to; ++i) {
      const Point before = v[i];
      const Point change = impulses[i] * inverseMass[i] + (fall - before * lost);
      const Point after = before + change;
      v[i] = after;
      impulses[i] = (change - (after - before)) * mass[i];
      Motion::addCompensated(x[i], fine[i], after * step);
    }
  });
}

double Integrator::pace(const Points& v) const {
  double pace = 0;
  for (const Run& run : runs_) {
    float top = 0;
    for (int i = run.first; i < run.end; ++i) top = std::max(top, dot3(v[i], v[i]));
    pace = std::max<double>(pace, std::sqrt(top) / run.part->meanEdge);
  }
  return pace;
}

void Integrator::predict(const Points& x, const Points& v, float duration, Points& expected) const {
  expected = x;
  const Point fall = gravity_ * (0.25F * duration * duration);  // Half of it, because much cloth is held up.
  for (const Run& run : runs_) {
    for (int i = run.first; i < run.end; ++i) expected[i] += v[i] * duration + fall;
  }
}

}  // namespace pleat::realtime
