// Graph colouring. Constraints of one colour share no moving particle, so four of them fill the lanes of one
// batch, and the batches of a colour may run in any order.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "base/parallel.hpp"

namespace pleat::realtime {

class Colouring {
 public:
  /// An item's number per lane, or kEmpty.
  using Batch = std::array<int, 4>;
  static constexpr int kEmpty = -1;

  /// Colours `count` items greedily. `particlesOf(item)` lists an item's particles; those from `movingCount`
  /// on never move, and may be shared.
  template <class ParticlesOf>
  void assign(int count, int movingCount, const ParticlesOf& particlesOf) {
    usedAt_.assign(movingCount, 0);
    colourOf_.resize(count);
    for (int item = 0; item < count; ++item) {
      std::uint64_t taken = 0;
      for (const int i : particlesOf(item)) taken |= i < movingCount ? usedAt_[i] : 0;
      const int colour = std::countr_one(taken);
      colourOf_[item] = colour;
      if (colour == kColours) continue;
      for (const int i : particlesOf(item)) {
        if (i < movingCount) usedAt_[i] |= std::uint64_t{1} << colour;
      }
    }
    fillBatches();
  }

  [[nodiscard]] std::span<const Batch> batches() const { return batches_; }

  /// Calls `solve(from, to)` on ranges of at most kChunkSize independent batches, colour after colour.
  template <class Solve>
  void sweep(const Solve& solve) const {
    for (int colour = 0; colour < kColours && start_[colour] < start_[colour + 1]; ++colour) {
      parallelFor(start_[colour], start_[colour + 1], solve);
    }
    for (int batch = start_[kColours]; batch < start_.back(); ++batch) solve(batch, batch + 1);
  }

 private:
  /// Items that find every colour taken get a batch each, and run in order.
  static constexpr int kColours = 64;

  void fillBatches();

  std::vector<std::uint64_t> usedAt_;
  std::vector<int> colourOf_;
  std::vector<Batch> batches_;
  std::array<int, kColours + 2> start_{};  // Each colour's first batch.
};

}  // namespace pleat::realtime
