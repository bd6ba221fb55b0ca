// Keyframes can ask for any tension, but contacts bear only so much pressure. Where they are being squeezed
// shut, the cloth or cable round them softens, to a limit; it firms up again as soon as they are not.
#pragma once

#include <span>
#include <vector>

#include "realtime/dynamics/fabric.hpp"
#include "realtime/dynamics/network.hpp"

namespace pleat::realtime {

class Yielding {
 public:
  Yielding(std::span<const Spring> springs, std::span<const Strand> strands)
      : springs_(springs), strands_(strands) {}

  /// `squeeze` is as Contacts::finish leaves it after a span of `seconds`. Fabric softens only while
  /// something is `driven`: softening does not lessen a load of weight or inertia, and would run away.
  void update(std::span<const float> squeeze, float seconds, bool driven);

  /// Per particle, a factor on its stiffness. Empty while nothing yields.
  [[nodiscard]] std::span<const float> firmness() const { return firmness_; }

 private:
  std::span<const Spring> springs_;
  std::span<const Strand> strands_;
  std::vector<float> firmness_;
};

}  // namespace pleat::realtime
