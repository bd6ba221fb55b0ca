// Solves a set of constraints together, and exactly. Each is a *row*: it pulls on some points, most often
// along one direction. With the rows' gradients J, the pulls p (each a force times the substep squared, kg·m)
// obey
//
//   (J M⁻¹ Jᵀ + give) p = error.
//
// A rigid body would tie every row on it to every other. So its six motions u are unknowns too, with the
// equations Jᵀ p − M u = 0, and the matrix stays sparse (Baraff 1996).
#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "realtime/attachments/handle.hpp"
#include "realtime/dynamics/sparse_ldl.hpp"
#include "realtime/support/work.hpp"

namespace pleat::realtime {

class ConstraintSystem {
 public:
  struct Row {
    Vec3d direction;
    double give = 0;   // 1/kg: how much of the error a unit pull leaves.
    double error = 0;  // m
  };
  /// A particle that some row pulls on.
  struct Node {
    int particle = 0;
    double inverseMass = 0;
    Vec3d push;  // kg·m, in `apply`.
  };

  /// Starts a row.
  void addRow() { rows_.emplace_back(); }
  /// Lets the latest row move a particle by `weight` times its pull, and returns the particle's node.
  int pullOn(int particle, double weight);
  /// The same for a point of any body. The handle must outlive this.
  void pullOn(const Handle& point, double weight);
  /// Lets the latest row move a particle in a direction of its own, which the caller sets in `pushes`.
  void addTerm(int particle);
  /// Call once all rows are there.
  void finish();

  [[nodiscard]] std::span<Row> rows() { return rows_; }
  [[nodiscard]] std::span<const Row> rows() const { return rows_; }
  [[nodiscard]] std::span<Node> nodes() { return nodes_; }
  /// The entries of J: how a unit pull pushes a particle. They are in the order of their making.
  [[nodiscard]] std::span<Vec3d> pushes() { return pushes_; }

  /// Finds the pulls, from the rows and the nodes as they have been set.
  void solve(const Motion& motion);
  [[nodiscard]] double pull(int row) const { return solution_[row]; }
  /// How much of its error that removes.
  [[nodiscard]] double correction(int row) const { return rows_[row].error - rows_[row].give * pull(row); }
  /// Moves the bodies by those pulls, which make up for 1 / `perSecond` seconds.
  void apply(float perSecond, const Particles& particles, Motion& motion);

  [[nodiscard]] Work solveCost() const { return matrix_.operations() + countOf(couplings_); }

 private:
  static constexpr int kMotions = 6;  // Of a rigid body: three shifts, then three turns.

  struct NodeTerm {
    int row, node;
    std::optional<double> weight;  // Of the row's direction, unless it has its own.
  };
  struct RigidTerm {
    int row;
    const Handle* point;
    double weight;
    std::array<int, kMotions> slots{};
  };
  /// Two rows on one node.
  struct Coupling {
    Edge terms;
    int node;
    int slot = 0;
  };

  void addRigidBodies(const Motion& motion);

  std::vector<Row> rows_;
  std::vector<Node> nodes_;
  std::map<int, int> nodeOf_;         // By particle, until `finish`.
  std::map<int, int> firstMotionOf_;  // By rigid body: its place among the unknowns.
  std::vector<NodeTerm> nodeTerms_;
  std::vector<Vec3d> pushes_;  // Per node term.
  std::vector<RigidTerm> rigidTerms_;
  std::vector<Coupling> couplings_;
  SparseLdl matrix_;
  std::vector<double> solution_;
};

}  // namespace pleat::realtime
