#include "realtime/dynamics/bending.hpp"

#include <algorithm>

namespace pleat::realtime {
namespace {

float laneOf(const std::vector<Float4>& values, int place) { return values[place >> 2][place & 3]; }

}  // namespace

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
