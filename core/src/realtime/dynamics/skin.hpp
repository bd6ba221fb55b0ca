// The embedded surface of a soft body: each point is x = Σ wⱼ xⱼ, by its barycentric weights in a
// tetrahedron. It is placed so before each sweep of the contacts, and afterwards the corners receive its push
// in the same proportions. It stays where the contacts left it, so the CCD pass sees, and the user gets, a
// surface that is dented a little where it is pressed.
#pragma once

#include <vector>

#include "realtime/support/particles.hpp"
#include "realtime/support/work.hpp"

namespace pleat::realtime {

class Skin {
 public:
  Skin(const Model& model, const Particles& particles);

  void place(Motion& motion);
  void passOnPushes(Motion& motion, float perSecond) const;

 private:
  struct Item {
    int particle;
    Quad nodes;
    Float4 weights;
    Point placed;
  };

  const Particles& particles_;
  std::vector<Item> items_;
};

}  // namespace pleat::realtime
