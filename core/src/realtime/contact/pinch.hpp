// Finds where obstacles pinch a body: a chain of closed contacts leads from one to another that faces it.
//
// No positions then satisfy all the contacts, and projecting each in full would rattle the body out of the
// grip. So what is pinched is treated as compressed. Its contacts stop pushing beyond the gentle recovery of
// overlap, and their friction bears on the whole overlap. A moving obstacle stops where that is
// kAllowedPenetration.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "base/disjoint_sets.hpp"
#include "realtime/attachments/obstacles.hpp"
#include "realtime/contact/contact_law.hpp"

namespace pleat::realtime {

class Pinches {
 public:
  Pinches(const Particles& particles, const Obstacles& obstacles)
      : particles_(particles),
        obstacles_(obstacles),
        clumps_(particles.firstObstacle),
        pinched_(particles.rest.size()) {}

  /// `penetrationRatio` is as Contacts::finish leaves it.
  void find(std::span<const ClosedContact> contacts, std::span<const float> penetrationRatio,
            const Points& x);

  /// What holds the moving obstacles back.
  [[nodiscard]] const std::vector<Stop>& stops() const { return stops_; }
  /// Per particle: 1 if it is compressed, or else 0.
  [[nodiscard]] const std::vector<float>& pinched() const { return pinched_; }
  [[nodiscard]] bool any() const {
    return std::ranges::any_of(penetrations_, [](const PenetrationSum& s) { return s.count > 0; });
  }

 private:
  /// An obstacle pressing on a clump: a set of particles that contacts connect.
  struct Press {
    int clump;
    int order;
    Stop stop;
    float penetrationRatio;
    float gap;  // m
    std::optional<int> opponent{};
  };
  /// The penetration ratios of all that one obstacle pinches.
  struct PenetrationSum {
    float sum = 0, count = 0;
  };

  void listPresses(std::span<const ClosedContact> contacts, std::span<const float> penetrationRatio,
                   const Points& x);
  /// The obstacle that faces it, if any. The parts of one rigid figure never close on each other, and do not
  /// count.
  [[nodiscard]] std::optional<int> opponentOf(const Press& press) const;
  [[nodiscard]] Stop stopFor(const Press& press, int opponent) const;

  const Particles& particles_;
  const Obstacles& obstacles_;
  DisjointSets clumps_;
  std::vector<Press> presses_;
  std::vector<Press> totals_;  // The summed push of each obstacle on each clump.
  std::vector<PenetrationSum> penetrations_;
  std::vector<Stop> stops_;
  std::vector<float> pinched_;
};

}  // namespace pleat::realtime
