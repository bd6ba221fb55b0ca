// The order in which constraints are solved, which is the same for any number of threads.
//
// Constraints of one *colour* share no moving particle, so four of them fill the lanes of one batch. For
// threads, the particles are also cut into *regions*, which are the leaves of a binary tree. A constraint
// belongs to the lowest node that holds all its particles, so the nodes of one level share none either.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace pleat::realtime {

/// The numbers up to `count` as if shuffled, but the same on every machine.
std::vector<int> scatteredOrder(int count);

class Colouring {
 public:
  /// An item's number per lane, or kEmpty.
  using Batch = std::array<int, 4>;
  static constexpr int kEmpty = -1;
  /// Items that find every colour taken have this. They get a batch each, and run in order.
  static constexpr int kNoColour = 64;

  /// An empty lane borrows the particles of the first, which no other thread has, and must leave them alone.
  static int itemOrFirst(const Batch& batch, int lane) { return batch[batch[lane] == kEmpty ? 0 : lane]; }

  /// Colours `items` greedily, for good. Each lists its `particles`; those from `movingCount` on never move,
  /// and may be shared. They choose their colours in `order`, or without one by number.
  template <class Items>
  void assignOnce(const Items& items, int movingCount, std::span<const int> order = {}) {
    const auto count = static_cast<int>(items.size());
    begin(count, movingCount);
    for (int k = 0; k < count; ++k) {
      const int item = order.empty() ? k : order[k];
      colourItem(item, items[item].particles, kNoColour);
    }
    fillBatches(order);
    usedAt_ = std::vector<std::uint64_t>();
    groupOf_ = std::vector<std::uint16_t>();
  }

  /// The same for items that come and go. Those that have an `earlierColour(item)` keep it, so that a
  /// newcomer does not change the order in which the others are solved.
  template <class ParticlesOf, class EarlierColour>
  void reassign(int count, int movingCount, const ParticlesOf& particlesOf,
                const EarlierColour& earlierColour) {
    begin(count, movingCount);
    for (const bool isNew : {false, true}) {
      for (int item = 0; item < count; ++item) {
        const int earlier = earlierColour(item);
        if ((earlier == kNoColour) == isNew) colourItem(item, particlesOf(item), earlier);
      }
    }
    fillBatches({});
  }
  /// After `reassign`.
  [[nodiscard]] int colourOf(int item) const { return groupOf_[item] % kGroupsPerNode; }

  [[nodiscard]] std::span<const Batch> batches() const { return batches_; }

  /// Calls `solve(from, to)` on ranges of at most kChunkSize independent batches: level after level, and in
  /// each node colour after colour.
  template <class Solve>
  void sweep(const Solve& solve) const {
    sweep([](const void* self, int from, int to) { (*static_cast<const Solve*>(self))(from, to); }, &solve);
  }

 private:
  static constexpr int kGroupsPerNode = kNoColour + 1;

  struct Range {
    int from, to;  // Batches.
  };

  void begin(int count, int movingCount);
  template <class Particles>
  void colourItem(int item, const Particles& particles, int earlier) {
    const auto movingCount = static_cast<int>(usedAt_.size());
    std::uint64_t taken = 0;
    int lowest = movingCount - 1;
    int highest = 0;
    for (const int i : particles) {
      if (i >= movingCount) continue;
      taken |= usedAt_[i];
      lowest = std::min(lowest, i);
      highest = std::max(highest, i);
    }
    const int colour = earlier != kNoColour && (taken >> earlier & 1) == 0 ? earlier : std::countr_one(taken);
    groupOf_[item] = static_cast<std::uint16_t>(nodeOver(lowest, highest) * kGroupsPerNode + colour);
    for (const int i : particles) {
      if (i < movingCount && colour != kNoColour) usedAt_[i] |= std::uint64_t{1} << colour;
    }
  }
  /// Nodes are numbered level by level, from the regions up to the root.
  [[nodiscard]] int nodeOver(int lowest, int highest) const {
    const auto level = static_cast<int>(std::bit_width(unsigned{regionOf_[lowest]} ^ regionOf_[highest]));
    return 2 * regions_ - (2 * regions_ >> level) + (regionOf_[lowest] >> level);
  }
  void fillBatches(std::span<const int> order);
  void sweep(void (*solve)(const void* self, int from, int to), const void* self) const;

  int regions_ = 1;
  std::vector<std::uint8_t> regionOf_;  // Per particle.
  std::vector<std::uint64_t> usedAt_;   // Likewise; a bit per colour.
  std::vector<std::uint16_t> groupOf_;  // Per item: its node and its colour.
  std::vector<int> nextSlot_;           // Per group.
  std::vector<Batch> batches_;
  std::vector<Range> ranges_;    // Of independent batches, node after node.
  std::vector<int> firstRange_;  // Per node, and one past the last.
};

}  // namespace pleat::realtime
