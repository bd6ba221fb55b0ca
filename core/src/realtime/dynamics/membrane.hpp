// The forces of stretching cloth, from constant-strain triangles (model/membrane.hpp), four at a time. With
// the deformation gradient F and the second Piola–Kirchhoff stress S, corner i feels
//
//   fᵢ = −area F S ∇Nᵢ,   where Nᵢ is its linear shape function.
//
// Explicit forces overshoot, since the six triangles round a vertex all push it at once. So each triangle
// measures itself at x + c h v + θ h² f / m, where f is the force of the triangles before it. That is one
// Gauss–Seidel sweep of Newmark's implicit method (Newmark 1959), and halves the substeps that a stiffness
// needs.
//
// On average a triangle comes after half of its neighbours, whose pull adds to the strain that it measures.
// So under a steady load the mesh would seem stiffer than it is, by ½ θ h² times the compliance that the
// triangle has from its corners' inertia. Each triangle is made softer by just that.
#pragma once

#include <span>
#include <vector>

#include "model/membrane.hpp"
#include "realtime/dynamics/error_estimate.hpp"
#include "realtime/dynamics/handover.hpp"
#include "realtime/dynamics/viscoelastic.hpp"
#include "realtime/support/colouring.hpp"
#include "realtime/support/particles.hpp"
#include "realtime/support/work.hpp"

namespace pleat::realtime {

class Membrane {
 public:
  /// As in MembraneTriangle.
  struct RestShape {
    Float4 p, q, r;
  };
  struct BatchMemory {
    StressHistory<Tensor2<Float4>> stress;
    RestShape rest;       // For now; see `stiffen`.
    Float4 shown = 1;     // The fraction of the modulus for which that holds.
    Float4 regained = 1;  // The fraction of that which it has for now; see `stiffen`.
  };
  using Memory = std::vector<BatchMemory>;

  Membrane(const Model& model, const Particles& particles, ErrorEstimate& errors);

  /// Call before the first substep, and whenever the substep or the masses have changed.
  void tune(StepSize step);

  /// After `tune`. A strained triangle that simply became stiffer would gain energy. So it keeps its stress,
  /// and its rest shape takes up the strain that this does not need. One that is crushed too far for that
  /// stays softer. `recover` takes both back, but for the fraction `kept`.
  void stiffen(const Points& x, Memory& memory) const;
  void recover(Float4 kept, Memory& memory) const;
  /// Makes damping overlook how the marked particles came to be at `x`.
  void forget(const Points& x, std::span<const char> marked, Memory& memory) const;

  // These are as in Elasticity.
  void handOver(const Memory& memory, Handover& bodies) const;
  [[nodiscard]] Memory takeUp(const Handover& earlier) const;

  /// Adds force × substep to the motion's impulses.
  void addImpulses(Motion& motion, Memory& memory);

  /// Reports the strains of the last substep.
  void report(const Memory& memory, ErrorEstimate& errors) const;

  /// J
  [[nodiscard]] double energy(const Points& x, const Memory& memory) const;

  [[nodiscard]] Work sweepCost() const { return cost::kTriangleBatch * countOf(batches_); }

 private:
  /// What every substep reads.
  struct Batch {
    std::array<Addresses, 3> corners;
    Float4 poisson, buckling;
    Float4 strength;  // The modulus that is used × area × substep, N·m·s.
    Viscoelastic law;

    /// ∂x/∂u and ∂x/∂v, where `positionAt` gives a particle's position from its Address.
    template <class PositionAt>
    [[nodiscard]] std::array<Lanes, 2> tangents(const RestShape& rest, const PositionAt& positionAt) const;
  };
  /// The rest.
  struct Constants {
    RestShape rest;
    Float4 rigidity;  // Modulus × area, J.
    Float4 buckling, damping, leastGain, trueRate;
    Float4 stiffening;  // 1/s²; times the substep squared, what the sweep takes from 1 / `shown`.
    Float4 shown = 1;   // The fraction of the modulus that the mesh shows at this substep,
    Float4 used = 1;    // and the one that the triangle uses for that.
    std::array<int, 4> bins{};
  };

  /// Where the triangles take a particle to be: position + impulse × perImpulse.
  struct Forecast {
    Point position;
    Float4 perImpulse;  // s/kg, in every lane: θ h / m.
  };

  [[nodiscard]] Tensor2<Float4> metricAt(int batch, const Points& x, const RestShape& rest) const;
  [[nodiscard]] MembraneResponse<Float4> responseTo(int batch, const Tensor2<Float4>& metric,
                                                    Float4 buckling) const;
  [[nodiscard]] MembraneResponse<Float4> responseAt(int batch, const Points& x, const RestShape& rest) const;
  [[nodiscard]] Float4 stableFractionOf(int batch, const RestShape& rest) const;
  /// Calls `visit(batch, lane, body, triangle of that body)`.
  template <class Visit>
  void forEachTriangle(const Visit& visit) const;
  void addRange(int from, int to, BatchMemory* memory, Point* impulses) const;

  const Particles& particles_;
  std::vector<int> firstOfBody_{0};  // Among the triangles, and one past the last.
  Colouring colouring_;
  std::vector<Batch> batches_;
  std::vector<Constants> constants_;
  std::vector<Weave<Float4>> weaves_;  // Per batch, or empty if all cloth is isotropic.
  std::vector<Forecast> forecasts_;    // Per particle.
  float lead_ = 0;                     // s: c h
};

}  // namespace pleat::realtime
