#pragma once

#include <vector>

#include "textbook/detection/contact.hpp"

namespace pleat {

/// Keeps the contacts at which the distance between two surfaces is least locally, each once. A vertex above
/// a face is also near the borders of the faces round it, but those contacts add nothing except slanted
/// normals.
std::vector<Contact> nearestOnly(std::vector<Contact> contacts);

}  // namespace pleat
