// A symmetric system whose rows reach only a little way from the diagonal, solved by Cholesky's factors
// L D Lᵀ. Each row is stored from its first entry that is not zero, which is called the skyline. The factor
// fits in the same room.
#pragma once

#include <span>
#include <vector>

#include "realtime/support/points.hpp"

namespace pleat::realtime {

class Skyline {
 public:
  /// Each of the `couplings` lists particles that share entries. They are given rows, and replaced by those.
  explicit Skyline(std::span<Quad> couplings);

  /// The particle of each row.
  [[nodiscard]] const std::vector<int>& particles() const { return particles_; }
  [[nodiscard]] std::size_t entryCount() const { return rowStart_.back(); }

  void clear() { entries_.assign(entryCount(), 0); }
  /// On or below the diagonal.
  double& entry(int row, int column) { return entries_[rowStart_[row + 1] - 1 - (row - column)]; }

  /// Adds each row's mass to the diagonal, and factorises. A row without mass is held at zero, and must
  /// have been given no entries.
  void factorise(std::span<const double> masses);

  /// Replaces a right side by its solution.
  void solve(std::vector<Vec3d>& values) const;

  void archive(auto& archive) { archive(entries_); }

 private:
  [[nodiscard]] int firstColumn(int row) const {
    return row + 1 - static_cast<int>(rowStart_[row + 1] - rowStart_[row]);
  }

  std::vector<int> particles_;
  std::vector<std::size_t> rowStart_{0};
  std::vector<double> entries_;  // Once factorised: L, with 1 / D on its diagonal.
};

}  // namespace pleat::realtime
