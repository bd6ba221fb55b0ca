#include <algorithm>

#include "model/model.hpp"

namespace pleat {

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
