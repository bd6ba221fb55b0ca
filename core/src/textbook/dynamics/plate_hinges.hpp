// A sheet's hinges (model/plate.hpp) as elements.
//
// The moment at one hinge depends on the folds of its neighbours, and more faintly on theirs. Each element
// has a stiffness that bounds the plate's, and its rest is moved so that it gives the plate's moment.
#pragma once

#include <span>
#include <vector>

#include "model/plate.hpp"
#include "textbook/dynamics/element.hpp"

namespace pleat {

class PlateHinges {
 public:
  /// Appends the hinges to `elements`. `damping` is in seconds.
  PlateHinges(Plate plate, double damping, std::vector<Element>& elements);

  /// Makes its own elements give the plate's forces at `x` and `v`.
  void setRests(const Vectors& x, const Vectors& v, std::span<Element> elements) const;
  /// J
  [[nodiscard]] double energy(const Vectors& x, std::span<const Element> elements) const;

 private:
  /// N per hinge, for these changes in the folds.
  [[nodiscard]] std::vector<double> moments(std::span<const double> folds) const;

  Plate plate_;
  double damping_;
  std::size_t first_;  // Of its elements.
};

}  // namespace pleat
