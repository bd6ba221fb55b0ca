// A sparse system of 3 × 3 blocks, and two ways to solve it.
#pragma once

#include <functional>
#include <vector>

#include "linalg/mat3.hpp"

namespace pleat {

struct LinearSystem {
  struct Block {
    int column = 0;
    Mat3 value;
  };
  std::vector<std::vector<Block>> rows;  // Columns rise within a row.
  Vectors rightSide;
  /// Conjugate gradients read nothing above the diagonal, so a system for them need not keep it.
  bool lowerOnly = false;

  [[nodiscard]] bool keeps(int row, int column) const { return column <= row || !lowerOnly; }
  /// Makes `size` rows of zeros. It keeps the blocks, since the next step fills mostly the same ones.
  void reset(int size);
  void add(int row, int column, const Mat3& value) {
    if (keeps(row, column)) at(row, column) += value;
  }
  void dropZeros();

  /// Makes the block if it is not there.
  Mat3& at(int row, int column) {
    // From the end, where a lower half has its diagonal, which is asked for most.
    for (auto block = rows[row].rbegin(); block != rows[row].rend(); ++block) {
      if (block->column == column) return block->value;
    }
    return insert(row, column);
  }
  Mat3& insert(int row, int column);
};

/// How an iteration ended.
struct Convergence {
  int iterations = 0;
  double residual = 0;
  bool converged = true;
};

struct CgSettings {
  int maxIterations = 1000;
  double tolerance = 1e-6;   // Of |b − Ax| / |b|.
  bool precondition = true;  // By the diagonal.
};

/// Is shown the solution so far and its relative residual, after each iteration.
using IterateWatcher = std::function<void(const Vectors& x, double residual)>;

/// Conjugate gradients for a symmetric positive definite system, starting from `x`.
Convergence solveByConjugateGradients(const LinearSystem& system, const CgSettings& settings, Vectors& x,
                                      const IterateWatcher& watch = {});

/// A numbering that keeps coupled rows near each other.
struct Band {
  std::vector<int> order;  // The row that comes first, second, ...
  int halfWidth = 0;       // 1 is tridiagonal.
};

/// Numbers each connected part breadth first from an end (Cuthill and McKee 1969).
Band findBand(const LinearSystem& system);

/// Block LU without pivoting, in time proportional to rows · halfWidth². Returns the block products made.
long long solveBanded(const LinearSystem& system, const Band& band, Vectors& x);

}  // namespace pleat
