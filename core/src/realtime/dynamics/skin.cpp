#include "realtime/dynamics/skin.hpp"

namespace pleat::realtime {

Skin::Skin(const Model& model, const Particles& particles) : particles_(particles) {
  for (const Body& body : model.bodies) {
    for (const SkinPoint& point : body.skin) {
      const auto weight = [&](int k) { return static_cast<float>(point.weights[k]); };
      items_.push_back({point.particle, point.nodes, {weight(0), weight(1), weight(2), weight(3)}, {}});
    }
  }
}

void Skin::place(Motion& motion) {
  for (Item& item : items_) {
    const auto blend = [&](const Points& p) {
      const auto& [a, b, c, d] = item.nodes;
      return p[a] + ((p[b] - p[a]) * item.weights[1] + (p[c] - p[a]) * item.weights[2] +
                     (p[d] - p[a]) * item.weights[3]);
    };
    motion.x[item.particle] = blend(motion.x);
    motion.v[item.particle] = blend(motion.v);
    item.placed = motion.x[item.particle];
  }
  workDone += countOf(items_) * cost::kObstacleVertex;
}

void Skin::passOnPushes(Motion& motion, float perSecond) const {
  Points& x = motion.x;
  for (const Item& item : items_) {
    if ((x[item.particle] == item.placed).bits() == kAllLanes) continue;
    const Point push = (x[item.particle] - item.placed) * particles_.mass[item.particle];
    for (int k = 0; k < 4; ++k) {
      const int node = item.nodes[k];
      motion.nudge(node, push * (item.weights[k] * particles_.inverseMass[node]), perSecond);
      if (particles_.inverseMass[node] == 0) motion.borne[node] += push * (item.weights[k] * perSecond);
    }
  }
}

}  // namespace pleat::realtime
