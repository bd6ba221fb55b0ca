// The stretch of cables. A segment's length depends only on its neighbours' pulls, so one sparse solve
// (Goldenthal et al. 2007) gives the true stiffness at any substep. A light node cannot pass a load on to a
// join, so every attachment on a cable is in the same solve. That holds for rigging of any shape, whatever
// hangs from it. Some cables bend in this solve too; see ImplicitBending.
#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "realtime/attachments/attachment.hpp"
#include "realtime/dynamics/constraint_system.hpp"
#include "realtime/dynamics/implicit_bending.hpp"

namespace pleat::realtime {

class Cables {
 public:
  struct SegmentMemory {
    double extension = 0;  // m, as the last solve left it. Damping acts on the change since, contacts' too.
    double slack = 0;      // m, that its rest length has for now; see `stiffen`.
  };
  struct Memory {
    std::vector<SegmentMemory> segments;
    ImplicitBending::Memory joints;

    void archive(auto& archive) { archive(segments, joints); }
  };

  /// The `attachments` must outlive this. The `stiff` bodies bend implicitly.
  Cables(const Model& model, const Particles& particles, std::span<const Attachment> attachments,
         std::span<const int> stiff);

  /// Call once the attachments have been solved. They stay as they are then.
  void solve(float seconds, Motion& motion, Memory& memory);
  void forget(const Motion& motion, std::span<const char> marked, Memory& memory) const;
  /// When the substep shortens by this `ratio`. The next solve turns what contacts have added to an extension
  /// into speed, which would be more in a shorter substep. So the rest length takes up the excess for a
  /// while.
  void stiffen(double ratio, const Motion& motion, Memory& memory) const;
  // These are as in Elasticity.
  void handOver(const Memory& memory, Handover& bodies) const { bending_.handOver(memory.joints, bodies); }
  [[nodiscard]] Memory takeUp(const Motion& motion, const Handover& earlier) const;

  /// J, that they hold at substeps of `seconds`.
  [[nodiscard]] double energy(const Motion& motion, const Memory& memory, double seconds);

  /// The most load since the last call, over what the substep lets a node bear without ringing sideways, or
  /// a stiff cable without a dent.
  double takeOverload(const Motion& motion, const Memory& memory) {
    return std::max(std::exchange(overload_, 0), bending_.overload(motion, memory.joints, 0));
  }

  /// Without the solve, which counts its own.
  [[nodiscard]] Work sweepCost() const {
    return cost::kCableSegment * countOf(segments_) + cost::kImplicitJoint * bending_.jointCount();
  }

 private:
  /// It is the system's row of the same number.
  struct Segment {
    Edge particles{}, nodes{};
    const Material* material = nullptr;
    double length = 0;         // m, at rest.
    double compliance = 0;     // m/N
    int joint = -1, side = 0;  // If it bends implicitly: one of its joints, and which segment of that it is.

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
  /// m: the span along which a segment is measured and pulled, `lead` seconds after the last solve.
  [[nodiscard]] Vec3d bearingOf(int segment, const Motion& motion, const Memory& memory, double lead) const;
  void measure(const Motion& motion, const Memory& memory, double lead, double seconds);
  void centreCompressed(const Motion& motion, const Memory& memory, double seconds);
  void findErrors(double seconds, const Memory& memory);
  bool reviseLimits();
  bool reviseTies();
  /// kg, of each of its nodes, for its pull in the last solve.
  [[nodiscard]] double neededMassOf(int segment) const;
  bool steadyNodes();

  const Particles& particles_;
  std::vector<Segment> segments_;
  std::vector<const Attachment*> ties_;  // Those that hold a cable.
  ImplicitBending bending_;
  ConstraintSystem system_;
  std::vector<double> neededMasses_;  // kg per node; see `steadyNodes`.
  double leastGive_;                  // 1/kg. Rigid for anything in the scene, yet finite if rows conflict.
  double overload_ = 0;
};

}  // namespace pleat::realtime
