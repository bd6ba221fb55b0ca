// Strain limits and rigid joins, restored after the integrator with the least movement of mass.
//
// All are solved together, by Newton's method on a stiff penalty (after Goldenthal et al. 2007). Correcting
// one edge at a time would need thousands of sweeps to pass a heavy load along a light cable.
#pragma once

#include <span>
#include <vector>

#include "model/model.hpp"
#include "textbook/dynamics/integrator.hpp"

namespace pleat {

class LengthLimits {
 public:
  explicit LengthLimits(const Model& model);

  /// Edits a motion that ends at `time`. Returns false if something is still too long. `held` are
  /// further elements, which may be neither longer nor shorter than their rest.
  bool enforce(const Step& step, double time, std::span<const Element> held, Motion& motion);

  /// The strain limits, each with its greatest length as its rest.
  [[nodiscard]] std::vector<Element> strainLimits() const;

  /// Makes the joins close from the gaps that they have at `x` and `time`.
  void resume(const Vectors& x, double time);

  void archive(auto& archive) {
    for (Limit& limit : limits_) archive(limit.element.rest);
  }

 private:
  struct Limit {
    Element element;       // Its rest is the most that it may measure.
    double tolerance = 0;  // m
    double closing = 0;    // m/s at which that falls to zero.
    bool twoSided = false;

    [[nodiscard]] double violation(const Vectors& x) const;
  };

  static double cost(const Mobility& mobility, const std::vector<Limit>& limits, const Vectors& wanted,
                     const Vectors& x);

  std::vector<Limit> limits_;
  LinearSystem system_;
};

}  // namespace pleat
