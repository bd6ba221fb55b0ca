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
  /// Adds those forces to `f`, wherever the rests were last set.
  void addForces(const Vectors& x, const Vectors& v, std::span<const Element> elements, Vectors& f) const;
  /// J
  [[nodiscard]] double energy(const Vectors& x, std::span<const Element> elements) const;

 private:
  /// One step of the relaxation. The fold that a hinge should move from its first facet to its second is
  /// Σ weight × share, over the three sides of each.
  struct Balance {
    std::array<int, 2> sides{}, firstSides{};  // Its own, and where those of its two facets begin.
    std::array<std::array<double, 3>, 2> weights{};
  };

  /// m: the change in hinge k's fold, with its rate times the damping, which then follows the same law.
  [[nodiscard]] double dampedFold(std::size_t k, const Element& element, const Strain& strain,
                                  const Vectors& v) const;
  /// N per hinge, for these changes in the folds.
  [[nodiscard]] std::vector<double> moments(std::span<const double> folds) const;

  Plate plate_;
  std::vector<Balance> balances_;
  double damping_;
  std::size_t first_;  // Of its elements.
};

}  // namespace pleat
