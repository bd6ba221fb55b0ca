#include "realtime/dynamics/stretch.hpp"

#include "realtime/scratch.hpp"

namespace pleat::realtime {

// The share of each edge that is too much, 1 - rest / length, without a square root. The approximation is
// true to second order, and never asks for too much however long the edge is.
inline Float4 Stretch::Batch::strain(const Point* x) const {
  const auto edgeIn = [&](int lane) { return at(x, a[lane]) - at(x, b[lane]); };
  const Lanes edge = toLanes(edgeIn(0), edgeIn(1), edgeIn(2), edgeIn(3));
  const Float4 squared = dot(edge, edge);
  const Float4 excess = squared - restSquared;
  return excess / (squared + squared - 0.5F * excess);
}

// Real cloth under compression buckles within a cell, which a mesh cannot. Edges that held their length would
// lock it like folded paper, so each may shorten a little at its buckling load.
inline Float4 Stretch::Batch::buckled(Float4 strain) const {
  constexpr float kSlack = 0.03F;
  return min(max(strain, bucklingStrain), strain + kSlack);
}

Stretch::Stretch(const Particles& particles, std::span<const Spring> springs)
    : particles_(particles), springs_(springs) {
  colouring_.assignOnce(springs, particles.firstObstacle);
  batches_.reserve(colouring_.batches().size());
  for (const Colouring::Batch& items : colouring_.batches()) {
    Batch& batch = batches_.emplace_back();
    for (int lane = 0; lane < 4; ++lane) {
      const auto [a, b] = springs[Colouring::itemOrFirst(items, lane)].particles;
      batch.a[lane] = addressOf(a);
      batch.b[lane] = addressOf(b);
      // Measured in floats, so that the start shape is at rest to the last bit.
      const Point edge = particles.rest[a] - particles.rest[b];
      batch.restSquared.set(lane, dot3(edge, edge));
    }
  }
  yields_.resize(batches_.size());
}

void Stretch::tune(StepSize step) {
  for (int k = 0; k < countOf(batches_); ++k) {
    Batch& batch = batches_[k];
    for (int lane = 0; lane < 4; ++lane) {
      const int item = colouring_.batches()[k][lane];
      if (item == Colouring::kEmpty) continue;
      const Spring& spring = springs_[item];
      const float stiffness = spring.stiffness;
      const float a = particles_.inverseMass[particleAt(batch.a[lane])];
      const float b = particles_.inverseMass[particleAt(batch.b[lane])];
      const float mobility = a + b + kTiny;
      batch.shareOfA.set(lane, a / mobility);
      batch.law.tune(lane, stiffness * (a + b), spring.damping, step, 1);
      const float compliance = std::max(1 / stiffness, mobility * step.base * step.base);
      batch.bucklingStrain.set(lane, -spring.bucklingLoad / spring.length * compliance);
      yields_[k].limit.set(lane, spring.deadLoad / spring.length * compliance);
    }
  }
}

void Stretch::soften(std::span<const float> firmness) {
  if (firmness.empty() && !yielding_) return;
  yielding_ = !firmness.empty();
  for (int k = 0; k < countOf(batches_); ++k) {
    const Batch& batch = batches_[k];
    for (int lane = 0; lane < 4; ++lane) {
      yields_[k].firmness.set(
          lane,
          yielding_ ? std::min(firmness[particleAt(batch.a[lane])], firmness[particleAt(batch.b[lane])]) : 1);
    }
  }
}

void Stretch::forget(const Points& x, std::span<const char> marked, Memory& memory) const {
  memory.resize(batches_.size());
  for (int k = 0; k < countOf(batches_); ++k) {
    const Batch& batch = batches_[k];
    unsigned lanes = 0;
    for (int lane = 0; lane < 4; ++lane)
      lanes |= (marked[particleAt(batch.a[lane])] | marked[particleAt(batch.b[lane])]) << lane;
    if (lanes == 0) continue;
    const Float4 strain = batch.strain(x.data());
    const Float4 left = batch.law.leftAtRest(strain, yields_[k].elasticPart(batch.buckled(strain)));
    forEachBit(lanes, [&](int lane) { memory[k].set(lane, left[lane]); });
  }
}

double Stretch::shareBeyond(float strain, const Points& x) const {
  int beyond = 0;
  for (const Batch& batch : batches_) beyond += std::popcount((batch.strain(x.data()) > strain).bits());
  return beyond / std::max(4.0 * countOf(batches_), 1.0);
}

// Measuring and correcting in two short loops lets the processor overlap several batches.
template <bool Yielding>
void Stretch::solveRange(int from, int to, Point* x, Float4* memory) const {
  const Batch* batches = batches_.data();
  const Yield* yields = yields_.data();
  Scratch<Float4> strains(from);
  for (int k = from; k < to; ++k) strains.set(k, batches[k].strain(x));
  for (int k = from; k < to; ++k) {
    const Batch& batch = batches[k];
    const Float4 strain = strains[k];
    const Float4 elastic = batch.buckled(strain);
    const Float4 shrink =
        batch.law.correction(strain, Yielding ? yields[k].elasticPart(elastic) : elastic, memory[k]);
    const Float4 shrinkA = shrink * batch.shareOfA;
    const Float4 shrinkB = shrink - shrinkA;
    for (int lane = 0; lane < 4; ++lane) {
      Point& a = at(x, batch.a[lane]);
      Point& b = at(x, batch.b[lane]);
      const Point edge = a - b;
      const Point movedB = b + edge * shrinkB[lane];
      a -= edge * shrinkA[lane];
      b = movedB;
    }
  }
}

void Stretch::solve(Points& x, Memory& memory) const {
  colouring_.sweep([&](int from, int to) {
    if (yielding_) {
      solveRange<true>(from, to, x.data(), memory.data());
    } else {
      solveRange<false>(from, to, x.data(), memory.data());
    }
  });
}

}  // namespace pleat::realtime
