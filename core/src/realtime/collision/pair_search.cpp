#include "realtime/collision/pair_search.hpp"

#include "realtime/collision/gaps.hpp"

namespace pleat::realtime {
namespace {

constexpr float kReach = 1.25F;  // Of the gap, for motion that was not foreseen.

}  // namespace

PairSearch::PairSearch(const Particles& particles, const Surface& surface) : particles_(particles) {
  if (std::ranges::all_of(particles.parts, &Part::hasPrisms)) return;
  std::vector<float> reach;
  for (int i = 0; i < countOf(particles.rest); ++i)
    reach.push_back(particles.core[i] + kReach * particles.radius[i]);
  candidates_.emplace(particles, surface, reach, Candidates::Neighbours::LeftOut);
}

void PairSearch::outdatePart(int part) {
  if (candidates_) candidates_->outdatePart(part);
}

template <PairKind Kind>
void PairSearch::keepNear(const Points& start, const Points& end) {
  Worklist<Quad>& pairs = candidates_->pairs(Kind);
  pairs.padToFour();
  for (int k = 0; k < pairs.size(); k += 4) {
    const Offsets<Float4> from = gatherOffsets(start.data(), &pairs[k]);
    const Offsets<Float4> to = gatherOffsets(end.data(), &pairs[k]);
    const Lanes axis = normalized(closestPoints<Kind>(from).separation);
    const Gaps gaps = gapsOf<Kind>(particles_, &pairs[k]);
    const Mask4 near =
        min(gapAlong<Kind>(from, axis), gapAlong<Kind>(to, axis)) < gaps.core + gaps.soft * kReach;
    forEachBit(near.bits(), [&](int lane) {
      if (k + lane < pairs.size()) found_[static_cast<int>(Kind)].push_back(pairs[k + lane]);
    });
  }
}

bool PairSearch::find(const Points& start, const Points& end, Work& work, Work limit) {
  for (std::vector<Quad>& pairs : found_) pairs.clear();
  if (!candidates_) return true;
  for (int body = 0; body < particles_.bodyCount; ++body) {
    candidates_->outdatePart(body);
    if (!particles_.parts[body].hasPrisms) candidates_->markPart(body);
  }
  const bool complete = candidates_->find(start, end, work, limit);
  candidates_->clearMarks();
  if (!complete) return false;
  keepNear<PairKind::VertexFace>(start, end);
  keepNear<PairKind::EdgeEdge>(start, end);
  return true;
}

}  // namespace pleat::realtime
