// The bending of stiff cables that have corners, as rows in the solve of their stretch (compare Deul et al.
// 2018). That is linearly implicit Euler, so the stiffness is true at any substep.
//
// A joint between the unit tangents t and t′ has the turn d = t′ − t, and the energy ½ k (|d| − restTurn)².
// It has two rows. The first is along d, with the stiffness k. The second is out of the plane of the bend,
// where the energy's second derivative is
//
//   σ k,   σ = (|d| − restTurn) / |d|.
//
// So a straight joint is equally stiff both ways, and a corner swings freely but for the geometric stiffness
// of its load (Tournier et al. 2015).
//
// A linear solve misses a corner's angle by the square of what it has moved. To close that in the next
// substep would swing a whole leg of the wire, with far more energy than the move had. So the excess of each
// turn is not measured, but summed from J Δx, which cannot add energy whatever J is. What the sum drifts by
// is won back slowly (Baumgarte 1972).
#pragma once

#include <array>
#include <span>
#include <vector>

#include "model/rod.hpp"
#include "realtime/dynamics/constraint_system.hpp"
#include "realtime/dynamics/handover.hpp"

namespace pleat::realtime {

class ImplicitBending {
 public:
  using Spans = std::array<Vec3d, 2>;  // Of a joint's two segments.

  /// As the last solve left it.
  struct JointMemory {
    Spans spans;      // m
    Spans rates;      // m/s, at which that solve saw them change.
    Vec3d excess;     // Of d, over the rest turn.
    Vec3d drift;      // What the measured excess has beyond that.
    double load = 0;  // Its moment, over the stiffness and damping that it had in that substep.

    /// m: a segment's span `lead` seconds later, if nothing but its own speed moved it.
    [[nodiscard]] Vec3d foreseen(int side, double lead) const { return spans[side] + rates[side] * lead; }
  };
  using Memory = std::vector<JointMemory>;

  /// Gives the body's joints their rows.
  void add(const Model& model, int body, ConstraintSystem& system);

  /// Sets those rows for a substep of `seconds`.
  void linearise(const Motion& motion, const Memory& memory, double seconds, ConstraintSystem& system);
  /// The same for Cables::energy: undamped, so that their error is the excess.
  void lineariseUndamped(const Motion& motion, const Memory& memory, double seconds,
                         ConstraintSystem& system);
  /// After the solve.
  void remember(const Motion& motion, double seconds, const ConstraintSystem& system, Memory& memory) const;

  /// Contacts push single nodes, and so dent a cable until the next solve. This is the square of the deepest
  /// dent over what is allowed, `lead` seconds after the last solve.
  [[nodiscard]] double overload(const Motion& motion, const Memory& memory, double lead) const;

  // These are as in Cables. What they overlook becomes drift.
  void forget(const Motion& motion, std::span<const char> marked, Memory& memory) const;
  void stiffen(double ratio, const Motion& motion, Memory& memory) const;

  // These are as in Elasticity. A new island must not take the drift for a bend.
  void handOver(const Memory& memory, Handover& bodies) const;
  [[nodiscard]] Memory takeUp(const Motion& motion, const Handover& earlier) const;

  /// Of a joint's first row, in this substep.
  [[nodiscard]] double giveOf(int joint, const ConstraintSystem& system) const {
    return system.rows()[joints_[joint].firstRow].give;
  }
  [[nodiscard]] int jointCount() const { return countOf(joints_); }
  [[nodiscard]] const std::array<int, 3>& particlesOf(int joint) const {
    return joints_[joint].rod.particles;
  }

 private:
  struct Joint {
    RodJoint rod;
    double damping = 0;        // s
    double allowedDent = 0;    // m: the tolerated error.
    int body = 0, number = 0;  // That is among its body's joints.
    int firstRow = 0, firstTerm = 0;

    // The rest is worked out anew in each substep.
    std::array<Vec3d, 2> axes{};     // Of its rows,
    std::array<double, 2> excess{};  // and along them.
    double swing = 0;                // |σ|

    /// J is taken `lead` seconds after the last solve, and `lag` is the damping.
    void setRows(const Motion& motion, const JointMemory& memory, double lead, double seconds, double lag,
                 ConstraintSystem& system);
  };

  std::vector<Joint> joints_;
};

}  // namespace pleat::realtime
