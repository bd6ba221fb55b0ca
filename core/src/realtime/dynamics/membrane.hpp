// The forces of stretching cloth, from constant-strain triangles (model/membrane.hpp), four at a time. With
// the deformation gradient F and the second Piola–Kirchhoff stress S, corner i feels
//
//   fᵢ = −area F S ∇Nᵢ,   where Nᵢ is its linear shape function.
#pragma once

#include <span>
#include <vector>

#include "model/membrane.hpp"
#include "realtime/dynamics/error_estimate.hpp"
#include "realtime/dynamics/viscoelastic.hpp"
#include "realtime/support/colouring.hpp"
#include "realtime/support/particles.hpp"
#include "realtime/support/work.hpp"

namespace pleat::realtime {

class Membrane {
 public:
  struct BatchMemory {
    StressHistory<Tensor2<Float4>> stress;
    Tensor2<Float4> excused;  // The part of the metric that has no stress for now; see `stiffen`.
  };
  using Memory = std::vector<BatchMemory>;

  Membrane(const Model& model, const Particles& particles, ErrorEstimate& errors);

  /// Call before the first substep, and whenever the substep has changed.
  void tune(StepSize step);

  /// After `tune` has shortened the substep from `earlier`. A strained triangle that simply became stiffer
  /// would gain energy. So it keeps its stress, and the strain that this does not need is excused, until
  /// `recover` takes it back.
  void stiffen(const Points& x, StepSize earlier, Memory& memory) const;
  static void recover(float seconds, Memory& memory);
  /// Makes damping overlook how the marked particles came to be at `x`.
  void forget(const Points& x, std::span<const char> marked, Memory& memory) const;

  /// Adds force × substep to `impulses`.
  void addImpulses(const Points& x, Memory& memory, Points& impulses) const;

  /// Reports the strains of the last substep.
  void report(const Memory& memory, ErrorEstimate& errors) const;

  /// J
  [[nodiscard]] double energy(const Points& x, const Memory& memory) const;

  [[nodiscard]] Work sweepCost() const { return cost::kTriangleBatch * countOf(batches_); }

 private:
  /// What every substep reads.
  struct Batch {
    std::array<Addresses, 3> corners;
    Float4 p, q, r;
    Float4 poisson, buckling;
    Float4 strength;  // Shown modulus × area × substep, N·m·s.
    Viscoelastic law;

    /// ∂x/∂u and ∂x/∂v.
    [[nodiscard]] std::array<Lanes, 2> tangents(const Point* x) const;
  };
  /// The rest.
  struct Constants {
    Float4 rigidity;  // Modulus × area, J.
    Float4 buckling, damping, leastGain, trueRate;
    Float4 shown = 1;  // The fraction of the modulus that the substep allows.
    std::array<int, 4> bins{};
  };

  [[nodiscard]] MembraneResponse<Float4> responseOf(int batch, const Tensor2<Float4>& metric) const;
  [[nodiscard]] MembraneResponse<Float4> responseAt(int batch, const Points& x,
                                                    const Tensor2<Float4>& excused) const;
  void addRange(int from, int to, const Point* x, BatchMemory* memory, Point* impulses) const;

  Colouring colouring_;
  std::vector<Batch> batches_;
  std::vector<Constants> constants_;
  std::vector<Weave<Float4>> weaves_;  // Per batch, or empty if all cloth is isotropic.
};

}  // namespace pleat::realtime
