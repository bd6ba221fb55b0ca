#include "realtime/contact/rigid_pairs.hpp"

#include <algorithm>
#include <utility>

#include "realtime/support/constants.hpp"

namespace pleat::realtime {

void RigidPairs::collect(PairKind kind, std::span<const KeptContact> kept,
                         std::span<const std::span<const Quad>> found) {
  if (particles_.rigidCount == 0) return;
  // One that rests on pins might lever its free particle far away.
  const auto maySupport = [&](int i) {
    return particles_.isObstacle(i) || (particles_.inverseMass[i] > 0 && particles_.carried[i] == 0);
  };
  const auto take = [&](const Quad& q, Point strain) {
    const bool isRigid = particles_.hasRigid(q);
    // A ball that starts touching still knows which side it is on.
    const bool round = isRigid && particles_.core[q[0]] + particles_.core[q[3]] > 0;
    if ((isRigid || std::ranges::all_of(q, maySupport)) && (round || !exempt_.contains({kind, q})))
      (isRigid ? entries_ : others_).push_back({{kind, q}, strain});
  };
  for (const KeptContact& contact : kept) take(contact.particles, contact.strain());
  for (const std::span<const Quad> list : found) {
    for (const Quad& q : list) take(q, {});
  }
}

// Follows the contacts down from the particles that rigid bodies may touch, layer by layer.
void RigidPairs::collectSupports() {
  loaded_.assign(particles_.rest.size(), 0);
  const auto load = [&](const Entry& entry, int layer) {
    for (const int i : entry.pair.particles) {
      if (loaded_[i] == 0 && particles_.inverseMass[i] > 0 && particles_.carried[i] == 0)
        loaded_[i] = static_cast<char>(layer);
    }
  };
  for (const Entry& entry : entries_) load(entry, 1);
  for (int layer = 1; layer <= kMaxSupportLayers; ++layer) {
    std::erase_if(others_, [&](const Entry& entry) {
      if (std::ranges::none_of(entry.pair.particles, [&](int i) { return loaded_[i] == layer; }))
        return false;
      entries_.push_back(entry);
      load(entry, layer + 1);
      return true;
    });
  }
  others_.clear();
}

void RigidPairs::collectPlanes(const Points& x, const Points& expected) {
  // A blow can drive another body down twice as fast, or the other corners of the one that strikes.
  float furthest = 0;  // m
  for (int i = 0; i < particles_.firstObstacle; ++i) {
    if (particles_.isRigid(i)) furthest = std::max(furthest, length(expected[i] - x[i]));
  }
  for (const int plane : obstacles_.planes()) {
    const int own = particles_.obstacle(plane).first;
    const Point normal = toPoint(obstacles_.planeNormal(plane));
    const float blow = 2 * (furthest + length(expected[own] - x[own]));
    for (int i = 0; i < particles_.firstObstacle; ++i) {
      if (particles_.collides[i] == 0 || (loaded_[i] == 0 && !particles_.isRigid(i))) continue;
      const float height =
          std::min(dot3(x[i] - x[own], normal) - blow, dot3(expected[i] - expected[own], normal));
      if (height < particles_.core[i] + 2 * particles_.radius[i])
        entries_.push_back({{PairKind::VertexFace, {i, own, own, own}}, {}});
    }
  }
}

std::span<const RigidPairs::Entry> RigidPairs::finish(const Points& x, const Points& expected) {
  if (particles_.rigidCount == 0) return {};
  collectSupports();
  collectPlanes(x, expected);
  // In one order in every collision step, as in Contacts. Obstacles come last, so that nothing is pressed
  // into them.
  const auto rank = [&](const Entry& entry) {
    return std::pair(particles_.isObstacle(std::ranges::max(entry.pair.particles)), entry.pair);
  };
  std::ranges::stable_sort(entries_, {}, rank);
  const auto repeats = std::ranges::unique(entries_, {}, &Entry::pair);
  entries_.erase(repeats.begin(), repeats.end());
  int room = kMaxRigidPairsPerParticle * particles_.firstObstacle;
  std::erase_if(entries_, [&](const Entry& entry) {
    const Quad& q = entry.pair.particles;
    return particles_.isRigid(q[0]) && particles_.isRigid(q[3]) && --room < 0;
  });
  return entries_;
}

}  // namespace pleat::realtime
