#include "realtime/dynamics/bending.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "realtime/support/accuracy.hpp"
#include "realtime/support/constants.hpp"

namespace pleat::realtime {
namespace {

/// The bandwidth at which a direct solve costs as much as a substep.
constexpr double kBandwidthPerStep = 16;

float laneOf(const std::vector<Float4>& values, int place) { return values[place >> 2][place & 3]; }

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

void Bending::tune(StepSize step) {
  for (int k = 0; k < countOf(hinges_); ++k) {
    const auto& [damping, leastGain, trueRate] = constants_[k];
    hinges_[k].law.tune(min(trueRate, 1 / step.seconds), leastGain, damping, {step.seconds, step.seconds});
  }
  for (FacetBatch& batch : facets_) {
    const Float4 excess = max(batch.trueRate * step.base, 1.0F);
    batch.shown = 1.0F / (excess * excess);
  }
}

// Leaves each facet's shares and moments, and each hinge's bisector.
void Bending::measure(const Points& x, const Memory& memory) {
  colouring_.sweep([&, x = x.data(), shares = shares_.data()](int from, int to) {
    for (int k = from; k < to; ++k) {
      HingeBatch& batch = hinges_[k];
      const auto offsets = [&](int j) {
        const auto in = [&](int lane) {
          return at(x, batch.particles[lane][j]) - at(x, batch.particles[lane][0]);
        };
        return toLanes(in(0), in(1), in(2), in(3));
      };
      const Fold fold(offsets(1), offsets(2) * batch.weights[2], offsets(3) * batch.weights[3]);
      batch.bisector = fold.bisector;
      // Only stretching makes a fold larger, and a sliver's may then be anything.
      const Float4 change = max(min(fold.size, batch.largestFold), -batch.largestFold) - batch.restFold;
      const Float4 first = change * batch.firstShare + memory[k].shift;
      const std::array parts{first, change - first};
      for (int j = 0; j < 2; ++j) {
        for (int lane = 0; lane < 4; ++lane)
          shares[batch.sides[j][lane] >> 2].set(batch.sides[j][lane] & 3, parts[j][lane]);
      }
    }
  });
  for (std::size_t k = 0; k < facets_.size(); ++k) {
    const auto& [aa, bb, cc, ab, ac, bc] = facets_[k].stiffness;
    const auto share = [&](int side) { return shares_[3 * k + side] * facets_[k].shown; };
    const auto [a, b, c] = std::array{share(0), share(1), share(2)};
    moments_[3 * k] = aa * a + ab * b + ac * c;
    moments_[3 * k + 1] = ab * a + bb * b + bc * c;
    moments_[3 * k + 2] = ac * a + bc * b + cc * c;
  }
}

inline std::array<Float4, 2> Bending::momentsOf(const HingeBatch& batch) const {
  const auto read = [&](const Quad& places) {
    return Float4(laneOf(moments_, places[0]), laneOf(moments_, places[1]), laneOf(moments_, places[2]),
                  laneOf(moments_, places[3]));
  };
  return {read(batch.sides[0]), read(batch.sides[1])};
}

void Bending::addImpulses(const Points& x, float seconds, Memory& memory, Points& impulses) {
  measure(x, memory);
  colouring_.sweep([&, impulses = impulses.data()](int from, int to) {
    for (int k = from; k < to; ++k) {
      const HingeBatch& batch = hinges_[k];
      const auto [first, second] = momentsOf(batch);
      memory[k].shift -= (first - second) * batch.shiftCompliance;
      const Float4 moment = batch.law.damped(second + (first - second) * batch.firstShare, memory[k].moment);
      const std::array<Point, 4> push = toPoints(batch.bisector * (moment * seconds));
      for (int lane = 0; lane < 4; ++lane) {
        for (int j = 0; j < 4; ++j)
          at(impulses, batch.particles[lane][j]) -= push[lane] * batch.weights[j][lane];
      }
    }
  });
}

void Bending::forget(const Points& x, std::span<const char> marked, Memory& memory) {
  memory.resize(hinges_.size());
  measure(x, memory);
  for (int k = 0; k < countOf(hinges_); ++k) {
    const HingeBatch& batch = hinges_[k];
    const auto flag = [&](int lane) {
      const auto isMarked = [&](Address address) { return marked[particleAt(address)] != 0; };
      return std::ranges::any_of(batch.particles[lane], isMarked) ? 1.0F : 0.0F;
    };
    const auto [first, second] = momentsOf(batch);
    auto& [last, lagged] = memory[k].moment;
    const Float4 jump =
        (second + (first - second) * batch.firstShare - last) * Float4(flag(0), flag(1), flag(2), flag(3));
    last += jump;
    lagged += jump;
  }
}

Float4 Bending::doubledEnergyOf(int facets) const {
  Float4 sum;
  for (int k = 3 * facets; k < 3 * facets + 3; ++k) sum += shares_[k] * moments_[k];
  return sum;
}

void Bending::report(ErrorEstimate& errors) const {
  for (int k = 0; k < countOf(facets_); ++k) {
    const Float4 work = max(doubledEnergyOf(k), 0.0F) * facets_[k].shown;
    errors.add(facets_[k].bins, work);
  }
}

double Bending::energy(const Points& x, const Memory& memory) {
  const Memory none(memory.empty() ? hinges_.size() : 0);  // Before the first substep.
  measure(x, memory.empty() ? none : memory);
  double sum = 0;
  for (int k = 0; k < countOf(facets_); ++k) sum += sumOfLanes(doubledEnergyOf(k)) / 2;
  return sum;
}

}  // namespace pleat::realtime
