#include "realtime/dynamics/membrane.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/parallel.hpp"
#include "realtime/support/accuracy.hpp"
#include "realtime/support/constants.hpp"
#include "realtime/support/scratch.hpp"

namespace pleat::realtime {
namespace {

/// θ: the fraction of this substep's pushes so far that a triangle sees. Newmark's method is stable at any
/// substep from (1 + 2 kLead) / 4 on. This keeps a quarter of the lead in reserve, and much more only adds to
/// the error.
constexpr float kForesight = (1 + 3 * kLead) / 4;

struct TriangleElement : MembraneTriangle {
  double damping = 0, leastGain = 0, trueRate = 0, stiffening = 0;
  int bin = 0;
};

/// 1/s²: the ω² of a triangle on its own, with its corners' whole masses.
struct SquaredFrequencies {
  double highest;
  double mean;  // Under a pull along one direction, over all directions.
};

SquaredFrequencies frequenciesOf(const MembraneTriangle& t, const Model& model) {
  const auto [w0, w1, w2] = std::array{1 / model.masses[t.particles[0]], 1 / model.masses[t.particles[1]],
                                       1 / model.masses[t.particles[2]]};
  // Σ ∇Nᵢ ∇Nᵢᵀ / mᵢ
  const double uu = (w0 + w1) * t.p * t.p;
  const double uv = (w0 * (t.q + t.r) + w1 * t.q) * t.p;
  const double vv = w0 * (t.q + t.r) * (t.q + t.r) + w1 * t.q * t.q + w2 * t.r * t.r;
  const Tensor2<double> mobility{(uu + vv) / 2, (uu - vv) / 2, uv};
  const Weave<double> weave = t.weave.value_or(Weave<double>());
  const double woven = std::max(std::max(weave.warp, weave.weft) + weave.coupling, 2 * weave.shear);
  const double rigidity = t.modulus * t.area;
  return {rigidity * ((1 - t.poisson + woven) * (mobility.mean + mobility.radius()) + t.poisson * (uu + vv)),
          rigidity * (1 - t.poisson * t.poisson + woven) * mobility.mean};
}

void addTriangleElements(const Model& model, const Body& body, ErrorEstimate& errors,
                         std::vector<TriangleElement>& elements) {
  const int first = countOf(elements);
  const double gain = Viscoelastic::leastGain(body.material.damping, longestDampingLag(model));
  std::vector<double> rates;
  double rigidity = 0;
  for (const MembraneTriangle& triangle : membraneOf(model, body)) {
    const auto [highest, mean] = frequenciesOf(triangle, model);
    const double stiffening = kForesight / 2 * mean;
    rates.push_back(std::sqrt(highest * gain / kMembraneStabilityLimit - stiffening));
    elements.push_back({triangle, body.material.damping, gain, rates.back(), stiffening});
    rigidity += triangle.modulus * triangle.area;
  }
  const std::vector<int> bins =
      errors.addBody(rates, rigidity, model.tolerance, ErrorEstimate::Scale::Strain, kSweepResidual);
  for (int t = 0; t < countOf(bins); ++t) elements[first + t].bin = bins[t];
}

}  // namespace

template <class PositionAt>
inline std::array<Lanes, 2> Membrane::Batch::tangents(const RestShape& rest,
                                                      const PositionAt& positionAt) const {
  std::array<Point, 4> bases;
  std::array<Point, 4> sides;
  for (int lane = 0; lane < 4; ++lane) {
    const Point first = positionAt(corners[0][lane]);
    bases[lane] = positionAt(corners[1][lane]) - first;
    sides[lane] = positionAt(corners[2][lane]) - first;
  }
  const Lanes base = toLanes(bases);
  return {base * rest.p, base * rest.q + toLanes(sides) * rest.r};
}

Membrane::Membrane(const Model& model, const Particles& particles, ErrorEstimate& errors)
    : particles_(particles) {
  std::vector<TriangleElement> elements;
  for (const Body& body : model.bodies) {
    addTriangleElements(model, body, errors, elements);
    firstOfBody_.push_back(countOf(elements));
  }
  // A sweep that went from neighbour to neighbour, as it would round a fan, drives waves along with it.
  colouring_.assignOnce(elements, particles.firstObstacle, scatteredOrder(countOf(elements)));
  batches_.resize(colouring_.batches().size());
  constants_.resize(batches_.size());
  if (std::ranges::any_of(elements, [](const TriangleElement& e) { return e.weave.has_value(); }))
    weaves_.resize(batches_.size());

  for (int k = 0; k < countOf(batches_); ++k) {
    const Colouring::Batch& items = colouring_.batches()[k];
    for (int lane = 0; lane < 4; ++lane) {
      const TriangleElement& e = elements[Colouring::itemOrFirst(items, lane)];
      const auto set = [lane](Float4& lanes, double value) { lanes.set(lane, static_cast<float>(value)); };
      Batch& batch = batches_[k];
      for (int corner = 0; corner < 3; ++corner) batch.corners[corner][lane] = addressOf(e.particles[corner]);
      set(batch.poisson, e.poisson);
      set(batch.buckling, std::min(e.buckling, 1.0));
      Constants& constants = constants_[k];
      set(constants.rest.p, e.p);
      set(constants.rest.q, e.q);
      set(constants.rest.r, e.r);
      set(constants.stiffening, e.stiffening);
      set(constants.rigidity, items[lane] == Colouring::kEmpty ? 0 : e.modulus * e.area);
      set(constants.buckling, std::min(e.buckling, 1.0));
      set(constants.damping, e.damping);
      set(constants.leastGain, e.leastGain);
      set(constants.trueRate, e.trueRate);
      constants.bins[lane] = e.bin;
      if (!e.weave) continue;
      set(weaves_[k].warp, e.weave->warp);
      set(weaves_[k].weft, e.weave->weft);
      set(weaves_[k].coupling, e.weave->coupling);
      set(weaves_[k].shear, e.weave->shear);
      set(weaves_[k].cosine, e.weave->cosine);
      set(weaves_[k].sine, e.weave->sine);
    }
  }
}

void Membrane::tune(StepSize step) {
  for (int k = 0; k < countOf(batches_); ++k) {
    Batch& batch = batches_[k];
    Constants& c = constants_[k];
    const Float4 excess = max(c.trueRate * step.base, 1.0F);
    c.shown = 1.0F / (excess * excess);
    c.used = 1.0F / (excess * excess + c.stiffening * (step.seconds * step.seconds));
    const Float4 stableRate = sqrt((c.trueRate * c.trueRate + c.stiffening) * c.used);
    batch.law.tune(stableRate, c.leastGain, c.damping - kLead * step.seconds, {step.seconds, step.seconds});
    batch.strength = c.rigidity * c.used * step.seconds;
    batch.buckling = c.buckling / max(c.used, c.buckling + kTiny);  // The stress stays as it is.
  }
  lead_ = kLead * step.seconds;
  forecasts_.resize(batches_.empty() ? 0 : particles_.firstObstacle);
  for (int i = 0; i < countOf(forecasts_); ++i)
    forecasts_[i].perImpulse = kForesight * step.seconds * particles_.inverseMass[i];
}

Tensor2<Float4> Membrane::metricAt(int batch, const Points& x, const RestShape& rest) const {
  const auto [u, v] = batches_[batch].tangents(rest, [&](Address i) { return at(x.data(), i); });
  return metricOf(u, v);
}

MembraneResponse<Float4> Membrane::responseAt(int batch, const Points& x, const RestShape& rest) const {
  const Batch& own = batches_[batch];
  const Tensor2<Float4> metric = metricAt(batch, x, rest);
  const MembraneResponse<Float4> isotropic =
      PrincipalStrains(metric, metric.radius()).isotropicResponse(own.poisson, own.buckling);
  if (weaves_.empty()) return isotropic;
  const MembraneResponse<Float4> woven = weaves_[batch].response(metric, own.buckling);
  return {isotropic.stress + woven.stress, isotropic.energy + woven.energy};
}

template <class Visit>
void Membrane::forEachTriangle(const Visit& visit) const {
  for (int k = 0; k < countOf(batches_); ++k) {
    for (int lane = 0; lane < 4; ++lane) {
      const int item = Colouring::itemOrFirst(colouring_.batches()[k], lane);
      const auto body = std::ranges::upper_bound(firstOfBody_, item) - firstOfBody_.begin() - 1;
      visit(k, lane, body, item - firstOfBody_[body]);
    }
  }
}

Membrane::Handover Membrane::handOver(const Memory& memory) const {
  Handover all(firstOfBody_.size() - 1);
  for (int body = 0; body < countOf(all); ++body)
    all[body].resize(firstOfBody_[body + 1] - firstOfBody_[body]);
  forEachTriangle([&](int k, int lane, auto body, int triangle) {
    const auto& [stress, rest, shown, stableFraction] = memory[k];
    all[body][triangle] = {rest.p[lane], rest.q[lane], rest.r[lane], shown[lane]};
  });
  return all;
}

Membrane::Memory Membrane::takeUp(const Handover& earlier) const {
  Memory memory;
  memory.reserve(batches_.size());
  for (const Constants& constants : constants_) memory.push_back({{}, constants.rest});
  forEachTriangle([&](int k, int lane, auto body, int triangle) {
    if (earlier[body].empty()) return;
    const auto [p, q, r, shown] = earlier[body][triangle];
    memory[k].rest.p.set(lane, p);
    memory[k].rest.q.set(lane, q);
    memory[k].rest.r.set(lane, r);
    memory[k].shown.set(lane, shown);
  });
  for (int k = 0; k < countOf(memory); ++k) memory[k].stableFraction = stableFractionOf(k, memory[k].rest);
  return memory;
}

// A triangle rings faster by as much as its rest shape has shrunk, which is the larger singular value of the
// map (a b; 0 c) from that shape to the one that was asked for.
Float4 Membrane::stableFractionOf(int batch, const RestShape& rest) const {
  const RestShape& asked = constants_[batch].rest;
  const Float4 c = rest.r / asked.r;
  const Tensor2<Float4> metric =
      metricOf<Float4>({rest.p / asked.p, 0, 0}, {(rest.q - asked.q * c) / asked.p, c, 0});
  return min(1.0F / (metric.mean + metric.radius()), 1.0F);
}

void Membrane::stiffen(const Points& x, Memory& memory) const {
  for (int k = 0; k < countOf(batches_); ++k) {
    auto& [stress, rest, shown, stableFraction] = memory[k];
    const Float4 kept = min(std::exchange(shown, constants_[k].shown) / constants_[k].shown, 1.0F);
    if (!(kept < 1.0F).any()) continue;
    stress = {stress.last * kept, stress.lagged * kept};

    // The metric of the new rest shape, as seen from the old.
    const Tensor2<Float4> metric = metricAt(k, x, rest);
    const PrincipalStrains strains(metric, metric.radius());
    const Float4 least = min(kLeastRestScale / sqrt(stableFraction), 1.0F);
    const auto grown = [&](const LineStrain<Float4>& line) {
      const Float4 elastic = line.elastic(-batches_[k].buckling / kept);
      const Float4 stretch = max((1.0F + elastic) / (1.0F + elastic * kept), least);
      return stretch * stretch;
    };
    const Float4 mean = (grown(strains.major) + grown(strains.minor)) * 0.5F;
    const Float4 deviator = grown(strains.major) - mean;
    // Its Cholesky factor, (a b; 0 c), maps the one to the other.
    const Float4 a = sqrt(max(mean + strains.cosine * deviator, least * least));
    const Float4 b = strains.sine * deviator / a;
    const Float4 c = sqrt(max(mean - strains.cosine * deviator - b * b, least * least));
    rest = {rest.p / a, (rest.q - b * rest.p / a) / c, rest.r / c};
    stableFraction = stableFractionOf(k, rest);
  }
}

void Membrane::recover(Float4 kept, Memory& memory) const {
  for (int k = 0; k < countOf(batches_); ++k) {
    const auto& [p, q, r] = constants_[k].rest;
    RestShape& rest = memory[k].rest;
    rest = {p + (rest.p - p) * kept, q + (rest.q - q) * kept, r + (rest.r - r) * kept};
    if ((memory[k].stableFraction < 1.0F).any()) memory[k].stableFraction = stableFractionOf(k, rest);
  }
}

void Membrane::forget(const Points& x, std::span<const char> marked, Memory& memory) const {
  for (int k = 0; k < countOf(batches_); ++k) {
    Float4 moved;
    for (const Addresses& corner : batches_[k].corners) {
      const auto flag = [&](int lane) { return static_cast<float>(marked[particleAt(corner[lane])]); };
      moved = max(moved, Float4(flag(0), flag(1), flag(2), flag(3)));
    }
    if (!(moved > 0.0F).any()) continue;
    auto& [stress, rest, shown, stableFraction] = memory[k];
    const Tensor2<Float4> jump = (responseAt(k, x, rest).stress - stress.last) * moved;
    stress = {stress.last + jump, stress.lagged + jump};
  }
}

// Several short loops, so that the processor can overlap several batches' square roots and loads.
void Membrane::addRange(int from, int to, BatchMemory* memory, Point* impulses) const {
  const Batch* batches = batches_.data();
  const auto foreseen = [=, forecasts = forecasts_.data()](Address i) {
    const auto& [position, perImpulse] = at(forecasts, i);
    return position + at(impulses, i) * perImpulse;
  };
  Scratch<std::array<Lanes, 2>> tangents(from);
  Scratch<Tensor2<Float4>> tensors(from);
  Scratch<Float4> radii(from);
  Scratch<PrincipalStrains<Float4>> strains(from);
  for (int k = from; k < to; ++k) tangents.set(k, batches[k].tangents(memory[k].rest, foreseen));
  for (int k = from; k < to; ++k) {
    tensors.set(k, metricOf(tangents[k][0], tangents[k][1]));
    radii.set(k, tensors[k].radius());
  }
  for (int k = from; k < to; ++k) strains.set(k, {tensors[k], radii[k]});
  const bool woven = !weaves_.empty();
  for (int k = from; k < to; ++k) {
    const Batch& batch = batches[k];
    Tensor2<Float4> stress = strains[k].isotropicResponse(batch.poisson, batch.buckling).stress;
    if (woven) stress = stress + weaves_[k].response(tensors[k], batch.buckling).stress;
    tensors.set(k, stress);
  }
  for (int k = from; k < to; ++k)
    tensors.set(k, batches[k].law.damped(tensors[k], memory[k].stress) *
                       (batches[k].strength * memory[k].stableFraction));
  for (int k = from; k < to; ++k) {
    const auto& [u, v] = tangents[k];
    const auto& [p, q, r] = memory[k].rest;
    const auto& [mean, skew, shear] = tensors[k];
    // The first Piola–Kirchhoff stress is F S, and a corner's force is minus that times its shape gradient.
    const std::array<Point, 4> first =
        toPoints(u * ((mean + skew) * p + shear * q) + v * (shear * p + (mean - skew) * q));
    const std::array<Point, 4> second = toPoints(u * (shear * r) + v * ((mean - skew) * r));
    const std::array<Addresses, 3>& corners = batches[k].corners;
    for (int lane = 0; lane < 4; ++lane) {
      at(impulses, corners[0][lane]) += first[lane] + second[lane];
      at(impulses, corners[1][lane]) -= first[lane];
      at(impulses, corners[2][lane]) -= second[lane];
    }
  }
}

void Membrane::addImpulses(Motion& motion, Memory& memory) {
  parallelFor(countOf(forecasts_), kParticleGrain,
              [x = motion.x.data(), v = motion.v.data(), forecasts = forecasts_.data(), lead = Float4(lead_)](
                  int from, int to) {
                for (int i = from; i < to; ++i) forecasts[i].position = x[i] + v[i] * lead;
              });
  colouring_.sweep([&](int from, int to) { addRange(from, to, memory.data(), motion.impulses.data()); });
}

void Membrane::report(const Memory& memory, ErrorEstimate& errors) const {
  for (int k = 0; k < countOf(batches_); ++k) {
    const Constants& c = constants_[k];
    // Only tension counts. Under compression the mesh stands in for folds, and errs as much at any substep.
    const Tensor2<Float4>& stress = memory[k].stress.last;
    const Float4 strain = max(stress.mean + stress.radius(), 0.0F) * c.used;
    const Float4 work = c.rigidity * strain * strain;
    errors.add(c.bins, work);
  }
}

double Membrane::energy(const Points& x, const Memory& memory) const {
  double sum = 0;
  for (int k = 0; k < countOf(batches_); ++k) {
    const auto& [stress, rest, shown, stableFraction] = memory[k];
    sum += sumOfLanes(responseAt(k, x, rest).energy * constants_[k].rigidity * shown * stableFraction);
  }
  return sum;
}

}  // namespace pleat::realtime
