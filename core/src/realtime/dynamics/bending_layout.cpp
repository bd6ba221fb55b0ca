// Chooses how each sheet's bending is solved, and packs its hinges and facets into batches of four.
#include <algorithm>
#include <cmath>
#include <limits>

#include "realtime/dynamics/bending.hpp"
#include "realtime/support/accuracy.hpp"
#include "realtime/support/constants.hpp"

namespace pleat::realtime {
namespace {

/// The bandwidth at which a direct solve costs as much as a substep.
constexpr double kBandwidthPerStep = 16;

/// m, at rest. A tip's weight is the edge squared over twice its triangle's area.
double lengthOf(const Hinge& hinge, const Plate& plate) {
  return std::sqrt(2 * hinge.weights[2] * plate.facets[hinge.sides[0] / 3].area);
}

/// 1/s², per hinge: a bound on ω² round it, by Gershgorin's theorem on M^-½ K M^-½.
std::vector<double> squaredFrequencies(const Model& model, const Body& body, const Plate& plate) {
  std::vector<double> rows(body.particleCount);
  for (const Hinge& hinge : plate.hinges) {
    std::array<double, 4> scaled{};
    for (int k = 0; k < 4; ++k)
      scaled[k] = std::abs(hinge.weights[k]) / std::sqrt(model.masses[hinge.particles[k]]);
    const double sum = scaled[0] + scaled[1] + scaled[2] + scaled[3];
    for (int k = 0; k < 4; ++k)
      rows[hinge.particles[k] - body.firstParticle] += hinge.stiffnessBound * scaled[k] * sum;
  }
  std::vector<double> squares;
  for (const Hinge& hinge : plate.hinges) {
    double highest = 0;
    for (const int i : hinge.particles) highest = std::max(highest, rows[i - body.firstParticle]);
    squares.push_back(highest);
  }
  return squares;
}

/// The rate that half of the sheet's area needs.
double medianRate(const Plate& plate, std::span<const double> rates) {
  std::vector<std::pair<double, double>> sorted;
  double area = 0;
  for (int k = 0; k < countOf(rates); ++k) {
    sorted.emplace_back(rates[k], plate.facets[k].area);
    area += plate.facets[k].area;
  }
  std::ranges::sort(sorted);
  double below = 0;
  return std::ranges::find_if(sorted, [&](const auto& facet) { return (below += facet.second) >= area / 2; })
      ->first;
}

}  // namespace

/// The plates of all bodies, as one.
struct Bending::Setup {
  struct Element : Hinge {
    double damping = 0, leastGain = 0, trueRate = 0;
    double length = 0;  // m
  };
  std::vector<Element> hinges;
  std::vector<Facet> facets;
  std::vector<double> rates;  // Per facet.
  std::vector<int> bins;      // Likewise.
};

Bending::Bending(const Model& model, const Particles& particles, ErrorEstimate& errors,
                 std::vector<BendingSolve>& solves) {
  Setup setup;
  for (const Body& body : model.bodies) {
    const Plate plate = plateOf(model, body);
    if (plate.hinges.empty()) continue;
    const double gain = Viscoelastic::leastGain(body.material.damping, longestDampingLag(model));
    const std::vector<double> squares = squaredFrequencies(model, body, plate);
    std::vector<double> rates(plate.facets.size());
    for (int k = 0; k < countOf(squares); ++k) {
      for (const int side : plate.hinges[k].sides)
        rates[side / 3] = std::max(rates[side / 3], std::sqrt(squares[k] * gain / kBendingStabilityLimit));
    }

    // A direct solve, if the sheet is flat at rest and that is cheaper than the further substeps that it
    // spares.
    const double stepsNeeded = medianRate(plate, rates) / minSubstepRate(model);
    bool direct = stepsNeeded > 1 && std::ranges::all_of(plate.hinges, [&](const Hinge& hinge) {
                    return std::abs(hinge.restFold) < kStraight * lengthOf(hinge, plate);
                  });
    if (direct) {
      std::vector<Stencil> stencils;
      for (const Hinge& hinge : plate.hinges)
        stencils.push_back({hinge.particles, hinge.weights, hinge.stiffnessBound});
      BendingSolve solve(model, body, std::move(stencils), gain, BendingSolve::Shape::Flat);
      direct = stepsNeeded > 1 + solve.bandwidth() / kBandwidthPerStep;
      if (direct) solves.push_back(std::move(solve));
    }
    if (direct) std::ranges::fill(rates, 0);
    typicalRate_ = std::max(typicalRate_, medianRate(plate, rates));

    for (Hinge hinge : plate.hinges) {
      // With a direct solve there is no room for more damping than it was told of, at any substep.
      const double rate = direct ? std::numeric_limits<float>::max()
                                 : std::max(rates[hinge.sides[0] / 3], rates[hinge.sides[1] / 3]);
      const double length = lengthOf(hinge, plate);
      for (int& side : hinge.sides) side += 3 * countOf(setup.facets);
      setup.hinges.push_back({hinge, body.material.damping, gain, rate, length});
    }
    const std::vector<int> bins = errors.addBody(rates, 0, model.tolerance, ErrorEstimate::Scale::Energy);
    setup.facets.insert(setup.facets.end(), plate.facets.begin(), plate.facets.end());
    setup.rates.insert(setup.rates.end(), rates.begin(), rates.end());
    setup.bins.insert(setup.bins.end(), bins.begin(), bins.end());
  }
  layOut(setup, particles.firstObstacle);
}

void Bending::layOut(const Setup& setup, int particleCount) {
  facets_.resize((setup.facets.size() + 3) / 4);
  for (int f = 0; f < countOf(setup.facets); ++f) {
    FacetBatch& batch = facets_[f / 4];
    const auto& k = setup.facets[f].stiffness;
    const std::array entries{k[0][0], k[1][1], k[2][2], k[0][1], k[0][2], k[1][2]};
    for (int j = 0; j < 6; ++j) batch.stiffness[j].set(f % 4, static_cast<float>(entries[j]));
    batch.trueRate.set(f % 4, static_cast<float>(setup.rates[f]));
    batch.bins[f % 4] = setup.bins[f];
  }

  colouring_.assignOnce(setup.hinges, particleCount);
  hinges_.resize(colouring_.batches().size());
  constants_.resize(hinges_.size());
  int spare = 12 * countOf(facets_);  // Each empty lane has a place of its own, since threads write to them.
  for (int k = 0; k < countOf(hinges_); ++k) {
    const Colouring::Batch& items = colouring_.batches()[k];
    HingeBatch& batch = hinges_[k];
    for (int lane = 0; lane < 4; ++lane) {
      const Setup::Element& e = setup.hinges[Colouring::itemOrFirst(items, lane)];
      const auto set = [lane](Float4& lanes, double value) { lanes.set(lane, static_cast<float>(value)); };
      std::ranges::transform(e.particles, batch.particles[lane].begin(), addressOf);
      for (int j = 0; j < 4; ++j) set(batch.weights[j], e.weights[j]);
      for (int j = 0; j < 2; ++j) {
        const int facet = e.sides[j] / 3;
        batch.sides[j][lane] =
            items[lane] == Colouring::kEmpty ? spare++ : 12 * (facet / 4) + 4 * (e.sides[j] % 3) + facet % 4;
      }
      set(batch.restFold, e.restFold);
      set(batch.largestFold, 2 * e.length);
      set(batch.firstShare, e.firstShare);
      set(batch.shiftCompliance, 1 / (e.shiftStiffness + kTiny));
      set(constants_[k].damping, e.damping);
      set(constants_[k].leastGain, e.leastGain);
      set(constants_[k].trueRate, e.trueRate);
    }
  }
  shares_.resize(spare / 4 + 1);
  moments_.resize(shares_.size());
}

}  // namespace pleat::realtime
