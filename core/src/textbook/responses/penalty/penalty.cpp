// The nearest-surface penalty (Zachmann 2013, the "naïve approach").
// Each point that is inside a volume is pushed towards the nearest point of its surface, in proportion to the
// distance. On cloth, which has no inside, it is a spring between features that are near.
//
// Past the middle of a volume the nearest surface is the far one, so the force flips and draws the point
// through: see scenes/thin-slab.json, and compare "consistent-penalty". Cloth that crosses its thickness in
// one step is never pushed back. It has no friction.
#include "textbook/responses/penalty/penalty_springs.hpp"

namespace pleat {
namespace {

class NearestPenalty final : public PenaltySprings {
 public:
  NearestPenalty(const Options& options, const Model& model) : PenaltySprings(options, model) {}

 private:
  std::vector<Penetration> measure(const TetrahedralVolumes& volumes, int group, std::span<const int> inside,
                                   const Vectors& x) override {
    std::vector<Penetration> all;
    for (const int vertex : inside) {
      const TetrahedralVolumes::SurfacePoint surface = volumes.nearest(group, x[vertex]);
      all.push_back({volumes.contactOf(vertex, surface), norm(surface.place - x[vertex])});
    }
    return all;
  }
};

}  // namespace

Method penaltyMethod() {
  return {.id = "penalty",
          .source = "Zachmann 2013",
          .summary = "A spring towards the nearest surface. It flips past mid-depth, and fast cloth tunnels.",
          .role = ResponseRole{.couple = construct<Coupling, NearestPenalty, Model>, .needsTetrahedra = true},
          .parameters = PenaltySprings::parameters(),
          .claims = {Claim::KeepsMomentum, Claim::OrderIndependent}};
}

}  // namespace pleat
