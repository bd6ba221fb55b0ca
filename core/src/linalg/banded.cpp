#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "linalg/linear_system.hpp"

namespace pleat {
namespace {

std::vector<int> placesIn(const std::vector<int>& order) {
  std::vector<int> place(order.size());
  for (int i = 0; i < std::ssize(order); ++i) {
    place[order[i]] = i;
  }
  return place;
}

}  // namespace

Band findBand(const LinearSystem& system) {
  // The ends of a chain have the fewest neighbours.
  std::vector<int> starts(system.rows.size());
  std::iota(starts.begin(), starts.end(), 0);
  const auto neighbours = [&](int row) { return system.rows[row].size(); };
  std::ranges::stable_sort(starts, {}, neighbours);

  Band band;
  std::vector<bool> numbered(starts.size());
  const auto number = [&](int row) {
    if (!numbered[row]) {
      numbered[row] = true;
      band.order.push_back(row);
    }
  };
  std::size_t next = 0;
  for (const int start : starts) {
    for (number(start); next < band.order.size(); ++next) {
      const auto known = std::ssize(band.order);
      for (const LinearSystem::Block& block : system.rows[band.order[next]]) {
        number(block.column);
      }
      std::ranges::stable_sort(band.order.begin() + known, band.order.end(), {}, neighbours);
    }
  }

  const std::vector<int> place = placesIn(band.order);
  for (const int row : band.order) {
    for (const LinearSystem::Block& block : system.rows[row]) {
      band.halfWidth = std::max(band.halfWidth, std::abs(place[row] - place[block.column]));
    }
  }
  return band;
}

// At half width 1, with diagonal, upper and lower blocks A, B and C, this is Raghupathi's recurrence:
// U₁ = A₁, Lᵢ = Cᵢ Uᵢ₋₁⁻¹, Uᵢ = Aᵢ − Lᵢ Bᵢ₋₁.
long long solveBanded(const LinearSystem& system, const Band& band, Vectors& x) {
  const int size = static_cast<int>(band.order.size());
  const int width = band.halfWidth;
  const std::size_t stride = 2 * width + 1;
  std::vector<Mat3> blocks(size * stride);
  const auto at = [&](int row, int column) -> Mat3& { return blocks[row * stride + (column - row + width)]; };
  const auto lastNear = [&](int row) { return std::min(size - 1, row + width); };

  const std::vector<int> place = placesIn(band.order);
  Vectors y(size);
  for (int row = 0; row < size; ++row) {
    y[place[row]] = system.rightSide[row];
    for (const auto& [column, value] : system.rows[row]) {
      at(place[row], place[column]) = value;
    }
  }

  long long products = 0;
  for (int pivot = 0; pivot < size; ++pivot) {
    at(pivot, pivot) = at(pivot, pivot).inverse();
    for (int row = pivot + 1; row <= lastNear(pivot); ++row) {
      const Mat3 lower = at(row, pivot) * at(pivot, pivot);
      for (int column = pivot + 1; column <= lastNear(pivot); ++column, ++products) {
        at(row, column) = at(row, column) - lower * at(pivot, column);
      }
      y[row] -= lower * y[pivot];
    }
  }

  x.resize(size);
  for (int row = size - 1; row >= 0; --row) {
    for (int column = row + 1; column <= lastNear(row); ++column) {
      y[row] -= at(row, column) * y[column];
    }
    y[row] = at(row, row) * y[row];
    x[band.order[row]] = y[row];
  }
  return products;
}

}  // namespace pleat
