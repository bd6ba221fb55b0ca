// Finds the contacts of cables, springs and rigid bodies, which touch by their edges and points as much as by
// their faces. It is CCD's broad phase with a longer reach, run on the expected motion.
#pragma once

#include <optional>
#include <span>

#include "realtime/broad_phase/candidates.hpp"

namespace pleat::realtime {

class PairSearch {
 public:
  PairSearch(const Particles& particles, const Surface& surface);

  /// As ContactSearch::find.
  bool find(const Points& start, const Points& end, Work limit);
  void outdatePart(int part);

  [[nodiscard]] std::span<const Quad> found(PairKind kind) const { return found_[static_cast<int>(kind)]; }

  void archive(auto& archive) {
    if (candidates_) archive(*candidates_);
  }

 private:
  template <PairKind Kind>
  void keepNear(const Points& start, const Points& end);

  const Particles& particles_;
  std::optional<Candidates> candidates_;  // None if every body has prisms.
  std::array<Worklist<Quad>, 2> found_;
};

}  // namespace pleat::realtime
