#include "realtime/dynamics/distance_constraints.hpp"

#include <algorithm>
#include <numbers>

#include "geometry/tetrahedra.hpp"
#include "model/membrane.hpp"
#include "model/rest_shape.hpp"
#include "realtime/support/scratch.hpp"

namespace pleat::realtime {
namespace {

constexpr double kNeverBuckles = 1e20;  // N

struct SpringElement {
  Edge particles{};
  double length = 0, stiffness = 0;
  double damping = 0;  // s
  double bucklingLoad = kNeverBuckles;
  double trueRate = 0;
  int bin = 0;
};

std::vector<SpringElement> elementsOf(const Model& model, const Body& body) {
  std::vector<SpringElement> elements;
  for (const Spring& spring : body.springs) {
    // A damper alone is a spring too weak to matter.
    const double stiffness = std::max(spring.stiffness, 1e-9 * spring.damping);
    if (stiffness > 0)
      elements.push_back({spring.ends, spring.length, stiffness, spring.damping / stiffness});
  }
  const Material& material = body.material;
  if (body.kind != BodyKind::Cloth || !material.springStiffness) return elements;
  for (const auto& [ends, length] : restEdgesOfTriangles(model, body)) {
    // Euler's load, for a strip as wide as it is long.
    elements.push_back({ends, length, *material.springStiffness, material.damping,
                        material.bend * std::numbers::pi * std::numbers::pi / length});
  }
  return elements;
}

}  // namespace

double allowedStrain(const Model& model, const Body& body) {
  if (body.kind != BodyKind::Soft) return model.tolerance;
  double volume = 0;
  double area = 0;
  for (const auto& [corners, fill] : body.tetrahedra) volume += fill * volumeOf(corners, model.positions);
  for (int t = 0; t < countOf(body.triangles); ++t) area += areaOf(restShapeOf(model, body, t));
  // A square beam's tip drops by 2.6 × its root mean square strain × length² / thickness. Sweeps that are
  // near their limit are softer still, which 4 allows for.
  const double thickness = 4 * volume / area;
  return model.tolerance * thickness / (4 * sizeOf(model, body));
}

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

DistanceConstraints::DistanceConstraints(const Model& model, const Particles& particles,
                                         ErrorEstimate& errors)
    : particles_(particles) {
  std::vector<SpringElement> elements;
  for (const Body& body : model.bodies) {
    std::vector<SpringElement> own = elementsOf(model, body);
    if (own.empty()) continue;
    std::vector<double> rates;
    double weight = 0;
    for (SpringElement& e : own) {
      const auto [a, b] = e.particles;
      e.trueRate = XpbdLaw::trueRate(e.stiffness * (1 / model.masses[a] + 1 / model.masses[b]));
      rates.push_back(e.trueRate);
      weight += e.stiffness * e.length * e.length;
    }
    const std::vector<int> bins =
        errors.addBody(rates, weight, allowedStrain(model, body), ErrorEstimate::Scale::Strain);
    for (int k = 0; k < countOf(own); ++k) elements.emplace_back(own[k]).bin = bins[k];
  }

  colouring_.assignOnce(elements, particles.firstObstacle);
  for (const Colouring::Batch& items : colouring_.batches()) {
    Batch& batch = batches_.emplace_back();
    Constants& constants = constants_.emplace_back();
    for (int lane = 0; lane < 4; ++lane) {
      const SpringElement& e = elements[Colouring::itemOrFirst(items, lane)];
      const auto set = [lane](Float4& lanes, double value) { lanes.set(lane, static_cast<float>(value)); };
      batch.a[lane] = e.particles[0];
      batch.b[lane] = e.particles[1];
      set(batch.length, e.length);
      set(constants.stiffness, items[lane] == Colouring::kEmpty ? 0 : e.stiffness);
      set(constants.damping, e.damping);
      set(constants.trueRate, e.trueRate);
      set(constants.bucklingLoad, e.bucklingLoad);
      constants.bins[lane] = e.bin;
    }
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
