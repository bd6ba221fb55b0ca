#include "linalg/dense.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <numeric>

namespace pleat {
namespace {

constexpr double kZero = 1e-10;

/// Each basic variable as `constant + Σ coefficient · non-basic variable` (Chvátal 1983). The last column is
/// the constant, and the last two rows are the costs of the second phase and of the first.
struct Dictionary {
  Eigen::MatrixXd table;
  std::vector<int> basic, nonBasic;

  [[nodiscard]] int rows() const { return static_cast<int>(basic.size()); }
  [[nodiscard]] int columns() const { return static_cast<int>(nonBasic.size()); }

  void pivot(int row, int column) {
    Eigen::RowVectorXd solved = table.row(row) / -table(row, column);
    solved[column] = 1 / table(row, column);
    const Eigen::VectorXd uses = table.col(column);
    table.col(column).setZero();
    table.noalias() += uses * solved;
    table.row(row) = solved;
    std::swap(basic[row], nonBasic[column]);
  }

  /// Bland's rule takes the lowest variable that may enter or leave, and so cannot cycle.
  bool minimise(int costRow) {
    for (int pivots = 0; pivots < 50 * (rows() + columns()); ++pivots) {
      int column = -1;
      for (int j = 0; j < columns(); ++j) {
        if (table(costRow, j) < -kZero && (column < 0 || nonBasic[j] < nonBasic[column])) column = j;
      }
      if (column < 0) return true;
      int row = -1;
      double least = 0;
      for (int i = 0; i < rows(); ++i) {
        if (table(i, column) > -kZero) continue;
        const double ratio = std::max(table(i, columns()), 0.0) / -table(i, column);
        if (row < 0 || ratio < least || (ratio == least && basic[i] < basic[row])) {
          row = i;
          least = ratio;
        }
      }
      if (row < 0) return false;
      pivot(row, column);
    }
    return false;
  }
};

Eigen::MatrixXd matrixOf(const DenseMatrix& a) {
  Eigen::MatrixXd matrix(a.size(), a.empty() ? 0 : a[0].size());
  for (int i = 0; i < matrix.rows(); ++i) matrix.row(i) = Eigen::RowVectorXd::Map(a[i].data(), matrix.cols());
  return matrix;
}

}  // namespace

std::vector<double> solveSymmetric(const DenseMatrix& a, const std::vector<double>& b) {
  const Eigen::VectorXd x = matrixOf(a).ldlt().solve(Eigen::VectorXd::Map(b.data(), std::ssize(b)));
  return {x.begin(), x.end()};
}

// Variable 0 is added to every constraint, and the first phase brings it to zero. The unknowns follow it, and
// then the slacks.
std::optional<std::vector<double>> solveLinearProgramme(const DenseMatrix& a, const std::vector<double>& b,
                                                        const std::vector<double>& cost) {
  const int m = static_cast<int>(b.size());
  const int n = static_cast<int>(cost.size());
  Dictionary d{Eigen::MatrixXd::Zero(m + 2, n + 2), std::vector<int>(m), std::vector<int>(n + 1)};
  std::iota(d.nonBasic.begin(), d.nonBasic.end(), 0);
  std::iota(d.basic.begin(), d.basic.end(), n + 1);
  d.table.col(0).head(m).setOnes();
  d.table.block(0, 1, m, n) = matrixOf(a);
  d.table.col(n + 1).head(m) = -Eigen::VectorXd::Map(b.data(), m);
  d.table.row(m).segment(1, n) = Eigen::RowVectorXd::Map(cost.data(), n);
  d.table(m + 1, 0) = 1;

  if (int worst = 0; d.table.col(n + 1).head(m).minCoeff(&worst) < 0) {
    d.pivot(worst, 0);
    if (!d.minimise(m + 1) || d.table(m + 1, n + 1) > 100 * kZero) return std::nullopt;
  }
  if (const int row = static_cast<int>(std::ranges::find(d.basic, 0) - d.basic.begin()); row < m) {
    int column = 0;
    d.table.row(row).head(n + 1).cwiseAbs().maxCoeff(&column);
    d.pivot(row, column);
  }
  d.table.col(std::ranges::find(d.nonBasic, 0) - d.nonBasic.begin()).setZero();
  if (!d.minimise(m)) return std::nullopt;

  std::vector<double> x(n);
  for (int i = 0; i < m; ++i) {
    if (d.basic[i] <= n) x[d.basic[i] - 1] = std::max(d.table(i, n + 1), 0.0);
  }
  return x;
}

}  // namespace pleat
