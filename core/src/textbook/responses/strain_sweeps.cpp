#include "textbook/responses/strain_sweeps.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/trace.hpp"

namespace pleat {

std::vector<Element> bodyEdges(const CollisionMesh& mesh) {
  std::vector<Element> edges;
  std::set<Edge> seen;
  for (int p = 0; p < mesh.size(); ++p) {
    const std::span<const int> corners = mesh.primitives[p].corners();
    if (mesh.groups[mesh.groupOf(p)].obstacle || corners.size() == 4) continue;
    for (size_t k = 0; k < corners.size(); ++k) {
      const auto [a, b] = std::minmax(corners[k], corners[(k + 1) % corners.size()]);
      if (a != b && seen.insert({a, b}).second)
        edges.push_back({Length{}, 2, {a, b}, norm(mesh.rest[b] - mesh.rest[a])});
    }
  }
  return edges;
}

StrainSweeps::StrainSweeps(const CollisionMesh& mesh, double strain, double rate)
    : edges_(bodyEdges(mesh)), valences_(mesh.rest.size()), strain_(strain), rate_(rate) {
  for (const Element& edge : edges_) {
    ++valences_[edge.particles[0]];
    ++valences_[edge.particles[1]];
  }
}

void StrainSweeps::limit(const Step& step, int sweeps, Motion& motion) const {
  Vectors x = motion.x1;
  double worst = 0;
  const auto shorten = [&](const Element& edge, const Strain& strain, double by, double share) {
    worst = std::max(worst, std::abs(by) / edge.rest);
    if (const double w = by != 0 ? inverseMass(edge, strain, step.mobility) : 0; w > 0)
      displace(edge, strain, step.mobility, -share * by / w, x);
  };
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    worst = 0;
    const Vectors before = x;
    for (const Element& edge : edges_) {
      const Strain strain = measure(edge, before);
      // Whole corrections, made all at once, would overshoot where many edges meet.
      const double share = 2.0 / std::max({valences_[edge.particles[0]], valences_[edge.particles[1]], 2});
      shorten(edge, strain, std::max(strain.excess - strain_ * edge.rest, 0.0), share);
    }
    for (const Element& edge : edges_) {
      const Strain strain = measure(edge, x);
      const double change = strain.excess - measure(edge, motion.x0).excess;
      shorten(edge, strain, change - std::clamp(change, -rate_ * edge.rest, rate_ * edge.rest), 1);
    }
    trace::iteration("strain sweeps", x, worst);
    if (worst == 0) break;
  }
  motion.setEnd(x, step.dt);
}

}  // namespace pleat
