// The direct solve that lets stiff sheets and cables bend truly at an ordinary substep.
//
// Bending rings as the inverse square of the cell, so explicit substeps would have to be thousands of times
// shorter. It acts on a smoothed shape y instead, to which each particle is tied by a spring that the substep
// h can just follow. With s = α h², the energy W becomes
//
//   W(y) + |x − y|²_M / (2 s),   y = P x + z,   P = (M + s K)⁻¹ M,
//
// where K is a constant matrix that is at least as stiff as the body (Bergou et al. 2006), and is factored
// only when h or the pins change. The force is this energy's gradient, as in the mollified impulse method
// (García-Archilla, Sanz-Serna and Skeel 1998). K has no part in a translation, so momentum is kept.
//
// K is too stiff, so each solve also moves the offset z a step down that energy. At rest the body is then
// where its true stiffness puts it, but for s × each particle's acceleration by the other forces.
//
// P shrinks a cable that is smoothly curved at rest. So its turns and its springs are measured from what P
// makes of its rest shape. It has no z, which would not turn with it, and which it does not need, since its K
// is exact.
//
// P would make a sharp corner into several bends that swing on their own, so such a cable is left to
// ImplicitBending. A sheet that is curved at rest would need a z that turns with it, and is stepped
// explicitly.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "realtime/dynamics/skyline.hpp"
#include "realtime/support/particles.hpp"
#include "realtime/support/work.hpp"

namespace pleat::realtime {

/// rad. A body whose joints or hinges all turn by less at rest is straight or flat, but for the rounding of a
/// file with six decimals.
constexpr double kStraight = 1e-3;

/// A term of K: stiffness × weights weightsᵀ. A stencil of three particles has a last weight of zero.
struct Stencil {
  Quad particles{};
  std::array<double, 4> weights{};
  double stiffness = 0;  // N/m
};

class BendingSolve {
 public:
  /// Of the body at rest.
  enum class Shape : std::uint8_t { Flat, SmoothCable };

  struct ParticleMemory {
    Point offset;  // m: z.
    /// m, by which its spring is longer for now. A stretched spring that simply became stiffer would gain
    /// energy. A curved cable's springs turn with it, so they have only a length, in the first lane.
    Point slack;
  };
  using Memory = std::vector<ParticleMemory>;

  /// `gain` is what damping multiplies the stiffness by, at most.
  BendingSolve(const Model& model, const Body& body, std::vector<Stencil> stencils, double gain, Shape shape);

  /// Call before the first solve, and whenever h or the pinned particles have changed. Any shorter substep
  /// may be taken with it, which leaves the energy as it is. It uses up what `smooth` has left in `smoothed`.
  void tune(double seconds, const Particles& particles, const Points& x, Points& smoothed, Memory& memory);

  /// After `tune`, for a cable that is curved: smooths its rest shape in `rest`.
  void smoothRest(Points& rest);

  /// Moves the body's particles in `x` on by `v` × `lead` seconds, which damps their springs.
  void lookAhead(Points& x, const Points& v, float lead) const;
  /// Moves them to y.
  void smooth(Points& x, const Memory& memory);
  /// After `smooth`: J, in the springs.
  [[nodiscard]] double springEnergy() const;
  /// After `smooth`: replaces the `impulses` that bending gives y in `seconds` by those on the particles, but
  /// for those that its pins bear.
  void solve(Points& impulses, double seconds, Memory& memory);

  /// 1/s, after `smooth`: the rate of solves that would keep the springs within the tolerance.
  [[nodiscard]] double neededRate() const;

  /// The mean number of entries in a row of the factor.
  [[nodiscard]] double bandwidth() const {
    return static_cast<double>(matrix_.entryCount()) / countOf(masses_);
  }
  [[nodiscard]] Work cost() const { return 2 * cost::kMatrixEntry * static_cast<Work>(matrix_.entryCount()); }

  void archive(auto& archive) { archive(matrix_, masses_, seconds_, error_); }

 private:
  void keepForces(double ratio, Points& smoothed, Memory& memory);
  void keepStretches(double ratio, const Points& rest, const Points& x, Memory& memory);
  /// Sets `kinks_` to x − P x.
  void findKinks(const Points& x);
  /// s²: the s above.
  [[nodiscard]] double compliance() const { return weight_ * seconds_ * seconds_; }

  std::vector<Stencil> stencils_;
  std::vector<Quad> rows_;  // Per stencil: those of its particles.
  Skyline matrix_;          // M + s K
  Shape shape_;
  double weight_;                  // α
  double allowed_;                 // m
  double allowedEnergy_;           // J: what would lift the island by that.
  std::vector<double> masses_;     // kg per row; zero if pinned.
  std::vector<Vec3d> kinks_;       // m per row: how far its spring is stretched.
  std::vector<double> restKinks_;  // m per row: that spring's rest length.
  std::vector<double> stretches_;  // m per row: how much longer it is, if it has one.
  std::vector<Vec3d> velocities_;  // m/s per row.
  double seconds_ = 0;             // The h that it is factored for.
  double error_ = 0;               // m: the longest spring of the last solve.
};

}  // namespace pleat::realtime
