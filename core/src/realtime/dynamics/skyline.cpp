#include "realtime/dynamics/skyline.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace pleat::realtime {
namespace {

/// Numbers the particles level by level from one end of each piece, so that neighbours get near numbers
/// (Cuthill and McKee 1969).
std::vector<int> bandOrder(const std::vector<std::vector<int>>& neighbours) {
  std::vector<int> order;
  std::vector<char> visits(neighbours.size());
  const auto spreadFrom = [&](int start, char visit) {
    std::size_t next = order.size();
    order.push_back(start);
    visits[start] = visit;
    for (; next < order.size(); ++next) {
      for (const int other : neighbours[order[next]]) {
        if (std::exchange(visits[other], visit) != visit) order.push_back(other);
      }
    }
  };
  for (int i = 0; i < countOf(neighbours); ++i) {
    if (visits[i] != 0 || neighbours[i].empty()) continue;
    const std::size_t before = order.size();
    spreadFrom(i, 1);
    const int farEnd = order.back();
    order.resize(before);
    spreadFrom(farEnd, 2);
  }
  return order;
}

}  // namespace

Skyline::Skyline(std::span<Quad> couplings) {
  int lowest = std::numeric_limits<int>::max();
  for (const Quad& coupled : couplings) lowest = std::min(lowest, std::ranges::min(coupled));
  std::vector<std::vector<int>> neighbours;
  for (Quad& coupled : couplings) {
    for (int& i : coupled) i -= lowest;
    neighbours.resize(std::max(countOf(neighbours), std::ranges::max(coupled) + 1));
    for (const int i : coupled) {
      for (const int j : coupled) {
        if (std::ranges::find(neighbours[i], j) == neighbours[i].end()) neighbours[i].push_back(j);
      }
    }
  }
  particles_ = bandOrder(neighbours);
  std::vector<int> rowOf(neighbours.size());
  for (int row = 0; row < countOf(particles_); ++row) rowOf[particles_[row]] = row;
  for (int row = 0; row < countOf(particles_); ++row) {
    int first = row;
    for (const int other : neighbours[particles_[row]]) first = std::min(first, rowOf[other]);
    rowStart_.push_back(rowStart_.back() + (row - first + 1));
    particles_[row] += lowest;
  }
  for (Quad& coupled : couplings) {
    for (int& i : coupled) i = rowOf[i];
  }
}

void Skyline::factorise(std::span<const double> masses) {
  for (int row = 0; row + 1 < countOf(rowStart_); ++row) {
    const int first = firstColumn(row);
    for (int column = first; column < row; ++column) {
      const int shared = std::max(first, firstColumn(column));
      const double* own = &entry(row, shared);
      const double* other = &entry(column, shared);
      double sum = 0;
      for (int k = 0; k < column - shared; ++k) sum += own[k] * other[k];
      entry(row, column) -= sum;
    }
    const double mass = masses[row];
    double pivot = entry(row, row) + mass;
    for (int column = first; column < row; ++column) {
      const double unscaled = entry(row, column);
      entry(row, column) *= entry(column, column);
      pivot -= unscaled * entry(row, column);
    }
    // No pivot is under its row's mass, unless by rounding.
    entry(row, row) = mass > 0 ? 1 / std::max(pivot, mass) : 0;
  }
}

void Skyline::solve(std::vector<Vec3d>& values) const {
  const int rows = countOf(values);
  for (int row = 0; row < rows; ++row) {
    const double* entries = &entries_[rowStart_[row]];
    Vec3d sum = values[row];
    for (int column = firstColumn(row); column < row; ++column) sum -= values[column] * *entries++;
    values[row] = sum;
  }
  for (int row = 0; row < rows; ++row) values[row] = values[row] * entries_[rowStart_[row + 1] - 1];
  for (int row = rows - 1; row >= 0; --row) {
    const double* entries = &entries_[rowStart_[row]];
    const Vec3d own = values[row];
    for (int column = firstColumn(row); column < row; ++column) values[column] -= own * *entries++;
  }
}

}  // namespace pleat::realtime
