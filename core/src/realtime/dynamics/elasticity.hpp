// Every kind of material constraint, in the order in which a step solves them.
#pragma once

#include "realtime/dynamics/bending.hpp"
#include "realtime/dynamics/cables.hpp"
#include "realtime/dynamics/elbows.hpp"
#include "realtime/dynamics/limits.hpp"
#include "realtime/dynamics/links.hpp"
#include "realtime/dynamics/stretch.hpp"
#include "realtime/dynamics/volumes.hpp"

namespace pleat::realtime {

class Elasticity {
 public:
  /// What damping carries from step to step.
  struct Memory {
    std::vector<Float4> bending, stretch, elbows, volumes, links;
    Cables::Memory cables;
    int stepsToBending = 0;

    /// At rest it would fade into denormal numbers, which some processors take a hundred times as long over.
    void dropResidue() {
      for (std::vector<Float4>* kind : {&bending, &stretch, &elbows, &volumes, &links}) {
        for (Float4& left : *kind) left = select(abs(left) > 1e-18F, left, 0.0F);
      }
    }
  };

  Elasticity(const Model& model, const Particles& particles, const Fabric& fabric, const Network& network,
             int bendingPeriod)
      : bendingPeriod_(bendingPeriod),
        bending_(particles, fabric.hinges),
        stretch_(particles, fabric.springs),
        elbows_(particles, network.elbows),
        volumes_(particles, network.cells),
        links_(particles, network.links),
        limits_(particles, network.limits),
        cables_(model, particles, network.strands) {}

  /// Call before the first step, and whenever the step or a mass has changed.
  void tune(StepSize step, Work& work) {
    bending_.tune(step, bendingPeriod_);
    stretch_.tune(step);
    elbows_.tune(step);
    volumes_.tune(step);
    links_.tune(step);
    limits_.tune();
    work += 3 * (otherCost() + bending_.sweepCost());
  }

  /// Makes damping overlook how the marked particles came to be at `x`.
  void forget(const Points& x, std::span<const char> marked, Memory& memory, Work& work) const {
    bending_.forget(x, marked, memory.bending);
    stretch_.forget(x, marked, memory.stretch);
    elbows_.forget(x, marked, memory.elbows);
    volumes_.forget(x, marked, memory.volumes);
    links_.forget(x, marked, memory.links);
    cables_.forget(x, marked, memory.cables);
    work += otherCost() + bending_.sweepCost();
  }

  /// See Stretch::soften. `firmness` must last until the next call.
  void soften(std::span<const float> firmness, Work& work) {
    firmness_ = firmness;
    stretch_.soften(firmness);
    if (!firmness.empty()) work += 2 * stretch_.sweepCost();
  }

  /// See Handle::follow.
  void follow(const Motion& motion) { cables_.follow(motion); }

  /// Adds to `work` only what `stepCost` does not foresee.
  void solve(float seconds, Motion& motion, Memory& memory, Work& work) {
    if (--memory.stepsToBending < 0) {
      bending_.solve(motion.x, memory.bending);
      memory.stepsToBending = bendingPeriod_ - 1;
    }
    stretch_.solve(motion.x, memory.stretch);
    elbows_.solve(motion, 1 / seconds, memory.elbows);
    volumes_.solve(motion, 1 / seconds, memory.volumes);
    links_.solve(motion, 1 / seconds, memory.links);
    limits_.solve(motion, 1 / seconds, work);
    cables_.solve(seconds, firmness_, motion, memory.cables, work);
  }

  [[nodiscard]] const Stretch& stretch() const { return stretch_; }
  [[nodiscard]] Work stepCost() const { return otherCost() + bending_.sweepCost() / bendingPeriod_; }

 private:
  [[nodiscard]] Work otherCost() const {
    return stretch_.sweepCost() + elbows_.sweepCost() + volumes_.sweepCost() + links_.sweepCost() +
           limits_.sweepCost() + cables_.sweepCost();
  }

  int bendingPeriod_;
  Bending bending_;
  Stretch stretch_;
  Elbows elbows_;
  Volumes volumes_;
  Links links_;
  Limits limits_;
  Cables cables_;
  std::span<const float> firmness_;
};

}  // namespace pleat::realtime
