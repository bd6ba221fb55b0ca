// The forces of bending cloth (model/plate.hpp), four hinges at a time.
//
// How each fold is shared between its two facets is kept from call to call, and gets one round of Jacobi's
// iteration towards equal moments. Until it has settled the cloth is a little stiffer, which only takes
// energy out.
#pragma once

#include <span>
#include <vector>

#include "model/plate.hpp"
#include "realtime/dynamics/bending_solve.hpp"
#include "realtime/dynamics/error_estimate.hpp"
#include "realtime/dynamics/viscoelastic.hpp"
#include "realtime/support/colouring.hpp"
#include "realtime/support/particles.hpp"
#include "realtime/support/work.hpp"

namespace pleat::realtime {

class Bending {
 public:
  struct HingeMemory {
    Float4 shift;  // m of fold, from the second facet to the first.
    StressHistory<Float4> moment;
  };
  using Memory = std::vector<HingeMemory>;

  /// Adds to `solves` one for each sheet that is too stiff to be stepped explicitly.
  Bending(const Model& model, const Particles& particles, ErrorEstimate& errors,
          std::vector<BendingSolve>& solves);

  // These are as in Membrane.
  void tune(StepSize step);
  void forget(const Points& x, std::span<const char> marked, Memory& memory);
  void addImpulses(const Points& x, float seconds, Memory& memory, Points& impulses);
  void report(ErrorEstimate& errors) const;
  [[nodiscard]] double energy(const Points& x, const Memory& memory);

  /// 1/s: the rate of calls at which most of every sheet that is stepped explicitly is true.
  [[nodiscard]] double typicalRate() const { return typicalRate_; }
  [[nodiscard]] Work sweepCost() const { return cost::kHingeBatch * countOf(hinges_); }

 private:
  struct HingeBatch {
    std::array<Addresses, 4> particles;  // Per lane.
    std::array<Float4, 4> weights;       // Of the first particles, of the second, and so on.
    std::array<Quad, 2> sides;           // Where in `shares_` its two facets have it.
    Float4 restFold, largestFold, firstShare;
    Float4 shiftCompliance;  // m/N
    Viscoelastic law;
    Lanes bisector;  // As last measured.
  };
  struct HingeConstants {
    Float4 damping, leastGain, trueRate;
  };
  /// The matrices are symmetric: 00, 11, 22, 01, 02, 12.
  struct FacetBatch {
    std::array<Float4, 6> stiffness;
    Float4 trueRate;  // Zero in a sheet that has a direct solve.
    Float4 shown = 1;
    std::array<int, 4> bins{};
  };
  struct Setup;

  void layOut(const Setup& setup, int particleCount);
  void measure(const Points& x, const Memory& memory);
  /// The moments of the hinges' first and second facets, N.
  [[nodiscard]] std::array<Float4, 2> momentsOf(const HingeBatch& batch) const;
  [[nodiscard]] Float4 doubledEnergyOf(int facets) const;

  Colouring colouring_;
  std::vector<HingeBatch> hinges_;
  std::vector<HingeConstants> constants_;
  std::vector<FacetBatch> facets_;
  /// For the first, second and third sides of each batch of facets. Empty lanes of hinges use the last.
  std::vector<Float4> shares_, moments_;
  double typicalRate_ = 0;
};

}  // namespace pleat::realtime
