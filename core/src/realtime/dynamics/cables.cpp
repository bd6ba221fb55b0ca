#include "realtime/dynamics/cables.hpp"

#include <algorithm>
#include <cmath>

#include "model/rod.hpp"
#include "realtime/support/constants.hpp"

namespace pleat::realtime {
namespace {

constexpr int kMaxPasses = 6;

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

}  // namespace

Cables::Cables(const Model& model, const Particles& particles) : particles_(particles) {
  for (const Body& body : model.bodies) {
    if (body.kind != BodyKind::Cable) continue;
    std::vector<int> nodes;
    std::vector<char> seen(body.particleCount);
    for (const Edge& edge : body.looseEdges) {
      if (!nodes.empty() && seen[edge[1] - body.firstParticle] != 0) {
        for (const int i : nodes) seen[i - body.firstParticle] = 0;
        addStrand(model, body.material, nodes);
        nodes.clear();
      }
      if (nodes.empty()) nodes.push_back(edge[0]);
      nodes.push_back(edge[1]);
      for (const int i : edge) seen[i - body.firstParticle] = 1;
    }
    addStrand(model, body.material, nodes);
  }
  // Rigid for anything in the scene, yet finite when pins ask for more than the limit.
  limitGive_ = 1e-3 / particles.totalMass;
}

void Cables::addStrand(const Model& model, const Material& material, const std::vector<int>& nodes) {
  runs_.push_back({&material,
                   countOf(segments_),
                   countOf(nodes),
                   {burdenOn(nodes.front(), model, particles_), burdenOn(nodes.back(), model, particles_)}});
  for (std::size_t k = 0; k + 1 < nodes.size(); ++k) {
    const double length = norm(model.positions[nodes[k + 1]] - model.positions[nodes[k]]);
    segments_.push_back(
        {.particle = nodes[k], .length = length, .compliance = 1 / segmentStiffness(material, length)});
  }
  segments_.push_back({.particle = nodes.back(), .length = 1});
}

// A pull straightens a kink, and overshoots if the node is too light for the substep. Shorter substeps are
// asked for, and meanwhile the node is given the inertia that it needs (Andrews et al. 2017). Returns whether
// any was too light.
bool Cables::steadyNodes(std::span<Segment> segments) {
  constexpr double kMassPerPull = 2.5;
  bool changed = false;
  double last = 0;
  for (Segment& segment : segments) {
    const double own = std::abs(segment.pull) / segment.length;
    const double needed = kMassPerPull * (last + own);
    overload_ = std::max(overload_, needed * segment.inverseMass);
    if (needed * segment.inverseMass > 1.25) {
      segment.inverseMass = 1 / needed;
      changed = true;
    }
    last = own;
  }
  return changed;
}

void Cables::follow(const Motion& motion) {
  for (Run& run : runs_) {
    for (std::optional<Handle>& burden : run.burdens) {
      if (burden) burden->follow(motion);
    }
  }
}

void Cables::solve(float seconds, Motion& motion, Memory& memory) {
  for (const Run& run : runs_) {
    const std::span segments = std::span(segments_).subspan(run.first, run.count);
    measure(run, motion);
    findErrors(run, seconds, memory);
    for (int pass = 1;; ++pass) {
      findPulls(segments);
      const bool revised = pass < kMaxPasses && run.material->strainLimit && reviseLimits(segments);
      if (!revised && (pass > kMaxPasses + 1 || !steadyNodes(segments))) break;
      workDone += run.count * cost::kCableSegment / 2;
    }
    apply(run, 1 / seconds, motion, memory);
  }
}

double Cables::extensionOf(int segment, const Motion& motion) const {
  return norm(motion.position(segments_[segment + 1].particle) -
              motion.position(segments_[segment].particle)) -
         segments_[segment].length;
}

void Cables::forget(const Motion& motion, std::span<const char> marked, Memory& memory) const {
  memory.resize(segments_.size());
  for (int k = 0; k + 1 < countOf(segments_); ++k) {
    if ((marked[segments_[k].particle] | marked[segments_[k + 1].particle]) != 0)
      memory[k] = extensionOf(k, motion);
  }
}

// With the extensions e, that is ½ eᵀ (compliance + h² J M⁻¹ Jᵀ)⁻¹ e. What a contact leaves in a few segments
// is undone by the next solve with far less force than the material's own stiffness would give.
double Cables::energy(const Motion& motion, double seconds) {
  double sum = 0;
  for (const Run& run : runs_) {
    const std::span segments = std::span(segments_).subspan(run.first, run.count);
    measure(run, motion);
    for (Segment& segment : segments) {
      segment.give = segment.compliance / (seconds * seconds);
      segment.error = segment.extension;
    }
    findPulls(segments);
    for (const Segment& segment : segments) sum += segment.extension * segment.pull;
  }
  return sum / (2 * seconds * seconds);
}

void Cables::measure(const Run& run, const Motion& motion) {
  Segment* const first = &segments_[run.first];
  Segment* const last = first + run.count - 1;
  Vec3d before;
  for (Segment* segment = first; segment != last; ++segment) {
    const Vec3d edge = motion.position(segment[1].particle) - motion.position(segment->particle);
    const double length = std::sqrt(dot(edge, edge) + kTiny);
    segment->direction = edge * (1 / length);
    segment->extension = length - segment->length;
    segment->inverseMass = particles_.inverseMass[segment->particle];
    segment->turn = dot(std::exchange(before, segment->direction), segment->direction);
    segment->atLimit = false;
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

// XPBD with damping, for a pull p that shortens its segment by Δ: Δ + give × p = error.
void Cables::findErrors(const Run& run, double seconds, const Memory& memory) {
  const Material& material = *run.material;
  const double lead = material.damping / seconds;
  const double elasticShare = 1 / (1 + lead);
  const double perStepSquared = elasticShare / (seconds * seconds);
  const double limit = (1 - kStrainLimitMargin) * material.strainLimit.value_or(0);
  for (int k = run.first; k + 1 < run.first + run.count; ++k) {
    Segment& segment = segments_[k];
    const double growth = segment.extension - memory[k];
    segment.give = segment.compliance * perStepSquared;
    segment.error = (segment.extension + lead * growth) * elasticShare;
    const double excess = segment.extension - limit * segment.length;
    // Friction against a heavy body pulls a light node back out after each solve, by less in shorter
    // substeps.
    if (limit > 0) overload_ = std::max(overload_, excess / (kStrainLimitMargin * limit * segment.length));
    segment.beyondLimit = excess - std::max(excess - growth, 0.0) * kCableLimitRecoveryTime /
                                       (kCableLimitRecoveryTime + seconds);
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
    const std::optional<Handle>& burden = run.burdens[k == 0 ? 0 : 1];
    if (burden && (k == 0 || k == run.count - 1)) {
      burden->push(push * (1 - segment.inverseMass * particles_.mass[segment.particle]), perSecond,
                   particles_, motion);
    } else if (segment.inverseMass == 0) {
      motion.borne[segment.particle] += toPoint(push * perSecond);
    }
  }
}

}  // namespace pleat::realtime
