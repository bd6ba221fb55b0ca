// Stochastic tracking of closest pairs (Raghupathi 2006, section 3.2.4.1).
// Guesses a few pairs of segments in each step, and lets every pair walk one segment towards a local minimum
// of distance, where it stays and follows the motion. The cost depends on the guesses and not on the mesh,
// but a contact that no pair has reached in time is missed. It is never complete.
#include <algorithm>
#include <random>
#include <set>
#include <utility>

#include "textbook/broad_phases/pair_tracker.hpp"
#include "textbook/method.hpp"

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
        random_(options.count("seed")),
        segmentsOf_(mesh.size()),
        adjacent_(mesh.size()) {
    for (int s = 0; s < std::ssize(tracker_.segments()); ++s) {
      const PairTracker::Segment& segment = tracker_.segments()[s];
      for (const int primitive : segment.primitives) {
        segmentsOf_[primitive].push_back(s);
        // Triangles adjoin along a segment, and the segments of a cable at their ends.
        for (const int next : segment.membrane ? std::vector{s} : segment.neighbours)
          std::ranges::remove_copy(tracker_.segments()[next].primitives,
                                   std::back_inserter(adjacent_[primitive]), primitive);
      }
      if (!mesh.groups[mesh.groupOf(tracker_.segments()[s].primitives[0])].obstacle) {
        bodySegments_.push_back(s);
      }
    }
  }

  void beginStep(const Vectors& x) override {
    for (int i = 0; i < samples_ && !bodySegments_.empty(); ++i) {
      const int first = bodySegments_[random_() % bodySegments_.size()];
      const Pair guess = ordered(first, static_cast<int>(random_() % tracker_.segments().size()));
      draws_ += 2;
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
    std::vector<Pair> found;
    seen_.resize(8 * boxes.size() + 1);
    for (std::vector<Pair>& bucket : seen_) bucket.clear();
    const auto spreadTo = [&](int a, int b) {
      ++counts.tests;
      if (a == b || !boxes[a].overlaps(boxes[b]) || !mesh_.mayCollide(a, b)) return;
      const Pair pair = ordered(a, b);
      std::vector<Pair>& bucket = seen_[(size_t{131} * pair.first + pair.second) % seen_.size()];
      if (std::ranges::find(bucket, pair) != bucket.end() || areNeighbours(pair)) return;
      bucket.push_back(pair);
      found.push_back(pair);
    };
    for (const auto& [first, second] : active_) {
      for (const int a : segments[first].primitives) {
        for (const int b : segments[second].primitives) spreadTo(a, b);
      }
    }
    for (size_t next = 0; next < found.size(); ++next) {
      const auto [first, second] = found[next];
      for (const int a : adjacent_[first]) spreadTo(a, second);
      for (const int b : adjacent_[second]) spreadTo(first, b);
    }
    return found;
  }

  // Standard libraries lay out a generator's state in different ways, so it is wound forward instead.
  void archive(Archive& archive) override {
    archive(active_, draws_);
    if (archive.isReading()) random_.discard(draws_);
  }

 private:
  /// Whether each segment of one primitive is a neighbour of each of the other's. The search stops there, or
  /// it would run along a whole body.
  [[nodiscard]] bool areNeighbours(const Pair& primitives) const {
    if (mesh_.groupOf(primitives.first) != mesh_.groupOf(primitives.second)) return false;
    for (const int a : segmentsOf_[primitives.first]) {
      for (const int b : segmentsOf_[primitives.second]) {
        if (!tracker_.areNeighbours({a, b})) return false;
      }
    }
    return true;
  }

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
  unsigned long long draws_ = 0;
  std::vector<std::vector<int>> segmentsOf_, adjacent_;  // Per primitive.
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
