#include "realtime/contact/pair_search.hpp"

#include <utility>

#include "realtime/broad_phase/gaps.hpp"
#include "realtime/support/constants.hpp"

namespace pleat::realtime {

PairSearch::PairSearch(const Particles& particles, const Surface& surface) : particles_(particles) {
  if (std::ranges::all_of(particles.parts, &Part::hasPrisms)) return;
  std::vector<float> reach;
  for (int i = 0; i < countOf(particles.rest); ++i)
    reach.push_back(particles.core[i] + kContactReach * particles.radius[i]);
  candidates_.emplace(particles, surface, std::move(reach), Candidates::Neighbours::LeftOut);
}

void PairSearch::outdatePart(int part) {
  if (candidates_) candidates_->outdatePart(part);
}

template <PairKind Kind>
void PairSearch::keepNear(const Points& start, const Points& end) {
  const auto near = [&](const Quad* four) {
    const Offsets<Float4> from = gatherOffsets(start.data(), four);
    const Offsets<Float4> to = gatherOffsets(end.data(), four);
    const Lanes axis = normalized(closestPoints<Kind>(from).separation);
    const Gaps gaps = gapsOf<Kind>(particles_, four);
    return (min(gapAlong<Kind>(from, axis), gapAlong<Kind>(to, axis)) < gaps.core + gaps.soft * kContactReach)
        .bits();
  };
  const auto keep = [&](const Quad& q) { found_[static_cast<int>(Kind)].push(q); };
  ShortList<Quad, kChunkSize> waiting;
  for (const Pair& pair : candidates_->pairs()) {
    waiting.pushIf(pair.kind == Kind, pair.particles);
    if (waiting.size() == kChunkSize) waiting.drainInFours(near, keep);
  }
  waiting.drainInFours(near, keep);
}

bool PairSearch::find(const Points& start, const Points& end, Work limit) {
  for (Worklist<Quad>& pairs : found_) pairs.clear();
  if (!candidates_) return true;
  for (int body = 0; body < particles_.bodyCount; ++body) {
    candidates_->outdatePart(body);
    if (!particles_.parts[body].hasPrisms) candidates_->markPart(body);
  }
  const bool complete = candidates_->find(start, end, limit);
  candidates_->clearMarks();
  if (!complete) return false;
  keepNear<PairKind::VertexFace>(start, end);
  keepNear<PairKind::EdgeEdge>(start, end);
  return true;
}

}  // namespace pleat::realtime
