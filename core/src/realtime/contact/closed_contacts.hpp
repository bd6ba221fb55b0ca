// The contacts as a program reads them between frames.
#pragma once

#include <span>
#include <vector>

#include "model/solver.hpp"
#include "realtime/attachments/obstacles.hpp"
#include "realtime/contact/contacts.hpp"

namespace pleat::realtime {

/// The kept contacts that are closed at `x`, and the particles that lie on planes and round obstacles. Parts
/// have the island's numbers.
std::vector<ContactReading> closedContacts(const Model& model, const Particles& particles,
                                           const Obstacles& obstacles, const Points& x,
                                           std::span<const KeptContact> vertexFace,
                                           std::span<const KeptContact> edgeEdge);

}  // namespace pleat::realtime
