#include "textbook/responses/zones/impact_zones.hpp"

#include <algorithm>
#include <map>

#include "base/disjoint_sets.hpp"
#include "base/trace.hpp"

namespace pleat {
namespace {

class Membership {
 public:
  explicit Membership(const Mobility& mobility)
      : mobility_(mobility), sets_(mobility.size()), inZone_(mobility.size()) {}

  /// Returns whether any zone has grown.
  bool merge(const Contact& contact) {
    std::vector<int> vertices = particlesOf(contact, mobility_);
    std::ranges::copy_if(contact.vertices, std::back_inserter(vertices), [&](int i) { return isHeld(i); });
    bool grown = false;
    for (const int vertex : vertices) {
      grown = grown || sets_.find(vertex) != sets_.find(vertices[0]);
      sets_.unite(vertex, vertices[0]);
      inZone_[vertex] = true;
    }
    return grown;
  }

  std::map<int, ImpactZone> zones() {
    std::map<int, ImpactZone> byRoot;
    for (int i = 0; i < mobility_.size(); ++i) {
      if (!inZone_[i]) continue;
      ImpactZone& zone = byRoot[sets_.find(i)];
      if (mobility_.freedom(i) != Mobility::kHeld) zone.particles.push_back(i);
      if (isHeld(i)) zone.held.push_back(i);
    }
    return byRoot;
  }

 private:
  [[nodiscard]] bool isHeld(int i) const {
    return !mobility_.isLinked(i) && mobility_.freedom(i) != Mobility::kFree;
  }

  const Mobility& mobility_;
  DisjointSets sets_;
  std::vector<bool> inZone_;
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
