#include "realtime/dynamics/stretch.hpp"

namespace pleat::realtime {
namespace {

/// The share of an edge that is too much, 1 - rest / length, without a square root. This approximation is
/// true to second order, and never asks for too much however long the edge is.
Float4 strainOf(const Lanes& edge, Float4 restSquared) {
  const Float4 squared = dot(edge, edge);
  const Float4 excess = squared - restSquared;
  return excess / (squared + squared - 0.5F * excess);
}

}  // namespace

Stretch::Stretch(const Particles& particles, std::span<const Spring> springs)
    : particles_(particles), springs_(springs) {
  colouring_.assign(countOf(springs), particles.firstObstacle, [&](int k) { return springs[k].particles; });
  for (const Colouring::Batch& items : colouring_.batches()) {
    Batch& batch = batches_.emplace_back();
    for (int lane = 0; lane < 4; ++lane) {
      const bool empty = items[lane] == Colouring::kEmpty;
      batch.a[lane] = empty ? particles.spare[0] : springs[items[lane]].particles[0];
      batch.b[lane] = empty ? particles.spare[1] : springs[items[lane]].particles[1];
      // Measured in floats, so that the start shape is at rest to the last bit.
      const Point edge = particles.rest[batch.a[lane]] - particles.rest[batch.b[lane]];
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
      const auto stiffness = static_cast<float>(spring.stiffness);
      const float a = particles_.inverseMass[batch.a[lane]];
      const float b = particles_.inverseMass[batch.b[lane]];
      const float mobility = a + b + kTiny;
      batch.shareOfA.set(lane, a / mobility);
      batch.law.tune(lane, stiffness * (a + b), static_cast<float>(spring.damping), step, 1);
      const float compliance = std::max(1 / stiffness, mobility * step.base * step.base);
      yields_[k].limit.set(lane, static_cast<float>(spring.deadLoad / spring.length) * compliance);
    }
  }
}

void Stretch::soften(std::span<const float> firmness) {
  if (firmness.empty() && !yielding_) return;
  yielding_ = !firmness.empty();
  for (int k = 0; k < countOf(batches_); ++k) {
    const Batch& batch = batches_[k];
    for (int lane = 0; lane < 4; ++lane) {
      yields_[k].firmness.set(lane,
                              yielding_ ? std::min(firmness[batch.a[lane]], firmness[batch.b[lane]]) : 1);
    }
  }
}

void Stretch::forget(const Points& x, std::span<const char> marked, Memory& memory) const {
  memory.resize(batches_.size());
  for (int k = 0; k < countOf(batches_); ++k) {
    const Batch& batch = batches_[k];
    unsigned lanes = 0;
    for (int lane = 0; lane < 4; ++lane) lanes |= (marked[batch.a[lane]] | marked[batch.b[lane]]) << lane;
    if (lanes == 0) continue;
    const Float4 strain = strainOf(gather(x.data(), batch.a) - gather(x.data(), batch.b), batch.restSquared);
    const Float4 left = batch.law.leftAtRest(strain, yields_[k].elasticPart(strain));
    forEachBit(lanes, [&](int lane) { memory[k].set(lane, left[lane]); });
  }
}

template <bool Yielding>
void Stretch::solveRange(int from, int to, Point* x, Float4* memory) const {
  const Batch* batches = batches_.data();
  const Yield* yields = yields_.data();
  for (int k = from; k < to; ++k) {
    const Batch& batch = batches[k];
    std::array<Point*, 4> a{};
    std::array<Point*, 4> b{};
    std::array<Point, 4> edge;
    for (int lane = 0; lane < 4; ++lane) {
      a[lane] = x + batch.a[lane];
      b[lane] = x + batch.b[lane];
      edge[lane] = *a[lane] - *b[lane];
    }
    const Float4 strain = strainOf(toLanes(edge), batch.restSquared);
    const Float4 elastic = Yielding ? yields[k].elasticPart(strain) : strain;
    const Float4 shrink = batch.law.correction(strain, elastic, memory[k]);
    const Float4 shrinkA = shrink * batch.shareOfA;
    const Float4 shrinkB = shrink - shrinkA;
    for (int lane = 0; lane < 4; ++lane) {
      *a[lane] -= edge[lane] * shrinkA[lane];
      *b[lane] += edge[lane] * shrinkB[lane];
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
