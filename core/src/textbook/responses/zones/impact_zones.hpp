// Impact zones (Provot 1997): colliding features are merged into zones, each of which is given one motion
// that cannot collide with itself. Zones only grow, so the loop ends.
#pragma once

#include <vector>

#include "textbook/response.hpp"
#include "textbook/responses/collisions.hpp"

namespace pleat {

struct ImpactZone {
  std::vector<int> particles;  // That forces can move.
  std::vector<int> held;       // Vertices of pins and obstacles. One that slides on its pin is in both.
};

class ImpactZones final : public Corrector {
 public:
  /// Sets `x`, for the zone's particles, to where they end instead of at `predicted.x1`.
  using Move = void (*)(const ImpactZone& zone, const Mobility& mobility, const Motion& predicted,
                        Vectors& x);

  ImpactZones(const Options& options, Move move) : margin_(options.number("margin")), move_(move) {}

  /// Unresolved if collisions remain inside the zones, which only pins and obstacles can cause.
  Correction correct(const Step& step, Detector& detector, Motion& motion) override;

 private:
  double margin_;
  Move move_;
};

template <ImpactZones::Move move>
std::unique_ptr<Corrector> makeImpactZones(const Options& options, const Model& /*model*/) {
  return std::make_unique<ImpactZones>(options, move);
}

}  // namespace pleat
