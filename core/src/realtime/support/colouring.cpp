#include "realtime/support/colouring.hpp"

#include <numeric>
#include <random>

#include "base/parallel.hpp"
#include "realtime/support/scratch.hpp"

namespace pleat::realtime {
namespace {

constexpr int kMinRegion = 900;  // Particles. Smaller regions leave many lanes empty.
constexpr unsigned kMaxRegions = 16;
constexpr int kGrain = 48;  // Batches.

}  // namespace

std::vector<int> scatteredOrder(int count) {
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  // The standard fixes this generator's numbers, but not how std::shuffle uses them.
  std::mt19937 random;  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  for (int k = 1; k < count; ++k) std::swap(order[k], order[random() % (k + 1)]);
  return order;
}

// Cuts the particles into regions.
void Colouring::begin(int count, int movingCount) {
  groupOf_.resize(count);
  if (count == 0) movingCount = 0;
  usedAt_.assign(movingCount, 0);
  if (std::ssize(regionOf_) == movingCount) return;
  regions_ = static_cast<int>(
      std::bit_floor(std::clamp(static_cast<unsigned>(movingCount / kMinRegion), 1U, kMaxRegions)));
  regionOf_.resize(movingCount);
  for (int i = 0; i < movingCount; ++i) regionOf_[i] = static_cast<std::uint8_t>(i * regions_ / movingCount);
}

void Colouring::fillBatches(std::span<const int> order) {
  const auto slotsPerItem = [](int group) { return group % kGroupsPerNode == kNoColour ? 4 : 1; };
  nextSlot_.assign(static_cast<std::size_t>(2 * regions_ - 1) * kGroupsPerNode, 0);
  for (const int group : groupOf_) ++nextSlot_[group];

  ranges_.clear();
  firstRange_.clear();
  int used = 0;
  for (int group = 0; group < std::ssize(nextSlot_); ++group) {
    if (group % kGroupsPerNode == 0) firstRange_.push_back(static_cast<int>(ranges_.size()));
    const int end = used + (nextSlot_[group] * slotsPerItem(group) + 3) / 4;
    nextSlot_[group] = 4 * used;
    while (used < end) {
      ranges_.push_back({used, slotsPerItem(group) == 1 ? end : used + 1});
      used = ranges_.back().to;
    }
  }
  firstRange_.push_back(static_cast<int>(ranges_.size()));

  batches_.resize(used);
  std::ranges::fill(batches_, Batch{kEmpty, kEmpty, kEmpty, kEmpty});
  const auto place = [&](int item, bool alone) {
    const int group = groupOf_[item];
    if ((slotsPerItem(group) > 1) != alone) return;
    batches_[nextSlot_[group] / 4][nextSlot_[group] % 4] = item;
    nextSlot_[group] += slotsPerItem(group);
  };
  // Within a colour the order changes nothing, so it is the one that memory likes.
  for (int item = 0; item < std::ssize(groupOf_); ++item) place(item, false);
  for (int k = 0; k < std::ssize(groupOf_); ++k) place(order.empty() ? k : order[k], true);
}

void Colouring::sweep(void (*solve)(const void* self, int from, int to), const void* self) const {
  if (ranges_.empty()) return;
  const auto solveRange = [=](int begin, int end) {
    forEachChunk(begin, end, [=](int from, int to) { solve(self, from, to); });
  };
  const int* firstRange = firstRange_.data();
  for (int nodes = regions_; nodes > 1; firstRange += nodes, nodes /= 2) {
    if (firstRange[0] == firstRange[nodes]) continue;
    const int first = ranges_[firstRange[0]].from;
    const int batches = ranges_[firstRange[nodes] - 1].to - first;
    // Contacts gather in few regions, so a node goes to the share that holds its middle batch.
    const auto solveShare = [=, ranges = ranges_.data()](int /*share*/, int from, int to) {
      for (int node = 0; node < nodes; ++node) {
        const std::span own(ranges + firstRange[node], ranges + firstRange[node + 1]);
        const int middle = own.empty() ? -1 : (own.front().from + own.back().to) / 2 - first;
        if (middle < from || middle >= to) continue;
        for (const Range& range : own) solveRange(range.from, range.to);
      }
    };
    forEachShare(std::min(nodes, sharesFor(batches, kGrain)), batches, solveShare);
  }
  // The root is one node, and most of a mesh that is numbered at random. Its colours are shared out instead.
  for (const Range& range : std::span(ranges_).subspan(firstRange[0])) {
    parallelFor(range.to - range.from, 2 * kGrain,
                [&](int from, int to) { solveRange(range.from + from, range.from + to); });
  }
}

}  // namespace pleat::realtime
