// Displacement-velocity correction of segments (Raghupathi 2006, section 3.2.4.2).
// Two segments that overlap at the end of the step lose their normal speed, and are then moved apart until
// they just touch. No force is involved, so it is stable at any step and does not bounce.
//
// It sees only segments, and only at one instant. A tube that meets the inside of a membrane's triangle, or
// that moves further than its radius in a step, goes through: run scenes/tunnelling.json with it. It has no
// friction.
#include <algorithm>

#include "base/trace.hpp"
#include "textbook/method.hpp"
#include "textbook/response.hpp"
#include "textbook/responses/raghupathi/cables.hpp"

namespace pleat {
namespace {

/// Of the radii: the search for pairs then serves for the corrected motion too.
constexpr double kRoomToCorrect = 1.25;

class SegmentCorrection final : public Corrector {
 public:
  explicit SegmentCorrection(const Options& options) : sweeps_(options.count("sweeps")) {}

  Correction correct(const Step& step, Detector& detector, Motion& motion) override {
    const CollisionMesh& mesh = detector.mesh();
    detector.expect(motion.x0, motion.x1, kRoomToCorrect);
    std::vector<Contact> contacts = detector.proximities(motion.x1);
    // The thesis does not say how its plane, probe and cavity collide. Their faces are corrected alike.
    std::erase_if(contacts, [&](const Contact& c) {
      return c.features == Features::VertexFace && !mesh.groups[mesh.groupOfVertex[c.vertices[3]]].obstacle;
    });

    Correction result{.contacts = static_cast<int>(contacts.size())};
    // One correction can cause another, so the thesis stops after a fixed number of sweeps.
    for (; result.iterations < sweeps_ && !contacts.empty(); ++result.iterations) {
      for (Contact& contact : contacts) separate(step.mobility, contact, motion);
      result.residual = 0;
      for (const Contact& c : contacts)
        result.residual = std::max(result.residual, c.thickness - c.gap(motion.x1));
      trace::iteration("sweeps", motion.x1, result.residual);
    }
    result.resolved = !leavesCrossing(detector, motion);
    return result;
  }

 private:
  // The second segment takes the opposite impulse; eq. 3.3 prints plus signs for both.
  static void separate(const Mobility& mobility, Contact& contact, Motion& motion) {
    const double overlap = contact.thickness - contact.place(motion.x1);
    if (overlap <= 0) return;
    const double inverseMass = contact.inverseMass(mobility, contact.normal);
    if (inverseMass == 0) return;
    // Eq. 3.6. Unlike the thesis, a pair that is already parting is not stopped.
    const double f = std::max(-contact.gap(motion.v1), 0.0) / inverseMass;
    contact.apply(mobility, contact.normal * f, motion.v1);
    // Eq. 3.8, which adds the distance to the radii where it must subtract it.
    contact.apply(mobility, contact.normal * (overlap / inverseMass), motion.x1);
  }

  int sweeps_;
};

}  // namespace

Method segmentCorrectionMethod() {
  return {.id = "segment-correction",
          .source = "Raghupathi 2006, section 3.2.4.2",
          .summary = "Overlapping segments stop approaching, and are moved apart. It misses faces.",
          .role = ResponseRole{construct<Corrector, SegmentCorrection, Model>},
          .parameters = {countParameter("sweeps", 4, 1, 100000, "Over the colliding pairs, in each step.")},
          .claims = {Claim::KeepsMomentum},
          .refuses = refusesWithoutCable};
}

}  // namespace pleat
