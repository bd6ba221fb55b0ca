// The last resort: puts what is stuck back where the collision step began. Every call stops something that
// moved, for the rest of the collision step, so repeating it ends: at worst in the start state, which is
// safe.
#pragma once

#include <span>
#include <vector>

#include "realtime/attachments/pins.hpp"
#include "realtime/ccd/detector.hpp"

namespace pleat::realtime {

class FailSafe {
 public:
  /// Whatever it moves, it marks in `detector` and sets in `moved`.
  FailSafe(const Particles& particles, const Surface& surface, Pins& pins, Obstacles& obstacles,
           Detector& detector, const Motion& start, Motion& end, std::vector<char>& moved);

  /// Stopping a particle can bring its neighbours into collision, so each call stops more round each hit.
  /// With `mayTear`, that is so even for particles that have come a long way. A rigid body or an embedded
  /// surface cannot tear: it stops whole, and with `mayTear` loses its speed.
  void stopHits(std::span<const Hit> hits, bool mayTear);

  [[nodiscard]] bool everythingHasStopped() const;

 private:
  void stopAround(int i, bool mayTear);
  void stopParticle(int i);
  void stopPart(int part);
  void bringToRest(int part);
  void putBack(int i, Point velocity);

  const Particles& particles_;
  const Surface& surface_;
  Pins& pins_;
  Obstacles& obstacles_;
  Detector& detector_;
  const Motion& start_;
  Motion& end_;
  std::vector<char>& moved_;
  std::vector<char> stopped_, partStopped_;
  int round_ = 0;
};

}  // namespace pleat::realtime
