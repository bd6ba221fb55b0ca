#include "realtime/dynamics/membrane.hpp"

#include <algorithm>
#include <utility>

#include "base/parallel.hpp"
#include "realtime/support/constants.hpp"
#include "realtime/support/scratch.hpp"

namespace pleat::realtime {
namespace {

/// λ², at which LineStrain finds this strain.
Float4 squaredStretchAt(Float4 strain) { return 1.0F + strain * (2.0F + max(strain, 0.0F)); }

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

MembraneResponse<Float4> Membrane::responseTo(int batch, const Tensor2<Float4>& metric,
                                              Float4 buckling) const {
  const MembraneResponse<Float4> isotropic =
      PrincipalStrains(metric, metric.radius()).isotropicResponse(batches_[batch].poisson, buckling);
  if (weaves_.empty()) return isotropic;
  const MembraneResponse<Float4> woven = weaves_[batch].response(metric, buckling);
  return {isotropic.stress + woven.stress, isotropic.energy + woven.energy};
}

MembraneResponse<Float4> Membrane::responseAt(int batch, const Points& x, const RestShape& rest) const {
  return responseTo(batch, metricAt(batch, x, rest), batches_[batch].buckling);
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
    auto& [stress, rest, shown, regained] = memory[k];
    const Float4 kept = min(std::exchange(shown, constants_[k].shown) / constants_[k].shown, 1.0F);
    if (!(kept < 1.0F).any()) continue;
    stress = {stress.last * kept, stress.lagged * kept};

    // The metric of the new rest shape, as seen from the old.
    const Tensor2<Float4> metric = metricAt(k, x, rest);
    const PrincipalStrains strains(metric, metric.radius());
    const Float4 least = min(kLeastRestScale / sqrt(stableFractionOf(k, rest)), 1.0F);
    const Float4 buckling = batches_[k].buckling / kept;  // As it was.
    const auto grown = [&](const LineStrain<Float4>& line) {
      const Float4 left = line.strain - line.elastic(-buckling) * (1.0F - kept);
      return max(squaredStretchAt(line.strain) / (squaredStretchAt(left) + kTiny), least * least);
    };
    const Float4 mean = (grown(strains.major) + grown(strains.minor)) * 0.5F;
    const Float4 deviator = grown(strains.major) - mean;
    // Its Cholesky factor, (a b; 0 c), maps the one to the other.
    const Float4 a = sqrt(max(mean + strains.cosine * deviator, least * least));
    const Float4 b = strains.sine * deviator / a;
    const Float4 c = sqrt(max(mean - strains.cosine * deviator - b * b, least * least));
    rest = {rest.p / a, (rest.q - b * rest.p / a) / c, rest.r / c};

    constexpr float kRounding = 1e-10F;  // Of a squared strain.
    const Float4 allowed = max(responseTo(k, metric, buckling).energy, 0.0F) * kept + kRounding;
    regained =
        min(regained * (allowed / max(responseAt(k, x, rest).energy, allowed)), stableFractionOf(k, rest));
  }
}

void Membrane::recover(Float4 kept, Memory& memory) const {
  for (int k = 0; k < countOf(batches_); ++k) {
    const auto& [p, q, r] = constants_[k].rest;
    RestShape& rest = memory[k].rest;
    rest = {p + (rest.p - p) * kept, q + (rest.q - q) * kept, r + (rest.r - r) * kept};
    // The excess compliance fades likewise. That stays stable, since 1 / stableFractionOf is convex.
    Float4& regained = memory[k].regained;
    regained = regained / (regained + (1.0F - regained) * kept);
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
    auto& [stress, rest, shown, regained] = memory[k];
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
    tensors.set(
        k, batches[k].law.damped(tensors[k], memory[k].stress) * (batches[k].strength * memory[k].regained));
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
    const auto& [stress, rest, shown, regained] = memory[k];
    sum += sumOfLanes(responseAt(k, x, rest).energy * constants_[k].rigidity * shown * regained);
  }
  return sum;
}

}  // namespace pleat::realtime
