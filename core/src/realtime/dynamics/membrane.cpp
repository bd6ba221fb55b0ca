#include "realtime/dynamics/membrane.hpp"

#include <algorithm>
#include <cmath>

#include "realtime/support/accuracy.hpp"
#include "realtime/support/constants.hpp"
#include "realtime/support/scratch.hpp"

namespace pleat::realtime {
namespace {

struct TriangleElement : MembraneTriangle {
  double damping = 0, leastGain = 0, trueRate = 0;
  int bin = 0;
};

/// 1/s²: a bound on the highest ω² of a mesh is the highest of its triangles', if each has only its own part
/// of its corners' masses (Irons 1970). `inverseMass` is that of those parts.
double squaredFrequencyOf(const MembraneTriangle& t, const std::array<double, 3>& inverseMass) {
  const auto [w0, w1, w2] = inverseMass;
  const double uu = (w0 + w1) * t.p * t.p;
  const double uv = (w0 * (t.q + t.r) + w1 * t.q) * t.p;
  const double vv = w0 * (t.q + t.r) * (t.q + t.r) + w1 * t.q * t.q + w2 * t.r * t.r;
  const double highest = (uu + vv) / 2 + std::sqrt((uu - vv) * (uu - vv) / 4 + uv * uv);
  const Weave<double> weave = t.weave.value_or(Weave<double>());
  const double woven = std::max(std::max(weave.warp, weave.weft) + weave.coupling, 2 * weave.shear);
  return t.modulus * t.area * ((1 - t.poisson + woven) * highest + t.poisson * (uu + vv));
}

void addTriangleElements(const Model& model, const Body& body, ErrorEstimate& errors,
                         std::vector<TriangleElement>& elements) {
  const std::vector<MembraneTriangle> triangles = membraneOf(model, body);
  std::vector<double> valence(body.particleCount);
  for (const MembraneTriangle& triangle : triangles) {
    for (const int i : triangle.particles) ++valence[i - body.firstParticle];
  }
  const double gain = Viscoelastic::leastGain(body.material.damping, longestDampingLag(model));
  std::vector<double> rates;
  double rigidity = 0;
  for (const MembraneTriangle& triangle : triangles) {
    std::array<double, 3> inverseMass{};
    std::ranges::transform(triangle.particles, inverseMass.begin(),
                           [&](int i) { return valence[i - body.firstParticle] / model.masses[i]; });
    rates.push_back(std::sqrt(squaredFrequencyOf(triangle, inverseMass) * gain / kMembraneStabilityLimit));
    rigidity += triangle.modulus * triangle.area;
  }
  const std::vector<int> bins =
      errors.addBody(rates, rigidity, model.tolerance, ErrorEstimate::Scale::Strain);
  for (int t = 0; t < countOf(triangles); ++t)
    elements.push_back({triangles[t], body.material.damping, gain, rates[t], bins[t]});
}

}  // namespace

inline std::array<Lanes, 2> Membrane::Batch::tangents(const Point* x) const {
  const auto sideTo = [&](int k) {
    const auto in = [&](int lane) { return at(x, corners[k][lane]) - at(x, corners[0][lane]); };
    return toLanes(in(0), in(1), in(2), in(3));
  };
  const Lanes base = sideTo(1);
  return {base * p, base * q + sideTo(2) * r};
}

Membrane::Membrane(const Model& model, const Particles& particles, ErrorEstimate& errors) {
  std::vector<TriangleElement> elements;
  for (const Body& body : model.bodies) addTriangleElements(model, body, errors, elements);
  colouring_.assignOnce(elements, particles.firstObstacle);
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
      set(batch.p, e.p);
      set(batch.q, e.q);
      set(batch.r, e.r);
      set(batch.poisson, e.poisson);
      set(batch.buckling, std::min(e.buckling, 1.0));
      Constants& constants = constants_[k];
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
    c.shown = batch.law.tune(c.trueRate, c.leastGain, c.damping, step);
    batch.strength = c.rigidity * c.shown * step.seconds;
    batch.buckling = c.buckling / max(c.shown, c.buckling + kTiny);  // The stress stays as it is.
  }
}

inline MembraneResponse<Float4> Membrane::responseOf(int batch, const Tensor2<Float4>& metric) const {
  const Batch& own = batches_[batch];
  const MembraneResponse<Float4> isotropic = isotropicResponse(metric, own.poisson, own.buckling);
  if (weaves_.empty()) return isotropic;
  const MembraneResponse<Float4> woven = weaves_[batch].response(metric, own.buckling);
  return {isotropic.stress + woven.stress, isotropic.energy + woven.energy};
}

MembraneResponse<Float4> Membrane::responseAt(int batch, const Points& x,
                                              const Tensor2<Float4>& excused) const {
  const auto [u, v] = batches_[batch].tangents(x.data());
  return responseOf(batch, metricOf(u, v) - excused);
}

void Membrane::stiffen(const Points& x, StepSize earlier, Memory& memory) const {
  for (int k = 0; k < countOf(batches_); ++k) {
    const Float4 excess = max(constants_[k].trueRate * earlier.base, 1.0F);
    const Float4 kept = min(1.0F / (excess * excess * constants_[k].shown), 1.0F);
    auto& [stress, excused] = memory[k];
    // Only stretch is excused: the positive part of the metric, less the identity.
    const auto [u, v] = batches_[k].tangents(x.data());
    const auto [mean, skew, shear] = metricOf(u, v) - excused;
    const Float4 radius = sqrt(skew * skew + shear * shear + kTiny);
    const Float4 room =
        kMaxExcusedStretch - excused.mean - sqrt(excused.skew * excused.skew + excused.shear * excused.shear);
    const Float4 major = max(min(mean + radius - 1.0F, room), 0.0F);
    const Float4 minor = max(min(mean - radius - 1.0F, room), 0.0F);
    const Float4 deviator = (major - minor) * 0.5F / radius;
    excused =
        excused + Tensor2<Float4>{(major + minor) * 0.5F, skew * deviator, shear * deviator} * (1.0F - kept);
    const Tensor2<Float4> now = responseAt(k, x, excused).stress;
    stress = {now, now + (stress.lagged - stress.last) * kept};
  }
}

void Membrane::recover(float seconds, Memory& memory) {
  const Float4 kept = 1 / (1 + seconds / kStiffeningTime);
  for (BatchMemory& batch : memory) batch.excused = batch.excused * kept;
}

void Membrane::forget(const Points& x, std::span<const char> marked, Memory& memory) const {
  memory.resize(batches_.size());
  for (int k = 0; k < countOf(batches_); ++k) {
    Float4 moved;
    for (const Addresses& corner : batches_[k].corners) {
      const auto flag = [&](int lane) { return static_cast<float>(marked[particleAt(corner[lane])]); };
      moved = max(moved, Float4(flag(0), flag(1), flag(2), flag(3)));
    }
    if (!(moved > 0.0F).any()) continue;
    auto& [stress, excused] = memory[k];
    const Tensor2<Float4> jump = (responseAt(k, x, excused).stress - stress.last) * moved;
    stress = {stress.last + jump, stress.lagged + jump};
  }
}

// Three short loops, so that the processor can overlap several batches' square roots and loads.
void Membrane::addRange(int from, int to, const Point* x, BatchMemory* memory, Point* impulses) const {
  const Batch* batches = batches_.data();
  Scratch<std::array<Lanes, 2>> tangents(from);
  Scratch<Tensor2<Float4>> tensors(from);
  for (int k = from; k < to; ++k) {
    tangents.set(k, batches[k].tangents(x));
    tensors.set(k, metricOf(tangents[k][0], tangents[k][1]) - memory[k].excused);
  }
  for (int k = from; k < to; ++k) tensors.set(k, responseOf(k, tensors[k]).stress);
  for (int k = from; k < to; ++k) {
    const Batch& batch = batches[k];
    const auto& [u, v] = tangents[k];
    const Tensor2<Float4> stress = batch.law.damped(tensors[k], memory[k].stress) * batch.strength;
    // The first Piola–Kirchhoff stress is F S, and a corner's force is minus that times its shape gradient.
    const Lanes acrossU = u * (stress.mean + stress.skew) + v * stress.shear;
    const Lanes acrossV = u * stress.shear + v * (stress.mean - stress.skew);
    const std::array<Point, 4> first = toPoints(acrossU * batch.p + acrossV * batch.q);
    const std::array<Point, 4> second = toPoints(acrossV * batch.r);
    for (int lane = 0; lane < 4; ++lane) {
      at(impulses, batch.corners[0][lane]) += first[lane] + second[lane];
      at(impulses, batch.corners[1][lane]) -= first[lane];
      at(impulses, batch.corners[2][lane]) -= second[lane];
    }
  }
}

void Membrane::addImpulses(const Points& x, Memory& memory, Points& impulses) const {
  colouring_.sweep([&](int from, int to) { addRange(from, to, x.data(), memory.data(), impulses.data()); });
}

void Membrane::report(const Memory& memory, ErrorEstimate& errors) const {
  for (int k = 0; k < countOf(batches_); ++k) {
    const Constants& c = constants_[k];
    // Only tension counts. Under compression the mesh stands in for folds, and errs as much at any substep.
    const auto& [mean, skew, shear] = memory[k].stress.last;
    const Float4 strain = max(mean + sqrt(skew * skew + shear * shear), 0.0F) * c.shown;
    const Float4 work = c.rigidity * strain * strain;
    for (int lane = 0; lane < 4; ++lane) errors.add(c.bins[lane], work[lane]);
  }
}

double Membrane::energy(const Points& x, const Memory& memory) const {
  double sum = 0;
  for (int k = 0; k < countOf(batches_); ++k)
    sum += sumOfLanes(responseAt(k, x, memory.empty() ? Tensor2<Float4>() : memory[k].excused).energy *
                      constants_[k].rigidity * constants_[k].shown);
  return sum;
}

}  // namespace pleat::realtime
