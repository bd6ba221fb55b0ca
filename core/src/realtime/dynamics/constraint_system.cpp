#include "realtime/dynamics/constraint_system.hpp"

#include <algorithm>
#include <utility>

namespace pleat::realtime {

void ConstraintSystem::addTerm(int particle) {
  const auto [place, isNew] = nodeOf_.emplace(particle, countOf(nodes_));
  if (isNew) nodes_.push_back({particle});
  nodeTerms_.push_back({countOf(rows_) - 1, place->second, std::nullopt});
  pushes_.emplace_back();
}

int ConstraintSystem::pullOn(int particle, double weight) {
  addTerm(particle);
  nodeTerms_.back().weight = weight;
  return nodeTerms_.back().node;
}

void ConstraintSystem::pullOn(const Handle& point, double weight) {
  if (point.isRigid()) rigidTerms_.push_back({countOf(rows_) - 1, &point, weight});
  for (int k = 0; k < countOf(point.particles()); ++k) pullOn(point.particles()[k], weight * point.weight(k));
}

void ConstraintSystem::finish() {
  nodeOf_.clear();
  std::vector<std::vector<int>> termsAt(nodes_.size());
  for (int term = 0; term < countOf(nodeTerms_); ++term) termsAt[nodeTerms_[term].node].push_back(term);
  std::vector<Edge> pairs;
  for (const std::vector<int>& terms : termsAt) {
    for (const int a : terms) {
      for (const int b : terms) {
        if (nodeTerms_[b].row < nodeTerms_[a].row) continue;
        couplings_.push_back({{a, b}, nodeTerms_[a].node});
        pairs.push_back({nodeTerms_[a].row, nodeTerms_[b].row});
      }
    }
  }
  int size = countOf(rows_);
  for (const RigidTerm& term : rigidTerms_) {
    const auto [place, isNew] = firstMotionOf_.emplace(term.point->rigid(), size);
    const int first = place->second;
    if (isNew) {
      size += kMotions;
      pairs.insert(pairs.end(), {{first + 3, first + 4}, {first + 3, first + 5}, {first + 4, first + 5}});
    }
    for (int k = 0; k < kMotions; ++k) pairs.push_back({term.row, first + k});
  }

  matrix_ = SparseLdl(size, pairs);
  solution_.resize(size);
  for (int k = 0; k < countOf(couplings_); ++k) couplings_[k].slot = matrix_.slotOf(pairs[k][0], pairs[k][1]);
  for (RigidTerm& term : rigidTerms_) {
    for (int k = 0; k < kMotions; ++k)
      term.slots[k] = matrix_.slotOf(term.row, firstMotionOf_[term.point->rigid()] + k);
  }
}

void ConstraintSystem::addRigidBodies(const Motion& motion) {
  const std::span<double> values = matrix_.values();
  for (const auto& [body, first] : firstMotionOf_) {
    const RigidMotion& rigid = motion.rigids[body];
    const Symmetric inertia = inverseOf(rigid.inverseInertia);
    for (int a = 0; a < 3; ++a) {
      values[matrix_.slotOf(first + a, first + a)] = -1 / rigid.inverseMass;
      for (int b = a; b < 3; ++b) values[matrix_.slotOf(first + 3 + a, first + 3 + b)] = -inertia[a][b];
    }
  }
  for (const auto& [row, point, weight, slots] : rigidTerms_) {
    const Vec3d shift = rows_[row].direction * weight;
    const Vec3d turn = cross(point->arm(), shift);
    for (int k = 0; k < 3; ++k) {
      values[slots[k]] += shift[k];
      values[slots[3 + k]] += turn[k];
    }
  }
}

void ConstraintSystem::solve(const Motion& motion) {
  const std::span<double> values = matrix_.values();
  std::ranges::fill(values, 0);
  std::fill(solution_.begin() + countOf(rows_), solution_.end(), 0);
  for (int row = 0; row < countOf(rows_); ++row) {
    values[matrix_.slotOf(row, row)] = rows_[row].give;
    solution_[row] = rows_[row].error;
  }
  for (int term = 0; term < countOf(nodeTerms_); ++term) {
    const auto& [row, node, weight] = nodeTerms_[term];
    if (weight) pushes_[term] = rows_[row].direction * *weight;
  }
  for (const auto& [terms, node, slot] : couplings_)
    values[slot] += nodes_[node].inverseMass * dot(pushes_[terms[0]], pushes_[terms[1]]);
  addRigidBodies(motion);
  matrix_.solve(solution_);
  workDone += solveCost();
}

void ConstraintSystem::apply(float perSecond, const Particles& particles, Motion& motion) {
  for (int term = 0; term < countOf(nodeTerms_); ++term)
    nodes_[nodeTerms_[term].node].push += pushes_[term] * pull(nodeTerms_[term].row);
  for (Node& node : nodes_) {
    const Vec3d push = std::exchange(node.push, {});
    motion.nudge(node.particle, toPoint(push * node.inverseMass), perSecond);
    if (node.inverseMass == 0) motion.borne[node.particle] += toPoint(push * perSecond);
  }
  for (const RigidTerm& term : rigidTerms_)
    term.point->push(rows_[term.row].direction * (term.weight * pull(term.row)), perSecond, particles,
                     motion);
}

}  // namespace pleat::realtime
