// The impulses of Bridson, Fedkiw and Anderson 2002, as told by Raghupathi 2006, section 2.4.3.
#pragma once

#include "textbook/method.hpp"
#include "textbook/response.hpp"

namespace pleat {

/// Raises the contact's normal speed to zero, or to its rebound, with Coulomb friction.
void stopApproach(const Mobility& mobility, const Contact& contact, Vectors& v);

Parameter repulsionStiffnessParameter();

/// Features that are near at the start of the step stop approaching, and a capped spring eases them apart.
/// Returns how many there are.
int repel(const Step& step, Detector& detector, double stiffness, Motion& motion);

}  // namespace pleat
