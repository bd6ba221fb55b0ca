#include "realtime/dynamics/strain_limits.hpp"

#include <algorithm>
#include <atomic>
#include <span>

#include "model/rest_shape.hpp"
#include "realtime/support/constants.hpp"

namespace pleat::realtime {
namespace {

/// Gauss–Seidel sweeps in one substep. If more are needed, the substeps get shorter.
constexpr int kMaxStrainLimitSweeps = 24;
/// Sweeps end when no edge has used more than this fraction of its reserve.
constexpr float kStrainLimitTolerance = 0.125F;

struct Limit {
  Edge particles{};
  double length = 0, spare = 0;
};

std::vector<Limit> limitsOf(const Model& model) {
  std::vector<Limit> limits;
  for (const Body& body : model.bodies) {
    if (!body.material.strainLimit) continue;
    const auto add = [&](const Edge& ends, double length) {
      const double most = length * *body.material.strainLimit;
      limits.push_back({ends, length + (1 - kStrainLimitMargin) * most, kStrainLimitMargin * most});
    };
    if (body.kind == BodyKind::Cloth) {
      for (const auto& [ends, length] : restEdgesOfTriangles(model, body)) add(ends, length);
    } else if (body.kind == BodyKind::Soft) {
      for (const Spring& spring : std::span(body.springs).first(body.springs.size() - body.strutCount))
        add(spring.ends, spring.length);
    }
  }
  return limits;
}

}  // namespace

inline Lanes StrainLimits::Batch::edgeIn(const Motion& motion) const {
  const auto in = [&](int lane) { return motion.between(a[lane], b[lane]); };
  return toLanes(in(0), in(1), in(2), in(3));
}

StrainLimits::StrainLimits(const Model& model, const Particles& particles) : particles_(particles) {
  const std::vector<Limit> limits = limitsOf(model);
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
      batch.spare.set(lane, static_cast<float>(limit.spare));
    }
  }
}

void StrainLimits::tune() {
  for (Batch& batch : batches_) {
    const Float4 a = gather(particles_.inverseMass, batch.a);
    const Float4 b = gather(particles_.inverseMass, batch.b);
    batch.shareOfA = a / (a + b + kTiny);
    batch.shareOfB = b / (a + b + kTiny);
  }
}

// Returns whether an edge was too long by much.
bool StrainLimits::sweep(float perSecond, Motion& motion) const {
  std::atomic<bool> again = false;
  colouring_.sweep([&, fine = motion.fine.data()](int from, int to) {
    for (int k = from; k < to; ++k) {
      const Batch& batch = batches_[k];
      const Lanes edge = batch.edgeIn(motion);
      const Float4 length = sqrt(dot(edge, edge) + kTiny);
      const Float4 excess = length - batch.length;
      if ((excess > batch.spare * kStrainLimitTolerance).any()) again.store(true, std::memory_order_relaxed);
      forEachBit((excess > 0.0F).bits(), [&](int lane) {
        const Point shrink = inLane(edge, lane) * (excess[lane] / length[lane]);
        fine[batch.a[lane]] += shrink * batch.shareOfA[lane];
        fine[batch.b[lane]] -= shrink * batch.shareOfB[lane];
        particles_.bear(batch.a[lane], batch.b[lane], shrink, perSecond, motion);
      });
    }
  });
  return again;
}

void StrainLimits::solve(float seconds, Motion& motion) const {
  for (int done = 1; sweep(1 / seconds, motion) && done < kMaxStrainLimitSweeps; ++done)
    workDone += sweepCost();
}

double StrainLimits::overload(const Motion& motion) const {
  Float4 worst;
  for (const Batch& batch : batches_) {
    const Float4 used = (norm(batch.edgeIn(motion)) - batch.length) / batch.spare;
    worst = max(worst, select(batch.shareOfA + batch.shareOfB > 0.0F, used, 0.0F));
  }
  return 2 * std::max({worst[0], worst[1], worst[2], worst[3]});  // Half of what is spare may be used.
}

}  // namespace pleat::realtime
