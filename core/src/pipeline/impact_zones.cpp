#include "pipeline/impact_zones.hpp"

#include <algorithm>
#include <map>

#include "base/trace.hpp"

namespace pleat {
namespace {

/// Disjoint sets of vertices.
class Membership {
 public:
  explicit Membership(const Mobility& mobility) : mobility_(mobility), parent_(mobility.size(), kInNoZone) {}

  /// Returns whether any zone has grown.
  bool merge(const Contact& contact) {
    std::vector<int> vertices = particlesOf(contact, mobility_);
    std::ranges::copy_if(contact.vertices, std::back_inserter(vertices), [&](int i) { return isHeld(i); });
    bool grown = false;
    for (const int vertex : vertices) {
      if (parent_[vertex] == kInNoZone) parent_[vertex] = vertex;
      const int a = rootOf(vertex);
      const int b = rootOf(vertices[0]);
      parent_[std::max(a, b)] = std::min(a, b);
      grown = grown || a != b;
    }
    return grown;
  }

  std::map<int, ImpactZone> zones() {
    std::map<int, ImpactZone> byRoot;
    for (int i = 0; i < std::ssize(parent_); ++i) {
      if (parent_[i] == kInNoZone) continue;
      ImpactZone& zone = byRoot[rootOf(i)];
      if (mobility_.freedom(i) != Mobility::kHeld) zone.particles.push_back(i);
      if (isHeld(i)) zone.held.push_back(i);
    }
    return byRoot;
  }

 private:
  static constexpr int kInNoZone = -1;

  [[nodiscard]] bool isHeld(int i) const {
    return !mobility_.isLinked(i) && mobility_.freedom(i) != Mobility::kFree;
  }

  int rootOf(int i) {
    while (parent_[i] != i) i = parent_[i] = parent_[parent_[i]];
    return i;
  }

  const Mobility& mobility_;
  std::vector<int> parent_;
};

}  // namespace

Correction ImpactZones::correct(const Step& step, Detector& detector, Motion& motion) {
  Correction result;
  Membership membership(step.mobility);
  Vectors x = motion.x1;
  for (;; ++result.iterations) {
    const std::vector<Contact> found =
        collisionsOf(detector, motion.x0, x, result.iterations == 0 ? margin_ : laterKeep(margin_));
    bool grown = false;
    double worst = 0;
    for (const Contact& contact : found) {
      grown = membership.merge(contact) || grown;
      worst = std::max(worst, contact.thickness - contact.gap(x));
    }
    if (!grown) {
      result.resolved = found.empty();
      result.residual = worst;
      break;
    }
    result.contacts += static_cast<int>(found.size());
    for (const auto& [root, zone] : membership.zones()) {
      move_(zone, step.mobility, motion, x);
      for (const int i : zone.held) {
        if (step.mobility.freedom(i) != Mobility::kHeld)
          x[i] = motion.x1[i] + step.mobility.freedom(i) * (x[i] - motion.x1[i]);
      }
      trace::zone(zone.particles);
    }
    step.mobility.follow(x);
    trace::iteration("zones", x, worst);
  }
  motion.setEnd(x, step.dt);
  return result;
}

}  // namespace pleat
