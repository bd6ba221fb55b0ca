#include <algorithm>

#include "model/model.hpp"

namespace pleat {

const SkinPoint* skinPointOf(int particle, const Body& body) {
  const auto found = std::ranges::lower_bound(body.skin, particle, {}, &SkinPoint::particle);
  return found != body.skin.end() && found->particle == particle ? &*found : nullptr;
}

bool isUsed(int particle, const Body& body, const Model& model) {
  return model.masses[particle] > 0 || skinPointOf(particle, body) != nullptr;
}

}  // namespace pleat
