// Lists the rows of the cables' system: segments, ties and stiff joints.
#include <map>

#include "model/rod.hpp"
#include "realtime/dynamics/cables.hpp"

namespace pleat::realtime {

Cables::Cables(const Model& model, const Particles& particles, std::span<const Attachment> attachments,
               std::span<const int> stiff)
    : particles_(particles), leastGive_(1e-3 / particles.totalMass) {
  for (const Body& body : model.bodies) {
    if (body.kind != BodyKind::Cable) continue;
    for (const auto [a, b] : body.looseEdges) {
      const double length = norm(model.positions[b] - model.positions[a]);
      system_.addRow();
      segments_.push_back({.particles = {a, b},
                           .nodes = {system_.pullOn(a, 1), system_.pullOn(b, -1)},
                           .material = &body.material,
                           .length = length,
                           .compliance = 1 / segmentStiffness(body.material, length)});
    }
  }
  const auto isOnCable = [&](const Handle& point) {
    return !point.particles().empty() &&
           model.bodies[particles.partOf[point.particles()[0]]].kind == BodyKind::Cable;
  };
  for (const Attachment& attachment : attachments) {
    if (!isOnCable(attachment.from) && !isOnCable(attachment.to)) continue;
    ties_.push_back(&attachment);
    for (int axis = 0; axis < 3; ++axis) {
      system_.addRow();
      system_.pullOn(attachment.from, -1);
      system_.pullOn(attachment.to, 1);
    }
  }
  for (const int body : stiff) bending_.add(model, body, system_);
  std::map<Edge, Edge> jointAt;
  for (int k = 0; k < bending_.jointCount(); ++k) {
    const auto [a, b, c] = bending_.particlesOf(k);
    jointAt[{a, b}] = {k, 0};
    jointAt[{b, c}] = {k, 1};
  }
  for (Segment& segment : segments_) {
    const auto found = jointAt.find(segment.particles);
    if (found == jointAt.end()) continue;
    segment.joint = found->second[0];
    segment.side = found->second[1];
  }
  system_.finish();
}

}  // namespace pleat::realtime
