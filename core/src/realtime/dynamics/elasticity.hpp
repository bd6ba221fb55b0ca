// Every kind of material, in the order in which a substep takes them: forces before the particles move, and
// constraints after.
#pragma once

#include "realtime/dynamics/bending.hpp"
#include "realtime/dynamics/cables.hpp"
#include "realtime/dynamics/membrane.hpp"
#include "realtime/dynamics/rod_bending.hpp"
#include "realtime/dynamics/strain_limits.hpp"
#include "realtime/dynamics/substeps.hpp"
#include "realtime/dynamics/volume_constraints.hpp"

namespace pleat::realtime {

class Elasticity {
 public:
  /// What damping carries from substep to substep.
  struct Memory {
    Membrane::Memory membrane;
    Bending::Memory bending;
    RodBending::Memory rods;
    BendingSolve::Memory smoothing;
    std::vector<Float4> volumes, distances;
    Cables::Memory cables;
    StepSize step, bendingStep;  // For which it holds. Zero until the first.

    void dropResidue();
    /// Before substeps of these sizes.
    void relaxDampers(StepSize nextStep, StepSize nextBendingStep);
    void archive(auto& archive) {
      archive(membrane, bending, rods, smoothing, volumes, distances, cables, step, bendingStep);
    }
  };

  Elasticity(const Model& model, const Particles& particles, std::span<const Attachment> attachments);

  /// For the next island.
  [[nodiscard]] Handover handOver(const Memory& memory) const;
  /// The memory with which to begin.
  [[nodiscard]] Memory takeUp(const Motion& motion, const Handover& earlier) const;

  /// Before each run of substeps. `massesChanged` if a particle has been pinned or freed since the last.
  void tune(const Substeps& substeps, bool massesChanged, const Motion& motion, Memory& memory);

  /// Makes damping overlook how the marked particles came to be where they are.
  void forget(const Motion& motion, std::span<const char> marked, Memory& memory);

  /// Finds the forces of bending for the next `steps` substeps.
  void findBending(int steps, const Motion& motion, Memory& memory);
  /// Adds one substep's impulses: those of bending as last found, and those of stretching.
  void addImpulses(Motion& motion, Memory& memory);
  /// Takes back some of the slack that the materials were given when they stiffened; see Membrane::stiffen.
  void recover(float seconds, Memory& memory) const;
  /// All but the cables' stretch.
  void solveConstraints(float seconds, Motion& motion, Memory& memory);
  void solveCables(float seconds, Motion& motion, Memory& memory) {
    cables_.solve(seconds, motion, memory.cables);
  }

  /// The rates that would have kept the last substep within the tolerance.
  Rates neededRates(const Motion& motion, const Memory& memory);
  /// As `neededRates` last found it; see ErrorEstimate.
  [[nodiscard]] double largestStrain() const { return stretchErrors_.largestStrain(); }
  /// Those from which every material is true.
  [[nodiscard]] Rates trueRates() const {
    return {.stretch = stretchErrors_.trueRate(), .bending = bendingErrors_.trueRate()};
  }
  /// 1/s: the rate that the stiffness of bending asks for, whatever the load.
  [[nodiscard]] double typicalBendingRate() const;

  /// J. It reads only the positions and the rigid bodies.
  double energy(const Motion& motion, const Memory& memory);

  /// The work of one substep, with bending.
  [[nodiscard]] Work stepCost() const { return membrane_.sweepCost() + constraintCost() + bendingCost(); }

  /// What `tune` derives from the substep and the masses alone is derived again.
  void archive(auto& archive) {
    archive(step_, bendingStep_, stretchErrors_);
    for (BendingSolve& solve : bendingSolves_) archive(solve);
    if (!archive.isReading() || step_ == StepSize{}) return;
    membrane_.tune(step_);
    volumes_.tune(step_);
    distances_.tune(step_);
    limits_.tune();
    bending_.tune(bendingStep_);
    rods_.tune(bendingStep_);
    smoothRest();
  }

 private:
  void tuneSolves(const Motion& motion, Memory& memory);
  void smoothRest();
  /// Sets `midway_` to the present shape, as bending sees it.
  void smooth(const Motion& motion, const Memory& memory);
  [[nodiscard]] Work constraintCost() const;
  [[nodiscard]] Work bendingCost() const;

  const Particles& particles_;
  double leastRate_;  // 1/s
  ErrorEstimate stretchErrors_, bendingErrors_;
  std::vector<BendingSolve> bendingSolves_;
  Membrane membrane_;
  Bending bending_;
  RodBending rods_;
  VolumeConstraints volumes_;
  DistanceConstraints distances_;
  StrainLimits limits_;
  Cables cables_;

  StepSize step_, bendingStep_;  // That they are tuned for.
  std::vector<Edge> swept_;      // The particles that XPBD constraints may move: from, to.
  Points fineBefore_;
  Motion trial_;               // Only their positions, for `energy` to sweep.
  Points midway_;              // Where bending was last measured.
  Points bendingImpulses_;     // N·s, that it gave,
  float bendingFraction_ = 1;  // and the fraction of each substep.
  std::vector<char> everything_;
};

}  // namespace pleat::realtime
