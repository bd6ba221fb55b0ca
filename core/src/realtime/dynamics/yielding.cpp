#include "realtime/dynamics/yielding.hpp"

#include <algorithm>

namespace pleat::realtime {
namespace {

constexpr float kBearableSqueeze = 0.4F;  // Of a gap.
constexpr float kSofteningRate = 60;      // 1/s, per unit of squeeze beyond that.
constexpr float kRecoveryRate = 8;        // 1/s, with no squeeze at all.
constexpr float kLeastFirmness = 0.005F;
constexpr float kSteepest =
    1.3F;  // The largest ratio between neighbours, so that no single row takes all the strain.

float mostHeededSqueeze(Handling handling) {
  if (handling == Handling::Pulled) return 2;
  return handling == Handling::Held ? kBearableSqueeze : 0;
}

}  // namespace

void Yielding::update(std::span<const float> squeeze, float seconds, Handling handling) {
  if (firmness_.empty()) {
    if (handling != Handling::Pulled || std::ranges::max(squeeze) <= kBearableSqueeze) return;
    firmness_.assign(squeeze.size(), 1);
  }
  const float mostSqueeze = mostHeededSqueeze(handling);
  for (std::size_t i = 0; i < firmness_.size(); ++i) {
    const float excess = std::min(squeeze[i], mostSqueeze) - kBearableSqueeze;
    const float factor = excess > 0 ? 1 / (1 + kSofteningRate * excess * seconds)
                                    : 1 - kRecoveryRate * excess / kBearableSqueeze * seconds;
    firmness_[i] = std::clamp(firmness_[i] * factor, kLeastFirmness, 1.0F);
  }
  const auto smooth = [&](int i, int j) {
    firmness_[i] = std::min(firmness_[i], firmness_[j] * kSteepest);
    firmness_[j] = std::min(firmness_[j], firmness_[i] * kSteepest);
  };
  for (const Spring& spring : springs_) smooth(spring.particles[0], spring.particles[1]);
  for (const Strand& strand : strands_) {
    for (std::size_t k = 1; k < strand.particles.size(); ++k)
      smooth(strand.particles[k - 1], strand.particles[k]);
  }
  if (std::ranges::min(firmness_) == 1) firmness_.clear();
}

}  // namespace pleat::realtime
