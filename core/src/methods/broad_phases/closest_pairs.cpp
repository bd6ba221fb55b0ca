// Stochastic tracking of closest pairs (Raghupathi 2006, section 3.2.4.1).
// Guesses a few pairs of segments in each step, and lets every pair walk one segment towards a local minimum
// of distance, where it stays and follows the motion. The cost depends on the guesses and not on the mesh,
// but a contact that no pair has reached in time is missed. It is never complete.
#include <algorithm>
#include <random>
#include <set>

#include "pipeline/method.hpp"
#include "pipeline/pair_tracker.hpp"

namespace pleat {
namespace {

Pair ordered(int a, int b) { return {std::min(a, b), std::max(a, b)}; }

class ClosestPairs final : public BroadPhase {
 public:
  ClosestPairs(const Options& options, const CollisionMesh& mesh)
      : mesh_(mesh),
        tracker_(mesh),
        samples_(options.count("samples")),
        maxPairs_(options.count("maxPairs")),
        range_(options.number("range")),
        random_(options.count("seed")) {
    for (int s = 0; s < std::ssize(tracker_.segments()); ++s) {
      if (!mesh.groups[mesh.groupOf(tracker_.segments()[s].primitives[0])].obstacle) {
        bodySegments_.push_back(s);
      }
    }
  }

  void beginStep(const Vectors& x) override {
    for (int i = 0; i < samples_ && !bodySegments_.empty(); ++i) {
      const int first = bodySegments_[random_() % bodySegments_.size()];
      const Pair guess = ordered(first, static_cast<int>(random_() % tracker_.segments().size()));
      if (isWorthTracking(guess)) {
        active_.push_back(guess);
      }
    }
    // The set merges the pairs that have reached one minimum, and puts the nearest first.
    std::set<std::pair<double, Pair>> descended;
    for (const Pair& pair : active_) {
      const auto [next, distance] = tracker_.descend(pair, x);
      if (distance < range_ && isWorthTracking(next)) {
        descended.emplace(distance, ordered(next.first, next.second));
      }
    }
    counts.updates += std::ssize(active_);
    counts.tests += std::exchange(tracker_.tests, 0);
    active_.clear();
    for (const auto& [distance, pair] : descended) {
      if (std::ssize(active_) < maxPairs_) {
        active_.push_back(pair);
      }
    }
    counts.stored = std::ssize(active_);
  }

  // A tracked pair is only the deepest point of a contact, so the search spreads from it to the whole patch.
  std::vector<Pair> findPairs(const Sweep& sweep) override {
    const std::vector<PairTracker::Segment>& segments = tracker_.segments();
    const std::vector<AlignedBox> boxes = sweep.boundAll();
    std::vector<AlignedBox> segmentBoxes;
    for (const PairTracker::Segment& segment : segments) segmentBoxes.push_back(sweep.bound(segment.ends));
    std::vector<Pair> found;
    std::vector<Pair> open;
    seen_.resize(8 * segments.size() + 1);
    for (std::vector<Pair>& bucket : seen_) bucket.clear();
    const auto spreadTo = [&](int a, int b) {
      const auto [low, high] = ordered(a, b);
      std::vector<Pair>& bucket = seen_[(size_t{131} * low + high) % seen_.size()];
      if (std::ranges::find(bucket, Pair{low, high}) != bucket.end()) return;
      bucket.emplace_back(low, high);
      if (isWorthTracking({a, b})) open.emplace_back(a, b);
    };
    for (const auto& [a, b] : active_) spreadTo(a, b);
    while (!open.empty()) {
      const auto [first, second] = open.back();
      open.pop_back();
      for (const int a : segments[first].primitives) {
        for (const int b : segments[second].primitives) {
          ++counts.tests;
          if (boxes[a].overlaps(boxes[b])) found.push_back(ordered(a, b));
        }
      }
      if (!segmentBoxes[first].overlaps(segmentBoxes[second])) continue;
      for (const int a : segments[first].neighbours) spreadTo(a, second);
      for (const int b : segments[second].neighbours) spreadTo(first, b);
    }
    std::ranges::sort(found);
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
  }

 private:
  [[nodiscard]] bool isWorthTracking(const Pair& pair) const {
    const std::vector<PairTracker::Segment>& segments = tracker_.segments();
    return mesh_.mayCollide(segments[pair.first].primitives[0], segments[pair.second].primitives[0]) &&
           !tracker_.areNeighbours(pair);
  }

  const CollisionMesh& mesh_;
  PairTracker tracker_;
  int samples_;
  int maxPairs_;
  double range_;
  std::mt19937 random_;
  std::vector<int> bodySegments_;
  std::vector<Pair> active_;
  std::vector<std::vector<Pair>> seen_;  // A hash table of one search. It is kept for its memory.
};

}  // namespace

Method closestPairsMethod() {
  return {.id = "closest-pairs",
          .source = "Raghupathi 2006, section 3.2.4.1",
          .summary = "Random pairs of segments walk towards each other and are tracked. It can miss.",
          .role = BroadPhaseRole{construct<BroadPhase, ClosestPairs, CollisionMesh>},
          .parameters = {countParameter("samples", 100, 0, 1000000, "New random pairs a step."),
                         {"range", 0.5, "Pairs farther apart than this are dropped.", "m", 0, 1e6},
                         countParameter("maxPairs", 2000, 1, 1000000, "The nearest this many are kept."),
                         countParameter("seed", 1, 0, 1000000000, "Of the random pairs.")}};
}

}  // namespace pleat
