// Impulses on a cable's particles (Raghupathi 2006, section 3.3.3).
// A particle whose path meets a triangle loses its speed along the normal. No position is corrected, since in
// a stiff cable that would be a huge force.
//
// Its neighbours hear of it only in the next step, so the cable is strained at each contact (section 3.3.5):
// compare "qp-collide" on scenes/pulley.json. It sees no segments, so a cable passes through another, or
// through an edge that fits between two particles. It has no friction.
#include <algorithm>

#include "base/trace.hpp"
#include "textbook/method.hpp"
#include "textbook/response.hpp"
#include "textbook/responses/raghupathi/cables.hpp"

namespace pleat {
namespace {

/// m/s. An approach slower than this is rounding.
constexpr double kRestingSpeed = 1e-6;

class ParticleImpulse final : public Corrector {
 public:
  explicit ParticleImpulse(const Options& options) : maxRounds_(options.count("maxRounds")) {}

  Correction correct(const Step& step, Detector& detector, Motion& motion) override {
    const CollisionMesh& mesh = detector.mesh();
    detector.expect(motion.x0, motion.x1, 1);
    Correction result;
    for (;; ++result.iterations) {
      Vectors v = motion.meanVelocity(step.dt);
      // The thesis casts a ray. Here the particle is as thick as its cable.
      std::vector<Contact> hits = detector.impacts(motion.x0, motion.x1, result.iterations == 0 ? 1 : 0.5);
      result.resolved = std::ranges::none_of(hits, [&](const Contact& c) { return c.gap(motion.x1) <= 0; });
      result.residual = 0;
      for (const Contact& c : hits)
        result.residual = std::max(result.residual, c.thickness - c.gap(motion.x1));
      std::erase_if(hits, [&](const Contact& c) {
        return c.features != Features::VertexFace ||
               mesh.groups[mesh.groupOfVertex[c.vertices[0]]].obstacle || c.gap(v) > -kRestingSpeed;
      });
      if (hits.empty() || result.iterations == maxRounds_) return result;

      result.contacts = std::max(result.contacts, static_cast<int>(hits.size()));
      deflect(step.mobility, nearestFirst(std::move(hits), motion.x1), v);
      motion.setMeanVelocity(v, step.dt);
      trace::iteration("impulses", motion.x1, result.residual);
    }
  }

 private:
  /// A thick particle is near several triangles. The one that it goes deepest into is the one that it meets.
  static std::vector<Contact> nearestFirst(std::vector<Contact> hits, const Vectors& x) {
    std::ranges::stable_sort(hits, {}, [&](const Contact& c) { return c.gap(x); });
    return hits;
  }

  // Eq. 3.24, which prints a plus and so would double the inward speed. A triangle that can move takes the
  // reaction.
  static void deflect(const Mobility& mobility, const std::vector<Contact>& hits, Vectors& v) {
    for (const Contact& hit : hits) {
      const double inverseMass = hit.inverseMass(mobility, hit.normal);
      if (hit.gap(v) < 0 && inverseMass > 0) hit.apply(mobility, hit.normal * (-hit.gap(v) / inverseMass), v);
    }
  }

  int maxRounds_;
};

}  // namespace

Method particleImpulseMethod() {
  return {
      .id = "particle-impulse",
      .source = "Raghupathi 2006, section 3.3.3",
      .summary = "A particle that meets a triangle loses its normal speed. It strains the cable.",
      .role = ResponseRole{construct<Corrector, ParticleImpulse, Model>},
      .parameters = {countParameter("maxRounds", 3, 1, 100000,
                                    "Of detection and impulses. The thesis has one; a groove needs more.")},

      .refuses = refusesWithoutCable};
}

}  // namespace pleat
