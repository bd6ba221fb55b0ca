#include <algorithm>

#include "base/disjoint_sets.hpp"
#include "model/model.hpp"

namespace pleat {

int bodyOf(const Model& model, int particle) {
  const auto next = std::ranges::upper_bound(model.bodies, particle, {}, &Body::firstParticle);
  return static_cast<int>(next - model.bodies.begin()) - 1;
}

std::vector<int> joinedGroups(const Model& model) {
  DisjointSets sets(model.bodies.size());
  for (const Join& join : model.joins)
    sets.unite(bodyOf(model, join.ends[0].particles[0]), bodyOf(model, join.ends[1].particles[0]));
  std::vector<int> groups(model.bodies.size());
  for (int body = 0; body < std::ssize(groups); ++body) groups[body] = sets.find(body);
  return groups;
}

std::vector<Edge> joinedParticles(const Model& model) {
  std::vector<Edge> pairs;
  for (const Join& join : model.joins) {
    for (int k = 0; k < 9; ++k) {
      if (join.ends[0].weights[k / 3] == 0 || join.ends[1].weights[k % 3] == 0) continue;
      const int a = join.ends[0].particles[k / 3];
      const int b = join.ends[1].particles[k % 3];
      pairs.insert(pairs.end(), {{a, b}, {b, a}});
    }
  }
  std::ranges::sort(pairs);
  return pairs;
}

}  // namespace pleat
