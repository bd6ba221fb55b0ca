#include "realtime/broad_phase/surface.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "realtime/broad_phase/bvh_order.hpp"

namespace pleat::realtime {
namespace {

bool contains(const Triangle& element, int particle) {
  return element[0] == particle || element[1] == particle || element[2] == particle;
}

int cornerOf(const Triangle& element, int particle) {
  return static_cast<int>(std::ranges::find(element, particle) - element.begin());
}

/// The corner `steps` further round from `particle`.
int cornerAfter(const Triangle& element, int particle, int steps) {
  return element[(cornerOf(element, particle) + steps) % 3];
}

std::span<const int> distinctCorners(const Triangle& element) {
  const int edgeOrFace = isFace(element) ? 3 : 2;
  return std::span(element).first(isPoint(element) ? 1 : edgeOrFace);
}

}  // namespace

Surface::Surface(const Particles& particles) {
  layOut(particles);
  findFans(countOf(particles.rest), particles.spare[0]);
  owned.resize(elements.size());
  smoothFan.resize(particles.rest.size());
  arcEnds.resize(particles.rest.size(), kNoArc);
  for (int i = 0; i < countOf(particles.rest); ++i) {
    assignFeatures(i);
    classifyFan(i);
  }
}

void Surface::layOut(const Particles& particles) {
  const int spare = particles.spare[0];
  for (const Part& part : particles.parts) {
    std::vector<Triangle> sorted = part.elements;
    sortForTree(particles, part, sorted);
    elements.resize(alignedStart(countOf(elements), countOf(sorted)), {spare, spare, spare});
    const int firstLeaf = countOf(elements) / 4;
    elements.insert(elements.end(), sorted.begin(), sorted.end());
    elements.resize(alignedStart(countOf(elements), 0), {spare, spare, spare});
    leavesOfPart.push_back({firstLeaf, countOf(elements) / 4});
    if (countOf(leavesOfPart) == particles.bodyCount) firstObstacleLeaf = leavesOfPart.back()[1];
  }

  elements.shrink_to_fit();
  leaves.resize(elements.size() / 4);
  for (int e = 0; e < countOf(elements); ++e) {
    Leaf& leaf = leaves[e / 4];
    for (int k = 0; k < 3; ++k) leaf.cornerIds[k].set(e % 4, static_cast<float>(elements[e][k]));
    if (elements[e][0] == spare) continue;
    leaf.part = particles.partOf[elements[e][0]];
  }
}

void Surface::findFans(int particleCount, int spare) {
  fanStart_.assign(particleCount + 1, 0);
  for (const Triangle& element : elements) {
    if (element[0] == spare) continue;
    for (const int i : distinctCorners(element)) ++fanStart_[i];
  }
  // Each count becomes the fan's end, and then its start as the fan is filled from the back.
  std::partial_sum(fanStart_.begin(), fanStart_.end(), fanStart_.begin());
  fanElements_.resize(fanStart_.back());
  for (int e = countOf(elements) - 1; e >= 0; --e) {
    if (elements[e][0] == spare) continue;
    for (const int i : distinctCorners(elements[e])) fanElements_[--fanStart_[i]] = e;
  }
}

// Gives away the particle, and its edges to particles with higher numbers, each to the element with the
// fewest.
void Surface::assignFeatures(int particle) {
  if (fan(particle).empty()) return;
  const int owner =
      std::ranges::min(fan(particle), {}, [&](int e) { return std::popcount(owned[e].corners); });
  owned[owner].corners |= 1U << cornerOf(elements[owner], particle);

  std::vector<std::array<int, 3>> offers;  // The edge's other end, the element's load, the element.
  for (const int e : fan(particle)) {
    for (const int other : distinctCorners(elements[e])) {
      if (other > particle) offers.push_back({other, std::popcount(owned[e].sides), e});
    }
  }
  std::ranges::sort(offers);
  int lastOther = -1;
  for (const auto [other, load, e] : offers) {
    if (std::exchange(lastOther, other) == other) continue;
    const bool leads = cornerAfter(elements[e], particle, 1) == other;
    owned[e].sides |= 1U << (cornerOf(elements[e], particle) + (leads ? 0 : 2)) % 3;
  }
}

// Each face leads from one neighbour of the particle to the next. Follows them round.
void Surface::classifyFan(int particle) {
  std::vector<Edge> links;
  for (const int e : fan(particle)) {
    if (!isFace(elements[e])) return;
    links.push_back({cornerAfter(elements[e], particle, 1), cornerAfter(elements[e], particle, 2)});
  }
  if (links.empty()) return;
  std::vector<int> reached;
  for (const Edge& link : links) reached.push_back(link[1]);
  std::ranges::sort(links);
  std::ranges::sort(reached);
  if (std::ranges::adjacent_find(reached) != reached.end()) return;

  const auto unreached =
      std::ranges::find_if(links, [&](const Edge& l) { return !std::ranges::binary_search(reached, l[0]); });
  const int first = (unreached == links.end() ? links.front() : *unreached)[0];
  int last = first;
  for (std::size_t followed = 0; followed < links.size(); ++followed) {
    const auto link = std::ranges::lower_bound(links, Edge{last, 0});
    if (link == links.end() || (*link)[0] != last || (followed > 0 && last == first)) return;
    last = (*link)[1];
  }
  smoothFan[particle] = 1;
  if (last != first) arcEnds[particle] = {first, last};
}

int Surface::across(int element, int side) const {
  int a = elements[element][side];
  int b = elements[element][(side + 1) % 3];
  if (fan(b).size() < fan(a).size()) std::swap(a, b);
  int found = -1;
  for (const int e : fan(a)) {
    if (e == element || !isFace(elements[e]) || !contains(elements[e], b)) continue;
    if (found >= 0) return -1;
    found = e;
  }
  return found;
}

}  // namespace pleat::realtime
