// The paper's eqs. 1 and 2 are too few as scalars, and as vectors they reverse sliding too. So the unknown
// here is one impulse j along each pair's direction, which keeps momentum by itself: (J M⁻¹ Jᵀ) j = −(1 + Cₑ)
// J v.
#include "textbook/responses/huh/simultaneous_impact.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/disjoint_sets.hpp"
#include "linalg/dense.hpp"

namespace pleat {
namespace {

/// The matrix is dense, so its cost is cubic.
constexpr size_t kMaxPairs = 300;

/// m/s. Clusters that part more slowly than this are at rest against each other.
constexpr double kParting = 1e-9;

/// A cluster as one mass. The paper averages velocities plainly, which keeps momentum only for equal masses.
struct Ball {
  const std::vector<int>& vertices;
  std::vector<double> shares;

  Ball(const Cluster& cluster, const Mobility& mobility) : vertices(cluster.vertices) {
    // Skin has no mass of its own.
    const bool weighed = std::ranges::all_of(vertices, [&](int i) { return mobility.mass(i) > 0; });
    for (const int i : vertices) shares.push_back(weighed ? mobility.mass(i) : 1);
    const double sum = std::accumulate(shares.begin(), shares.end(), 0.0);
    for (double& share : shares) share /= sum;
  }

  [[nodiscard]] Vec3d velocity(const Vectors& v) const {
    Vec3d mean;
    for (size_t k = 0; k < shares.size(); ++k) mean += v[vertices[k]] * shares[k];
    return mean;
  }
  [[nodiscard]] Vectors shared(const Vec3d& impulse) const {
    Vectors parts;
    for (const double share : shares) parts.push_back(impulse * share);
    return parts;
  }
  /// aᵀ M⁻¹ b, where pins make M⁻¹ a matrix.
  [[nodiscard]] double coupling(const Mobility& mobility, const Vec3d& a, const Vec3d& b) const {
    const auto inverseMassAlong = [&](const Vec3d& n) {
      return mobility.effectiveMass(vertices, shared(n)).inverseMass;
    };
    return (inverseMassAlong(a + b) - inverseMassAlong(a - b)) / 4;
  }
};

/// J M⁻¹ Jᵀ
DenseMatrix couplings(const std::vector<ClusterPair>& pairs, const std::vector<Ball>& balls,
                      const Mobility& mobility) {
  std::vector<std::vector<std::pair<size_t, Vec3d>>> pushesOn(balls.size());
  for (size_t p = 0; p < pairs.size(); ++p) {
    pushesOn[pairs[p].first].emplace_back(p, pairs[p].direction);
    pushesOn[pairs[p].second].emplace_back(p, -pairs[p].direction);
  }
  DenseMatrix matrix(pairs.size(), std::vector<double>(pairs.size()));
  for (size_t k = 0; k < balls.size(); ++k) {
    for (const auto& [p, a] : pushesOn[k]) {
      for (const auto& [q, b] : pushesOn[k]) matrix[p][q] += balls[k].coupling(mobility, a, b);
    }
  }
  return matrix;
}

/// Eqs. 3 and 4: every pair parts at least as fast as it should, with the least sum of the excess. As
/// printed, with velocities for unknowns, the least is always zero; it takes j ≥ 0 to make it a problem.
std::optional<std::vector<double>> leastSlack(DenseMatrix matrix, std::vector<double> wanted) {
  const double speed = std::ranges::max(wanted);
  double inverseMass = 0;
  for (size_t p = 0; p < wanted.size(); ++p) inverseMass = std::max(inverseMass, matrix[p][p]);
  std::vector<double> cost(wanted.size());
  for (size_t p = 0; p < wanted.size(); ++p) {
    wanted[p] = std::max(wanted[p], 0.0) / speed;
    for (size_t q = 0; q < wanted.size(); ++q) cost[q] += matrix[p][q] /= inverseMass;
  }
  std::optional<std::vector<double>> impulses = solveLinearProgramme(matrix, wanted, cost);
  if (!impulses) return std::nullopt;
  for (double& impulse : *impulses) impulse *= speed / inverseMass;
  return impulses;
}

}  // namespace

void bundleClusters(const ClusterZone& zone, const Mobility& mobility, Vectors& v) {
  const auto isFree = [&](int i) { return mobility.mass(i) > 0 && mobility.freedom(i) == Mobility::kFree; };
  for (const Cluster& cluster : zone.clusters) {
    if (!std::ranges::all_of(cluster.vertices, isFree)) continue;
    const Vec3d mean = Ball(cluster, mobility).velocity(v);
    for (const int i : cluster.vertices) v[i] = mean;
  }
}

SimultaneousImpact collideClusters(const ClusterZone& zone, const Mobility& mobility, double restitution,
                                   Vectors& v) {
  std::vector<Ball> balls;
  for (const Cluster& cluster : zone.clusters) balls.emplace_back(cluster, mobility);

  SimultaneousImpact impact{std::vector<double>(zone.pairs.size())};
  DisjointSets linked(balls.size());
  std::vector<ClusterPair> pairs;
  std::vector<size_t> places;
  std::vector<double> wanted;
  for (size_t p = 0; p < zone.pairs.size(); ++p) {
    const auto& [a, b, n] = zone.pairs[p];
    const double speed = dot(n, balls[a].velocity(v) - balls[b].velocity(v));
    if (speed > kParting || balls[a].coupling(mobility, n, n) + balls[b].coupling(mobility, n, n) <= 0)
      continue;
    impact.cyclic = impact.cyclic || linked.find(a) == linked.find(b);
    linked.unite(a, b);
    pairs.push_back(zone.pairs[p]);
    places.push_back(p);
    wanted.push_back(-(1 + restitution) * speed);
  }
  if (wanted.empty() || std::ranges::max(wanted) <= kParting) return {impact.impulses};

  std::optional<std::vector<double>> impulses;
  if (pairs.size() <= kMaxPairs) {
    const DenseMatrix matrix = couplings(pairs, balls, mobility);
    impulses = impact.cyclic ? leastSlack(matrix, wanted) : solveSymmetric(matrix, wanted);
  }
  impact.solved = impulses.has_value();
  for (size_t p = 0; impulses && p < pairs.size(); ++p) {
    const auto& [a, b, n] = pairs[p];
    const double impulse = impact.impulses[places[p]] = (*impulses)[p];
    mobility.apply(balls[a].vertices, balls[a].shared(n * impulse), v);
    mobility.apply(balls[b].vertices, balls[b].shared(n * -impulse), v);
  }
  return impact;
}

}  // namespace pleat
