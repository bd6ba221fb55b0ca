// The stretch of cables. A segment's length depends only on its neighbours' pulls, so one sparse solve
// (Goldenthal et al. 2007) gives the true stiffness at any substep. A light node cannot pass a load on to a
// join, so every attachment on a cable is in the same solve. That holds for rigging of any shape, whatever
// hangs from it.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "realtime/attachments/attachment.hpp"
#include "realtime/dynamics/constraint_system.hpp"

namespace pleat::realtime {

class Cables {
 public:
  struct SegmentMemory {
    double extension = 0;  // m, as the last solve left it. Damping acts on the change since, contacts' too.
    double slack = 0;      // m, that its rest length has for now; see `stiffen`.
  };
  using Memory = std::vector<SegmentMemory>;

  /// The `attachments` must outlive this.
  Cables(const Model& model, const Particles& particles, std::span<const Attachment> attachments);

  /// Call once the attachments have been solved. They stay as they are then.
  void solve(float seconds, Motion& motion, Memory& memory);
  void forget(const Motion& motion, std::span<const char> marked, Memory& memory) const;
  /// When the substep shortens by this `ratio`. The next solve turns what contacts have added to an extension
  /// into speed, which would be more in a shorter substep. So the rest length takes up the excess for a
  /// while.
  void stiffen(double ratio, const Motion& motion, Memory& memory) const;
  /// J, that they hold at substeps of `seconds`.
  [[nodiscard]] double energy(const Motion& motion, const Memory& memory, double seconds);

  /// The most tension since the last call, over what the substep lets a node bear without ringing sideways.
  double takeOverload() { return std::exchange(overload_, 0); }

  /// Without the solve, which counts its own.
  [[nodiscard]] Work sweepCost() const { return cost::kCableSegment * countOf(segments_); }

 private:
  /// It is the system's row of the same number.
  struct Segment {
    Edge particles{}, nodes{};
    const Material* material = nullptr;
    double length = 0;      // m, at rest.
    double compliance = 0;  // m/N

    // The rest is worked out anew in each substep.
    double extension = 0;    // m
    double give = 0;         // 1/kg: what the material leaves of the error, per pull.
    double error = 0;        // m; what the material wants to shorten by,
    double beyondLimit = 0;  // and what the limit does.
    bool atLimit = false;
  };

  [[nodiscard]] double extensionOf(int segment, const Motion& motion, const Memory& memory) const;
  /// Each tie has three rows, after those of the segments.
  [[nodiscard]] int rowOf(int tie, int axis) const { return countOf(segments_) + 3 * tie + axis; }
  void measure(const Motion& motion, const Memory& memory, double seconds);
  void centreCompressed(const Motion& motion, const Memory& memory, double seconds);
  void findErrors(double seconds, const Memory& memory);
  bool reviseLimits();
  bool reviseTies();
  bool steadyNodes();

  const Particles& particles_;
  std::vector<Segment> segments_;
  std::vector<const Attachment*> ties_;  // Those that hold a cable.
  ConstraintSystem system_;
  std::vector<double> neededMasses_;  // kg per node; see `steadyNodes`.
  double leastGive_;                  // 1/kg. Rigid for anything in the scene, yet finite if rows conflict.
  double overload_ = 0;
};

}  // namespace pleat::realtime
