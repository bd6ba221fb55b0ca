#include "textbook/dynamics/plate_hinges.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace pleat {
namespace {

constexpr int kMaxSweeps = 200;
constexpr double kSettled = 1e-8;  // Of the largest fold.

}  // namespace

PlateHinges::PlateHinges(Plate plate, double damping, std::vector<Element>& elements)
    : plate_(std::move(plate)), damping_(damping), first_(elements.size()) {
  for (const Hinge& hinge : plate_.hinges) {
    const auto [a, b, c, d] = hinge.particles;
    elements.push_back({HingeFold{hinge.weights[2], hinge.weights[3]},
                        4,
                        {a, b, c, d},
                        hinge.restFold,
                        hinge.stiffnessBound,
                        hinge.stiffnessBound * damping});
  }
}

// Gauss–Seidel: each hinge in turn shares its fold so that its two facets have the same moment.
std::vector<double> PlateHinges::moments(std::span<const double> folds) const {
  std::vector<double> shares(3 * plate_.facets.size());
  double largest = 0;
  for (std::size_t k = 0; k < folds.size(); ++k) {
    const Hinge& hinge = plate_.hinges[k];
    shares[hinge.sides[0]] = folds[k] * hinge.firstShare;
    shares[hinge.sides[1]] = folds[k] * (1 - hinge.firstShare);
    largest = std::max(largest, std::abs(folds[k]));
  }
  const auto rowOf = [&](int side) -> const auto& { return plate_.facets[side / 3].stiffness[side % 3]; };
  const auto momentAt = [&](int side) {
    return std::inner_product(rowOf(side).begin(), rowOf(side).end(), &shares[side - side % 3], 0.0);
  };
  double moved = largest;
  for (int sweep = 0; sweep < kMaxSweeps && moved > kSettled * largest; ++sweep) {
    moved = 0;
    for (const Hinge& hinge : plate_.hinges) {
      const auto [a, b] = hinge.sides;
      const double stiffness = rowOf(a)[a % 3] + rowOf(b)[b % 3];
      const double shift = stiffness > 0 ? (momentAt(a) - momentAt(b)) / stiffness : 0;
      shares[a] -= shift;
      shares[b] += shift;
      moved = std::max(moved, std::abs(shift));
    }
  }
  std::vector<double> result;
  result.reserve(folds.size());
  for (const Hinge& hinge : plate_.hinges) result.push_back(momentAt(hinge.sides[0]));
  return result;
}

void PlateHinges::setRests(const Vectors& x, const Vectors& v, std::span<Element> elements) const {
  std::vector<double> folds;  // With their rates times the damping, which then follows the same law.
  for (std::size_t k = 0; k < plate_.hinges.size(); ++k) {
    Element& element = elements[first_ + k];
    element.rest = plate_.hinges[k].restFold;
    const Strain strain = measure(element, x);
    folds.push_back(strain.excess + damping_ * rate(element, strain, v));
  }
  const std::vector<double> wanted = moments(folds);
  for (std::size_t k = 0; k < folds.size(); ++k) {
    Element& element = elements[first_ + k];
    if (element.stiffness > 0) element.rest += folds[k] - wanted[k] / element.stiffness;
  }
}

double PlateHinges::energy(const Vectors& x, std::span<const Element> elements) const {
  std::vector<double> folds;
  for (std::size_t k = 0; k < plate_.hinges.size(); ++k) {
    const Element& element = elements[first_ + k];
    folds.push_back(measure(element, x).excess + element.rest - plate_.hinges[k].restFold);
  }
  return std::inner_product(folds.begin(), folds.end(), moments(folds).begin(), 0.0) / 2;
}

}  // namespace pleat
