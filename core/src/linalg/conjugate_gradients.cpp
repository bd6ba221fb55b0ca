#include <Eigen/IterativeLinearSolvers>
#include <Eigen/SparseCore>

#include "linalg/linear_system.hpp"

namespace pleat {
namespace {

using SparseMatrix = Eigen::SparseMatrix<double, Eigen::RowMajor>;

Eigen::VectorXd flatten(const Vectors& vectors) {
  Eigen::VectorXd flat(3 * std::ssize(vectors));
  for (int i = 0; i < flat.size(); ++i) {
    flat[i] = vectors[i / 3][i % 3];
  }
  return flat;
}

/// The matrix is symmetric, so its lower triangle is enough, and halves the memory that each iteration reads.
SparseMatrix lowerTriangle(const LinearSystem& system) {
  const int size = 3 * static_cast<int>(system.rows.size());
  Eigen::Index blocks = 0;
  for (const auto& row : system.rows) {
    blocks += std::ssize(row) / 2 + 1;
  }
  SparseMatrix matrix(size, size);
  matrix.reserve(9 * blocks);
  for (int row = 0; row < size; ++row) {
    matrix.startVec(row);
    for (const auto& [column, value] : system.rows[row / 3]) {
      for (int axis = 0; axis < 3 && 3 * column + axis <= row; ++axis) {
        matrix.insertBack(row, 3 * column + axis) = value.rows[row % 3][axis];
      }
    }
  }
  matrix.finalize();
  return matrix;
}

template <class Preconditioner>
Convergence solve(const LinearSystem& system, const CgSettings& settings, Vectors& x) {
  const SparseMatrix matrix = lowerTriangle(system);
  Eigen::ConjugateGradient<SparseMatrix, Eigen::Lower, Preconditioner> solver(matrix);
  solver.setMaxIterations(settings.maxIterations);
  solver.setTolerance(settings.tolerance);
  const Eigen::VectorXd solution = solver.solveWithGuess(flatten(system.rightSide), flatten(x));
  for (int i = 0; i < solution.size(); ++i) {
    x[i / 3][i % 3] = solution[i];
  }
  return {static_cast<int>(solver.iterations()), solver.error(), solver.info() == Eigen::Success};
}

}  // namespace

Convergence solveByConjugateGradients(const LinearSystem& system, const CgSettings& settings, Vectors& x) {
  return settings.precondition ? solve<Eigen::DiagonalPreconditioner<double>>(system, settings, x)
                               : solve<Eigen::IdentityPreconditioner>(system, settings, x);
}

}  // namespace pleat
