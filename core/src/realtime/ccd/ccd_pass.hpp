// Continuous collision detection (CCD) and its repair, which carry the guarantee. Given a state x₀ without
// crossings and a proposed next one x₁, it leaves an x₁ for which no pair touches on x₀ + t (x₁ − x₀), or
// else rejects the proposal. As in Bridson, Fedkiw and Anderson 2002, it tests, pushes the hits apart and
// tests again, and has a fail-safe for the end.
#pragma once

#include <vector>

#include "realtime/attachments/pins.hpp"
#include "realtime/broad_phase/verlet_skin.hpp"
#include "realtime/ccd/detector.hpp"

namespace pleat::realtime {

class CcdPass {
 public:
  struct Verdict {
    bool accepted = false;
    int rounds = 0;        // Of repair.
    float push = 0;        // In repair scales: the furthest that the repair moved a particle.
    bool crowded = false;  // It gave up for the work that it would have taken.
    bool stopped = false;  // Something was put back where it started.
  };

  CcdPass(const Particles& particles, const Surface& surface, Pins& pins, Obstacles& obstacles,
          ExemptPairs& exempt);

  /// Exempts the pairs that touch at `x`, and have one of the `parts` in them.
  void exemptTouching(const Points& x, std::span<const int> parts) {
    exempt_.add(detector_.touchingPairs(x, parts));
  }
  /// After the origin has moved: every pair is tested anew.
  void forgetPositions() { verletSkin_.reset(); }

  /// Repairs `end`, and rejects it if that fails or would take `workDone` past `limit`.
  Verdict repair(const Motion& start, Motion& end, Work limit);

  /// Lets the last verdict stand, and takes away the speed at which its hits close.
  void commit(Motion& end);

  /// Exchanges the positions in `end` with those from before the repair.
  void swapProposed(Motion& end) {
    end.x.swap(proposed_);
    end.rigids.swap(proposedRigids_);
  }

  /// After a rejection that cannot be answered by trying again: pins give way, and then whatever is still
  /// stuck stops at `start`. This always succeeds.
  Verdict insist(const Motion& start, Motion& end);

  /// Ends the exemption of pairs that have come apart.
  void reviewExemptions(const Points& x);

  /// Of the last verdict: the pairs that should become contacts, and a flag for each particle that it moved.
  [[nodiscard]] const std::vector<Pair>& near() const { return near_; }
  [[nodiscard]] const std::vector<char>& moved() const { return moved_; }
  [[nodiscard]] const VerletSkin& verletSkin() const { return verletSkin_; }

  void archive(auto& archive) { archive(verletSkin_, detector_, stoppedBefore_, nearAtStart_); }

 private:
  struct Attempt {
    const Motion& start;
    Motion& end;
    Work limit;
  };

  [[nodiscard]] std::span<Hit> freshHits() { return std::span(hits_).subspan(firstFresh_); }
  void markWhatMoved(const Points& end);
  void detect(Attempt& attempt);
  [[nodiscard]] bool isClear() const { return complete_ && firstFresh_ == hits_.size(); }
  void repairRounds(Attempt& attempt, float maxRepairDistance);
  void loosenPins(float maxFreeWeight);

  const Particles& particles_;
  const Surface& surface_;
  Pins& pins_;
  Obstacles& obstacles_;
  ExemptPairs& exempt_;
  Margins margins_;
  VerletSkin verletSkin_;
  Detector detector_;

  Verdict verdict_;
  bool stoppedBefore_ = false;  // In the last collision step that was accepted.
  Points proposed_;
  std::vector<RigidMotion> proposedRigids_;
  std::vector<Hit> hits_;
  std::size_t firstFresh_ = 0;  // Where the hits of the last look begin.
  bool complete_ = false;       // Whether that look ran to its end.
  std::vector<Pair> near_, nearAtStart_;
  std::vector<char> leftSkin_, pushed_, moved_;  // Per particle.
};

}  // namespace pleat::realtime
