// What a program reads of a textbook run. It is worked out from the state, and so is the same for every
// method.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/solver.hpp"
#include "textbook/detection/collision_mesh.hpp"
#include "textbook/detection/contact.hpp"
#include "textbook/dynamics/element.hpp"

namespace pleat {

/// Of their thickness. Features at rest lie about that far apart, on either side of it.
constexpr double kRestingReach = 1.1;

/// The features that rest on each other at `x`. It uses a detector of its own, which the run does not feel.
std::vector<Contact> restingContacts(const Model& model, const CollisionMesh& mesh, const Vectors& x);

/// Halfway between the contact's two points.
Vec3d midpointOf(const Contact& contact, const Vectors& x);

/// The methods apply contacts and pins in many ways, and keep no account. So forces come from the balance of
/// momentum: what the known forces leave unexplained at a particle is passed along elements and contacts to
/// the supports that are fewest links away. The sum is exact. So is each support's share, where elastic
/// elements bring the load to it; through rigid bodies, length limits and piles it is only an estimate.
class LoadPaths {
 public:
  /// `model` has its rigid frames. Pins hold at `time`.
  LoadPaths(const Model& model, const CollisionMesh& mesh, std::span<const Element> elements,
            std::span<const Contact> contacts, double time, const std::optional<Grab>& grab);

  /// `unexplained` is, for each particle, the known forces less mass × acceleration.
  [[nodiscard]] SupportForces forces(Vectors unexplained) const;

 private:
  void link(std::span<const int> nodes);

  // The nodes are the particles, then the pins, the obstacles and the hand.
  int firstPin_, firstObstacle_, hand_;
  std::vector<std::vector<int>> neighbours_;
};

}  // namespace pleat
