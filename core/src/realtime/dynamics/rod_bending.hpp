// The forces of bending cables, from the discrete elastic rod of model/rod.hpp (Bergou et al. 2008). A joint
// between the unit tangents t and t′ has the energy ½ k (|t′ − t| − restTurn)². Four joints are taken at a
// time.
#pragma once

#include <span>
#include <vector>

#include "model/rod.hpp"
#include "realtime/dynamics/bending_solve.hpp"
#include "realtime/dynamics/viscoelastic.hpp"
#include "realtime/support/particles.hpp"
#include "realtime/support/work.hpp"

namespace pleat::realtime {

class RodBending {
 public:
  struct JointMemory {
    StressHistory<Lanes> moment;  // As vectors across the cable.
    Float4 slack;                 // Added to the rest turn for now; see `keepMoments`.
  };
  using Memory = std::vector<JointMemory>;

  /// Adds to `solves` one for each cable that is too stiff to be stepped explicitly.
  RodBending(const Model& model, std::vector<BendingSolve>& solves);

  /// The bodies that are too stiff for that too, but have corners. They are left to ImplicitBending.
  [[nodiscard]] std::span<const int> implicitBodies() const { return implicitBodies_; }

  /// Gives the curved cables that have a direct solve the `rest` shape that it has smoothed.
  void setRest(const Points& rest);
  /// Before and after such a cable is smoothed anew, to `x`. Each joint is given the slack that leaves its
  /// moment, and so its energy, as it was.
  void noteMoments(const Points& x, const Memory& memory);
  void keepMoments(const Points& x, Memory& memory) const;

  // These are as in Membrane.
  void tune(StepSize step);
  void forget(const Points& x, std::span<const char> marked, Memory& memory) const;
  void addImpulses(const Points& x, float seconds, Memory& memory, Points& impulses) const;
  [[nodiscard]] double energy(const Points& x, const Memory& memory) const;

  /// 1/s: the rate of calls at which the cables that are stepped explicitly are stable.
  [[nodiscard]] double typicalRate() const { return typicalRate_; }
  [[nodiscard]] Work sweepCost() const { return cost::kHingeBatch * countOf(batches_); }

 private:
  struct Batch {
    std::array<Quad, 3> particles;  // Per corner.
    Float4 stiffness, restTurn, firstLength, secondLength;
    Float4 damping, leastGain, trueRate;
    Float4 isRounded;  // 1 or 0: whether `setRest` applies.
    Float4 notedExcess;
    Viscoelastic law;
  };
  struct Shape;

  std::vector<Batch> batches_;
  std::vector<int> implicitBodies_;
  double typicalRate_ = 0;
};

}  // namespace pleat::realtime
