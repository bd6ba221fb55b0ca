#include "textbook/readings.hpp"

#include "textbook/registry.hpp"

namespace pleat {

std::vector<Contact> restingContacts(const Model& model, const CollisionMesh& mesh, const Vectors& x) {
  const Method& broad = *findMethod(defaultId("broadPhase"));
  const Method& narrow = *findMethod(defaultId("narrowPhase"));
  Detector detector(mesh, std::get<BroadPhaseRole>(broad.role).make(optionsOf(broad, model), mesh),
                    std::get<NarrowPhaseRole>(narrow.role).make(optionsOf(narrow, model)));
  return detector.proximities(x, kRestingReach);
}

Vec3d midpointOf(const Contact& contact, const Vectors& x) {
  Vec3d first;
  for (int i = 0; i < firstCount(contact.features); ++i) first += x[contact.vertices[i]] * contact.weights[i];
  return first - contact.relative(x) / 2;
}

}  // namespace pleat
