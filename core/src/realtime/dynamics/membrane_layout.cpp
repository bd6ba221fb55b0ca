// Packs the triangles of cloth into batches of four, and finds them there again for the next island.
#include <algorithm>
#include <cmath>

#include "realtime/dynamics/membrane.hpp"
#include "realtime/support/accuracy.hpp"
#include "realtime/support/constants.hpp"

namespace pleat::realtime {
namespace {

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

void Membrane::handOver(const Memory& memory, Handover& bodies) const {
  for (int body = 0; body < countOf(bodies); ++body)
    bodies[body].triangles.resize(firstOfBody_[body + 1] - firstOfBody_[body]);
  forEachTriangle([&](int k, int lane, auto body, int triangle) {
    const auto& [stress, rest, shown, regained] = memory[k];
    bodies[body].triangles[triangle] = {rest.p[lane], rest.q[lane], rest.r[lane], shown[lane],
                                        regained[lane]};
  });
}

Membrane::Memory Membrane::takeUp(const Handover& earlier) const {
  Memory memory;
  memory.reserve(batches_.size());
  for (const Constants& constants : constants_) memory.push_back({{}, constants.rest});
  forEachTriangle([&](int k, int lane, auto body, int triangle) {
    if (earlier[body].triangles.empty()) return;
    const auto [p, q, r, shown, regained] = earlier[body].triangles[triangle];
    memory[k].rest.p.set(lane, p);
    memory[k].rest.q.set(lane, q);
    memory[k].rest.r.set(lane, r);
    memory[k].shown.set(lane, shown);
    memory[k].regained.set(lane, regained);
  });
  return memory;
}

}  // namespace pleat::realtime
