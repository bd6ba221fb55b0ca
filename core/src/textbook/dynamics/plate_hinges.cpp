#include "textbook/dynamics/plate_hinges.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace pleat {
namespace {

constexpr int kMaxSweeps = 200;
constexpr double kSettled = 1e-8;  // Of the largest fold.
/// The best for right triangles, on which it takes under half the sweeps of Gauss–Seidel.
constexpr double kOverRelaxation = 1.17;
/// Hinges this far apart in the list seldom share a facet, so the processor can overlap their updates.
constexpr std::size_t kStride = 3;

const std::array<double, 3>& rowOf(const Plate& plate, int side) {
  return plate.facets[side / 3].stiffness[side % 3];
}

double sumOfThree(const std::array<double, 3>& weights, const double* shares) {
  return weights[0] * shares[0] + weights[1] * shares[1] + weights[2] * shares[2];
}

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
  for (std::size_t start = 0; start < kStride; ++start) {
    for (std::size_t k = start; k < plate_.hinges.size(); k += kStride) {
      const auto [a, b] = plate_.hinges[k].sides;
      const double stiffness = rowOf(plate_, a)[a % 3] + rowOf(plate_, b)[b % 3];
      if (stiffness <= 0) continue;
      Balance& balance = balances_.emplace_back(Balance{{a, b}, {a - a % 3, b - b % 3}});
      for (int j = 0; j < 3; ++j) {
        balance.weights[0][j] = rowOf(plate_, a)[j] * kOverRelaxation / stiffness;
        balance.weights[1][j] = -rowOf(plate_, b)[j] * kOverRelaxation / stiffness;
      }
    }
  }
}

// Successive over-relaxation: each hinge in turn shares its fold so that its two facets have the same moment.
std::vector<double> PlateHinges::moments(std::span<const double> folds) const {
  std::vector<double> shares(3 * plate_.facets.size());
  double largest = 0;
  for (std::size_t k = 0; k < folds.size(); ++k) {
    const Hinge& hinge = plate_.hinges[k];
    shares[hinge.sides[0]] = folds[k] * hinge.firstShare;
    shares[hinge.sides[1]] = folds[k] * (1 - hinge.firstShare);
    largest = std::max(largest, std::abs(folds[k]));
  }
  bool settled = largest == 0;
  for (int sweep = 0; sweep < kMaxSweeps && !settled; ++sweep) {
    settled = true;
    for (const auto& [sides, firstSides, weights] : balances_) {
      const double shift =
          sumOfThree(weights[0], &shares[firstSides[0]]) + sumOfThree(weights[1], &shares[firstSides[1]]);
      shares[sides[0]] -= shift;
      shares[sides[1]] += shift;
      settled &= std::abs(shift) <= kSettled * largest;
    }
  }
  std::vector<double> result;
  result.reserve(folds.size());
  for (const Hinge& hinge : plate_.hinges) {
    const int side = hinge.sides[0];
    result.push_back(sumOfThree(rowOf(plate_, side), &shares[side - side % 3]));
  }
  return result;
}

double PlateHinges::dampedFold(std::size_t k, const Element& element, const Strain& strain,
                               const Vectors& v) const {
  return strain.excess + (element.rest - plate_.hinges[k].restFold) + damping_ * rate(element, strain, v);
}

void PlateHinges::setRests(const Vectors& x, const Vectors& v, std::span<Element> elements) const {
  std::vector<double> folds(plate_.hinges.size());
  for (std::size_t k = 0; k < folds.size(); ++k) {
    Element& element = elements[first_ + k];
    element.rest = plate_.hinges[k].restFold;
    folds[k] = dampedFold(k, element, measure(element, x), v);
  }
  const std::vector<double> wanted = moments(folds);
  for (std::size_t k = 0; k < folds.size(); ++k) {
    Element& element = elements[first_ + k];
    if (element.stiffness > 0) element.rest += folds[k] - wanted[k] / element.stiffness;
  }
}

void PlateHinges::addForces(const Vectors& x, const Vectors& v, std::span<const Element> elements,
                            Vectors& f) const {
  std::vector<double> folds(plate_.hinges.size());
  std::vector<std::array<Vec3d, 4>> gradients;
  gradients.reserve(folds.size());
  for (std::size_t k = 0; k < folds.size(); ++k) {
    const Strain strain = measure(elements[first_ + k], x);
    folds[k] = dampedFold(k, elements[first_ + k], strain, v);
    gradients.push_back({strain.gradient[0], strain.gradient[1], strain.gradient[2], strain.gradient[3]});
  }
  const std::vector<double> wanted = moments(folds);
  for (std::size_t k = 0; k < folds.size(); ++k) {
    for (int i = 0; i < 4; ++i) f[plate_.hinges[k].particles[i]] -= gradients[k][i] * wanted[k];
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
