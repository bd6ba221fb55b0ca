// Keyframes can ask for any tension, but contacts bear only so much pressure. Where they are being squeezed
// shut, the cloth or cable round them softens, to a limit; it firms up again as soon as they are not, or once
// it has been let go.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "realtime/dynamics/fabric.hpp"
#include "realtime/dynamics/network.hpp"

namespace pleat::realtime {

/// What the pins, ties, obstacles and hand are doing to the bodies.
enum class Handling : std::uint8_t {
  Pulled,  // Fabric softens only now: under weight or inertia, which never lessen, it would run away.
  Held,    // Firming up could bring back a tension that nothing relieves, as in a towel that is kept wrung.
  Free,    // Fabric firms up even under pressure, or a knot would keep it soft, and so stretched, for ever.
};

class Yielding {
 public:
  Yielding(std::span<const Spring> springs, std::span<const Strand> strands)
      : springs_(springs), strands_(strands) {}

  /// `squeeze` is as Contacts::finish leaves it after a span of `seconds`.
  void update(std::span<const float> squeeze, float seconds, Handling handling);

  /// Per particle, a factor on its stiffness. Empty while nothing yields.
  [[nodiscard]] std::span<const float> firmness() const { return firmness_; }

 private:
  std::span<const Spring> springs_;
  std::span<const Strand> strands_;
  std::vector<float> firmness_;
};

}  // namespace pleat::realtime
