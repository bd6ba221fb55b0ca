// XPBD distance constraints, C = |a − b| − restLength: the springs of `springs` bodies and of soft bodies,
// and those of cloth with a `springStiffness`, which buckle as a membrane does.
#pragma once

#include <span>
#include <vector>

#include "realtime/dynamics/error_estimate.hpp"
#include "realtime/dynamics/xpbd_law.hpp"
#include "realtime/support/colouring.hpp"
#include "realtime/support/particles.hpp"
#include "realtime/support/work.hpp"

namespace pleat::realtime {

/// The strain that a body of springs or tetrahedra may show. A slender solid sags by its strain times its
/// length squared over its thickness.
double allowedStrain(const Model& model, const Body& body);

/// It is used as Membrane is, but corrects `Motion::fine` in place of adding impulses.
class DistanceConstraints {
 public:
  using Memory = std::vector<Float4>;

  DistanceConstraints(const Model& model, const Particles& particles, ErrorEstimate& errors);

  /// Call also whenever the pinned particles have changed.
  void tune(StepSize step);
  void forget(const Motion& motion, std::span<const char> marked, Memory& memory) const;
  void solve(Motion& motion, Memory& memory) const;
  void report(const Motion& motion, ErrorEstimate& errors) const;
  /// J, at `motion`. It sweeps `swept`, a copy of its positions, to find the forces; see XpbdLaw.
  double energy(const Motion& motion, Motion& swept) const;

  [[nodiscard]] Work sweepCost() const { return cost::kSpringBatch * countOf(batches_); }

 private:
  struct Batch {
    Quad a, b;
    Float4 length;
    Float4 buckling = -1e30F;  // m; negative.
    Float4 shareOfA;
    XpbdLaw law;
    bool hasPin = false;

    [[nodiscard]] Float4 lengthIn(const Motion& motion) const;
    [[nodiscard]] Float4 elastic(Float4 error) const;
    /// Shortens each spring by this fraction of its span, and calls `then(lane, span)`.
    template <class Then>
    void shrink(Float4 fraction, const Point* x, Point* fine, const Then& then) const;
  };
  struct Constants {
    Float4 stiffness, damping, trueRate, bucklingLoad, shown = 1;
    std::array<int, 4> bins{};
  };

  const Particles& particles_;
  float perSecond_ = 0;  // 1 / the substep.
  Colouring colouring_;
  std::vector<Batch> batches_;
  std::vector<Constants> constants_;
};

}  // namespace pleat::realtime
