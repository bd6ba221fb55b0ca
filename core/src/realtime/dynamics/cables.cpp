#include "realtime/dynamics/cables.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace pleat::realtime {
namespace {

constexpr int kMostPasses = 6;
constexpr double kLimitShare = 0.95;   // A limit is held a little short, since contacts act after it.
constexpr double kLimitRecovery = 10;  // Lengths a second, for a segment that is found beyond it.

std::optional<Handle> burdenOn(int particle, const Model& model, const Particles& particles) {
  for (const Join& join : model.joins) {
    for (int side = 0; side < 2 && !join.stiffness; ++side) {
      const SurfacePoint& end = join.ends[side];
      const SurfacePoint& other = join.ends[1 - side];
      if (end.particles[0] == particle && end.weights[0] == 1 &&
          particles.partOf[other.particles[0]] != particles.partOf[particle]) {
        return Handle(model, particles, other);
      }
    }
  }
  return std::nullopt;
}

/// A pull straightens a kink, and overshoots if the node is light: so it is given the inertia that it needs,
/// for this step (Andrews et al. 2017). Returns whether any node was too light by much.
template <class Segment>
bool steadyNodes(std::span<Segment> segments) {
  constexpr double kMassPerPull = 2.5;
  bool changed = false;
  double last = 0;
  for (Segment& segment : segments) {
    const double own = std::abs(segment.pull) / segment.length;
    const double needed = kMassPerPull * (last + own);
    if (needed * segment.inverseMass > 1.25) {
      segment.inverseMass = 1 / needed;
      changed = true;
    }
    last = own;
  }
  return changed;
}

}  // namespace

Cables::Cables(const Model& model, const Particles& particles, std::span<const Strand> strands)
    : particles_(particles) {
  for (const Strand& strand : strands) {
    const std::vector<int>& nodes = strand.particles;
    runs_.push_back({&strand,
                     countOf(segments_),
                     countOf(nodes),
                     {burdenOn(nodes.front(), model, particles), burdenOn(nodes.back(), model, particles)}});
    for (std::size_t k = 0; k + 1 < nodes.size(); ++k) {
      const double length = norm(toVec3d(particles.rest[nodes[k + 1]] - particles.rest[nodes[k]]));
      const double stiffness = strand.material->springStiffness.value_or(strand.material->stretch / length);
      segments_.push_back({.particle = nodes[k], .length = length, .compliance = 1 / stiffness});
    }
    segments_.push_back({.particle = nodes.back(), .length = 1});
  }
  // Rigid for anything in the scene, yet finite when pins ask for more than the limit.
  limitGive_ = 1e-3 / particles.totalMass;
}

void Cables::follow(const Motion& motion) {
  for (Run& run : runs_) {
    for (std::optional<Handle>& burden : run.burdens) {
      if (burden) burden->follow(motion);
    }
  }
}

void Cables::solve(float seconds, std::span<const float> firmness, Motion& motion, Memory& memory,
                   Work& work) {
  for (const Run& run : runs_) {
    const std::span segments = std::span(segments_).subspan(run.first, run.count);
    if (particles_.parts[particles_.partOf[segments.front().particle]].waiting) continue;
    measure(run, seconds, firmness, motion, memory);
    for (int pass = 1;; ++pass) {
      findPulls(segments);
      const bool revised = pass < kMostPasses && run.strand->material->strainLimit && reviseLimits(segments);
      if (!revised && (pass > kMostPasses + 1 || !steadyNodes(segments))) break;
      work += run.count * cost::kCableSegment / 2;
    }
    apply(run, 1 / seconds, motion, memory);
  }
}

void Cables::forget(const Points& x, std::span<const char> marked, Memory& memory) const {
  memory.resize(segments_.size());
  for (int k = 0; k + 1 < countOf(segments_); ++k) {
    const int a = segments_[k].particle;
    const int b = segments_[k + 1].particle;
    if ((marked[a] | marked[b]) != 0) memory[k] = norm(toVec3d(x[b] - x[a])) - segments_[k].length;
  }
}

// XPBD with damping, for a pull p that shortens its segment by Δ: Δ + give × p = error.
void Cables::measure(const Run& run, double seconds, std::span<const float> firmness, const Motion& motion,
                     const Memory& memory) {
  const Material& material = *run.strand->material;
  const double lead = material.damping / seconds;
  const double elasticShare = 1 / (1 + lead);
  const double perStepSquared = elasticShare / (seconds * seconds);
  const double limit = kLimitShare * material.strainLimit.value_or(0);
  Segment* const first = &segments_[run.first];
  Segment* const last = first + run.count - 1;
  Vec3d before;
  for (Segment* segment = first; segment != last; ++segment) {
    const int a = segment[0].particle;
    const int b = segment[1].particle;
    const Vec3d edge = toVec3d(motion.x[b] - motion.x[a]);
    const double length = std::sqrt(dot(edge, edge) + kTiny);
    segment->direction = edge * (1 / length);
    const double extension = segment->extension = length - segment->length;
    const double growth = extension - memory[segment - segments_.data()];
    double elastic = extension;
    if (!firmness.empty()) {
      const double borne = run.strand->deadLoad * segment->compliance;
      elastic = std::min(extension, borne + (extension - borne) * std::min(firmness[a], firmness[b]));
    }
    segment->inverseMass = particles_.inverseMass[a];
    segment->turn = dot(before, segment->direction);
    segment->give = segment->compliance * perStepSquared;
    segment->error = (elastic + lead * growth) * elasticShare;
    segment->beyondLimit =
        std::min(extension - limit * segment->length, growth + kLimitRecovery * seconds * segment->length);
    segment->atLimit = false;
    before = segment->direction;
  }
  last->inverseMass = particles_.inverseMass[last->particle];

  for (int end = 0; end < 2; ++end) {
    if (!run.burdens[end]) continue;
    double& own = (end == 0 ? first : last)->inverseMass;
    const double other =
        run.burdens[end]->mobility((end == 0 ? first : last - 1)->direction, particles_, motion);
    own = own * other / (own + other + kTiny);
  }
}

// Thomas's algorithm.
void Cables::findPulls(std::span<Segment> segments) const {
  const int count = countOf(segments) - 1;
  double upper = 0;
  double pull = 0;
  for (int k = 0; k < count; ++k) {
    Segment& segment = segments[k];
    const Segment& next = segments[k + 1];
    const double lower = -segment.inverseMass * segment.turn;
    const double diagonal =
        segment.inverseMass + next.inverseMass + (segment.atLimit ? limitGive_ : segment.give);
    const double scale = 1 / (diagonal - lower * upper);
    segment.upper = upper = -next.inverseMass * next.turn * scale;
    segment.pull = pull = ((segment.atLimit ? segment.beyondLimit : segment.error) - lower * pull) * scale;
  }
  for (int k = count - 2; k >= 0; --k) segments[k].pull -= segments[k].upper * segments[k + 1].pull;
}

// A segment is at its limit when that takes more pull than its material gives there.
bool Cables::reviseLimits(std::span<Segment> segments) const {
  bool changed = false;
  for (Segment& segment : segments.first(segments.size() - 1)) {
    const bool atLimit = segment.pull * segment.give > segment.error - segment.beyondLimit;
    changed |= atLimit != segment.atLimit;
    segment.atLimit = atLimit;
  }
  return changed;
}

void Cables::apply(const Run& run, float perSecond, Motion& motion, Memory& memory) const {
  Vec3d before;
  for (int k = 0; k < run.count; ++k) {
    const Segment& segment = segments_[run.first + k];
    const Vec3d after = segment.direction * segment.pull;
    const Vec3d push = after - before;
    motion.nudge(segment.particle, toPoint(push * segment.inverseMass), perSecond);
    before = after;
    memory[run.first + k] =
        segment.extension -
        (segment.atLimit ? segment.beyondLimit : segment.error - segment.give * segment.pull);
    if (k != 0 && k != run.count - 1) continue;
    if (const std::optional<Handle>& burden = run.burdens[k == 0 ? 0 : 1]) {
      burden->push(push * (1 - segment.inverseMass * particles_.mass[segment.particle]), perSecond,
                   particles_, motion);
    }
  }
}

}  // namespace pleat::realtime
