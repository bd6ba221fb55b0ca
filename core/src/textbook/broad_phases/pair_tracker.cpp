#include "textbook/broad_phases/pair_tracker.hpp"

#include <algorithm>
#include <map>

#include "geometry/closest.hpp"

namespace pleat {

PairTracker::PairTracker(const CollisionMesh& mesh) {
  std::map<Edge, int> numbers;
  std::vector<std::vector<int>> atVertex(mesh.rest.size());
  const auto segmentBetween = [&](int a, int b) -> Segment& {
    const Edge ends{std::min(a, b), std::max(a, b)};
    const auto [place, isNew] = numbers.emplace(ends, static_cast<int>(segments_.size()));
    if (isNew) {
      segments_.push_back({ends});
      atVertex[a].push_back(place->second);
      atVertex[b].push_back(place->second);
    }
    return segments_[place->second];
  };
  for (int p = 0; p < mesh.size(); ++p) {
    const auto& [count, v] = mesh.primitives[p];
    for (int i = count == 1 ? 0 : 1; i < count; ++i) {
      for (int j = 0; j < std::max(i, 1); ++j) {
        Segment& segment = segmentBetween(v[i], v[j]);
        segment.primitives.push_back(p);
        segment.membrane = segment.membrane || count > 2;
      }
    }
  }
  for (int s = 0; s < std::ssize(segments_); ++s) {
    for (const int end : segments_[s].ends) {
      std::ranges::copy_if(atVertex[end], std::back_inserter(segments_[s].neighbours),
                           [&](int other) { return other != s; });
    }
  }
}

bool PairTracker::areNeighbours(const Pair& pair) const {
  const std::vector<int>& first = segments_[pair.first].neighbours;
  const std::vector<int>& second = segments_[pair.second].neighbours;
  return pair.first == pair.second || std::ranges::find(first, pair.second) != first.end() ||
         std::ranges::find_first_of(first, second) != first.end();
}

double PairTracker::distance(const Pair& pair, const Vectors& x) {
  ++tests;
  const auto [a, b] = segments_[pair.first].ends;
  const auto [c, d] = segments_[pair.second].ends;
  return closest(Features::EdgeEdge, {x[a], x[b], x[c], x[d]}).distance;
}

PairTracker::Descent PairTracker::descend(const Pair& pair, const Vectors& x) {
  Descent best{pair, distance(pair, x)};
  const auto consider = [&](int first, int second) {
    // In a hairpin the distance falls all the way to the tip, so the minimum is the last pair before that.
    if (const double d = distance({first, second}, x); d < best.distance && !areNeighbours({first, second})) {
      best = {{first, second}, d};
    }
  };
  const Segment& first = segments_[pair.first];
  const Segment& second = segments_[pair.second];
  const bool twoStage = first.membrane || second.membrane;
  for (const int a : first.neighbours) {
    consider(a, pair.second);
  }
  const int settled = twoStage ? best.pair.first : pair.first;
  for (const int b : second.neighbours) {
    consider(settled, b);
    for (std::size_t i = 0; i < first.neighbours.size() && !twoStage; ++i) {
      consider(first.neighbours[i], b);
    }
  }
  return best;
}

}  // namespace pleat
