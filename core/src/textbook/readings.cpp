#include "textbook/readings.hpp"

#include <algorithm>
#include <numeric>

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

LoadPaths::LoadPaths(const Model& model, const CollisionMesh& mesh, std::span<const Element> elements,
                     std::span<const Contact> contacts, double time, const std::optional<Grab>& grab)
    : firstPin_(static_cast<int>(model.positions.size())),
      firstObstacle_(firstPin_ + static_cast<int>(model.pins.size())),
      hand_(firstObstacle_ + static_cast<int>(model.obstacles.size())),
      neighbours_(hand_ + 1) {
  for (const Element& element : elements) link(std::span(element.particles).first(element.count));
  for (const Edge& joined : joinedParticles(model)) link(joined);
  for (const Body& body : model.bodies) {
    for (const SkinPoint& point : body.skin) {
      for (const int node : point.nodes) link(Edge{point.particle, node});
    }
  }
  for (int k = 0; k < std::ssize(model.pins); ++k) {
    if (time >= model.pins[k].until) continue;
    for (const int particle : model.pins[k].particles) link(Edge{particle, firstPin_ + k});
  }
  if (grab) link(Edge{grab->particle, hand_});
  for (const Contact& contact : contacts) {
    std::vector<int> nodes;
    for (int k = 0; k < 4; ++k) {
      const int vertex = contact.vertices[k];
      if (vertex >= firstPin_) {
        nodes.push_back(firstObstacle_ + mesh.groupOfVertex[vertex] - static_cast<int>(model.bodies.size()));
      } else if (contact.weights[k] != 0) {
        nodes.push_back(vertex);
      }
    }
    link(nodes);
  }
}

void LoadPaths::link(std::span<const int> nodes) {
  for (const int a : nodes) {
    for (const int b : nodes) {
      if (a != b && std::ranges::count(neighbours_[a], b) == 0) neighbours_[a].push_back(b);
    }
  }
}

SupportForces LoadPaths::forces(Vectors unexplained) const {
  // Breadth first from the supports, and then back.
  std::vector<int> order(hand_ + 1 - firstPin_);
  std::iota(order.begin(), order.end(), firstPin_);
  std::vector<int> depths(firstPin_, -1);
  depths.resize(hand_ + 1);
  for (std::size_t next = 0; next < order.size(); ++next) {
    for (const int neighbour : neighbours_[order[next]]) {
      if (depths[neighbour] >= 0) continue;
      depths[neighbour] = depths[order[next]] + 1;
      order.push_back(neighbour);
    }
  }
  Vectors& loads = unexplained;
  loads.resize(firstPin_);
  loads.resize(hand_ + 1);
  for (auto node = order.rbegin(); node != order.rend(); ++node) {
    const auto isNearer = [&](int neighbour) { return depths[neighbour] < depths[*node]; };
    const auto ways = static_cast<double>(std::ranges::count_if(neighbours_[*node], isNearer));
    for (const int neighbour : neighbours_[*node]) {
      if (isNearer(neighbour)) loads[neighbour] += loads[*node] / ways;
    }
  }
  return {{loads.begin() + firstPin_, loads.begin() + firstObstacle_},
          {loads.begin() + firstObstacle_, loads.end() - 1}};
}

}  // namespace pleat
