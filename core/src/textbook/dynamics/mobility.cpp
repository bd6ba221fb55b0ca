#include "textbook/dynamics/mobility.hpp"

#include <algorithm>

namespace pleat {

Mobility::Mobility(std::vector<double> masses, size_t count)
    : masses_(std::move(masses)),
      freedom_(count),
      inverseMasses_(count),
      bound_(count),
      skinOf_(count, -1),
      rigidOf_(count, -1),
      followers_(count) {
  masses_.resize(count);
  for (int i = 0; i < size(); ++i) {
    setFreedom(i, kFree);
    if (masses_[i] <= 0) continue;
    massiveEnd_ = i + 1;
    inverseMasses_[i] = 1 / masses_[i];
  }
}

void Mobility::setFreedom(int i, const Mat3& freedom) {
  freedom_[i] = masses_[i] > 0 ? freedom : kHeld;
  bound_[i] = freedom_[i] != kFree ? 1 : 0;
}

void Mobility::addSkin(int vertex, const std::array<int, 4>& nodes, const std::array<double, 4>& weights) {
  skinOf_[vertex] = static_cast<int>(skins_.size());
  skins_.push_back({vertex, nodes, weights});
  for (int k = 0; k < 4; ++k) followers_[nodes[k]].emplace_back(vertex, weights[k]);
}

void Mobility::setRigid(int first, const Vectors& x) {
  if (rigidOf_[first] < 0) {
    std::fill_n(rigidOf_.begin() + first, 4, static_cast<int>(rigids_.size()));
    rigids_.push_back({first});
  }
  const Vec3d centre = (x[first] + x[first + 1] + x[first + 2] + x[first + 3]) / 4;
  Mat3 inertia;
  for (int i = 0; i < 4; ++i) inertia += inertiaOf(x[first + i] - centre);
  const Mat3 inverse = inertia.inverse();
  // A push on j moves the centre by a quarter of it, and turns the body by I⁻¹ (rⱼ × push).
  for (int i = 0; i < 4; ++i) {
    for (int j = 0; j < 4; ++j) {
      rigids_[rigidOf_[first]].projection[i][j] =
          Mat3::diagonal(0.25) - crossing(x[first + i] - centre) * inverse * crossing(x[first + j] - centre);
    }
  }
}

template <class Visit>
void Mobility::visitLinks(int vertex, const Visit& visit) const {
  const auto visitNode = [&](int node, double weight) {
    if (rigidOf_[node] >= 0) {
      const auto& [first, projection] = rigids_[rigidOf_[node]];
      for (int j = 0; j < 4; ++j) visit(first + j, projection[node - first][j] * weight);
    } else if (freedom_[node] != kHeld) {
      visit(node, freedom_[node] * weight);
    }
  };
  if (skinOf_[vertex] < 0) return visitNode(vertex, 1);
  const Skin& skin = skins_[skinOf_[vertex]];
  for (int k = 0; k < 4; ++k) visitNode(skin.nodes[k], skin.weights[k]);
}

std::vector<Mobility::Link> Mobility::links(int vertex) const {
  std::vector<Link> all;
  visitLinks(vertex, [&](int particle, const Mat3& share) {
    const auto known = std::ranges::find(all, particle, &Link::particle);
    (known == all.end() ? all.emplace_back(Link{particle}) : *known).share += share;
  });
  return all;
}

Mobility::Loads Mobility::loads(std::span<const int> vertices, std::span<const Vec3d> forces) const {
  Loads all;
  for (size_t i = 0; i < vertices.size(); ++i) {
    visitLinks(vertices[i], [&](int particle, const Mat3& share) {
      const auto known = std::ranges::find(all, particle, &Loads::value_type::first);
      (known == all.end() ? all.emplace_back(particle, Vec3d{}) : *known).second +=
          share.transposed() * forces[i];
    });
  }
  return all;
}

Vectors Mobility::respond(Vectors forces) const {
  for (const auto& [vertex, nodes, weights] : skins_) {
    for (int k = 0; k < 4; ++k) forces[nodes[k]] += forces[vertex] * weights[k];
  }
  for (int i = 0; i < massiveEnd_; ++i) forces[i] = forces[i] * inverseMasses_[i];
  return allowed(std::move(forces));
}

Vectors Mobility::allowed(Vectors changes) const {
  changes.resize(massiveEnd_);
  changes.resize(size());
  for (int i = 0; i < massiveEnd_; ++i) {
    if (bound_[i]) changes[i] = freedom_[i] * changes[i];
  }
  for (const auto& [first, projection] : rigids_) {
    std::array<Vec3d, 4> rigid{};
    for (int k = 0; k < 16; ++k) rigid[k / 4] += projection[k / 4][k % 4] * changes[first + k % 4];
    std::ranges::copy(rigid, changes.begin() + first);
  }
  follow(changes);
  return changes;
}

void Mobility::follow(Vectors& values) const {
  for (const auto& [vertex, nodes, weights] : skins_) {
    values[vertex] = {};
    for (int k = 0; k < 4; ++k) values[vertex] += values[nodes[k]] * weights[k];
  }
}

bool Mobility::anyLinked(std::span<const int> vertices) const {
  return !skins_.empty() &&
         std::ranges::any_of(vertices, [&](int i) { return isLinked(i) || !followers_[i].empty(); });
}

void Mobility::apply(std::span<const int> vertices, std::span<const Vec3d> impulses, Vectors& v) const {
  if (!anyLinked(vertices)) {
    for (size_t k = 0; k < vertices.size(); ++k) {
      const int i = vertices[k];
      v[i] += (bound_[i] ? freedom_[i] * impulses[k] : impulses[k]) * inverseMasses_[i];
    }
    return;
  }
  for (const auto& [particle, load] : loads(vertices, impulses)) {
    const Vec3d change = load / masses_[particle];
    v[particle] += change;
    for (const auto& [vertex, weight] : followers_[particle]) v[vertex] += change * weight;
  }
}

Mobility::EffectiveMass Mobility::effectiveMass(std::span<const int> vertices,
                                                std::span<const Vec3d> impulses) const {
  EffectiveMass sum;
  const auto add = [&](int particle, const Vec3d& load) {
    sum.lever += dot(load, load);
    sum.inverseMass += dot(load, load) * inverseMasses_[particle];
  };
  if (anyLinked(vertices)) {
    for (const auto& [particle, load] : loads(vertices, impulses)) add(particle, load);
    return sum;
  }
  for (size_t k = 0; k < vertices.size(); ++k) {
    const int i = vertices[k];
    add(i, bound_[i] ? freedom_[i] * impulses[k] : impulses[k]);
  }
  return sum;
}

}  // namespace pleat
