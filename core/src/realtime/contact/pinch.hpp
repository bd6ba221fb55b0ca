// Finds where a moving obstacle is pinching cloth: a chain of closed contacts leads from it to another
// obstacle that faces it.
#pragma once

#include <span>
#include <vector>

#include "realtime/attachments/obstacles.hpp"
#include "realtime/contact/contact_law.hpp"

namespace pleat::realtime {

/// Stops that hold each pinch to a squeeze that contacts can bear. `squeeze` is as Contacts::finish leaves
/// it.
std::vector<Stop> findPinches(std::span<const ClosedContact> contacts,
                              std::span<const float> penetrationRatio, const Points& x,
                              const Particles& particles, const Obstacles& obstacles);

}  // namespace pleat::realtime
