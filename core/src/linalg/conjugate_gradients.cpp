// Eigen's conjugate gradients, on a matrix that multiplies block by block. Eigen's sparse matrix would
// look up a column for every number.
#include <Eigen/IterativeLinearSolvers>
#include <utility>

#include "linalg/linear_system.hpp"

namespace pleat {
class SymmetricBlocks;
}

template <>
struct Eigen::internal::traits<pleat::SymmetricBlocks> : traits<SparseMatrix<double>> {};

namespace pleat {

/// It keeps the diagonal and what is below.
class SymmetricBlocks : public Eigen::EigenBase<SymmetricBlocks> {
 public:
  using Scalar = double;
  using RealScalar = double;
  using StorageIndex = int;
  enum { ColsAtCompileTime = Eigen::Dynamic, MaxColsAtCompileTime = Eigen::Dynamic, IsRowMajor = 0 };

  explicit SymmetricBlocks(const LinearSystem& system) : diagonal_(system.rows.size()) {
    size_t blocks = 0;
    for (const auto& row : system.rows) blocks += row.size();
    below_.reserve(blocks);
    for (int row = 0; row < std::ssize(system.rows); ++row) {
      for (const LinearSystem::Block& block : system.rows[row]) {
        if (block.column == row) diagonal_[row] = block.value;
        if (block.column >= row) break;
        below_.push_back(block);
      }
      rowEnds_.push_back(below_.size());
    }
  }

  [[nodiscard]] Eigen::Index rows() const { return 3 * std::ssize(diagonal_); }
  [[nodiscard]] Eigen::Index cols() const { return rows(); }
  [[nodiscard]] double diagonal(int i) const { return diagonal_[i / 3].rows[i % 3][i % 3]; }

  template <class Vector>
  Eigen::VectorXd operator*(const Eigen::MatrixBase<Vector>& x) const {
    const auto at = [in = x.derived().data()](Eigen::Index i) {
      return Vec3d{in[3 * i], in[3 * i + 1], in[3 * i + 2]};
    };
    Eigen::VectorXd product(rows());
    const auto entry = [out = product.data()](Eigen::Index i) {
      return Eigen::Map<Eigen::Vector3d>(out + 3 * i);
    };
    const LinearSystem::Block* next = below_.data();
    for (int row = 0; row < std::ssize(diagonal_); ++row) {
      const Vec3d own = at(row);
      Vec3d sum = diagonal_[row] * own;
      for (const auto* end = below_.data() + rowEnds_[row]; next != end; ++next) {
        const auto& [column, block] = *next;
        sum += block * at(column);
        const Vec3d mirrored = block.rows[0] * own.x + block.rows[1] * own.y + block.rows[2] * own.z;
        entry(column) += Eigen::Vector3d(mirrored.x, mirrored.y, mirrored.z);
      }
      entry(row) = Eigen::Vector3d(sum.x, sum.y, sum.z);
    }
    return product;
  }

 private:
  std::vector<Mat3> diagonal_;
  std::vector<LinearSystem::Block> below_;
  std::vector<size_t> rowEnds_;
};

namespace {

/// Eigen's own reads the diagonal through an iterator that only its sparse matrices have.
struct Scaling : Eigen::IdentityPreconditioner {
  Eigen::VectorXd factors;

  /// Eigen has no other hook. It comes here before each iteration, with the solution updated in place.
  std::function<void(const Eigen::VectorXd& residual)> watch;

  [[nodiscard]] auto solve(const Eigen::VectorXd& residual) const {
    if (watch) watch(residual);
    return factors.cwiseProduct(residual);
  }
};

Eigen::VectorXd flatten(const Vectors& vectors) {
  Eigen::VectorXd flat(3 * std::ssize(vectors));
  for (int i = 0; i < flat.size(); ++i) {
    flat[i] = vectors[i / 3][i % 3];
  }
  return flat;
}

}  // namespace

Convergence solveByConjugateGradients(const LinearSystem& system, const CgSettings& settings, Vectors& x,
                                      const IterateWatcher& watch) {
  const SymmetricBlocks matrix(system);
  Eigen::ConjugateGradient<SymmetricBlocks, Eigen::Lower | Eigen::Upper, Scaling> solver(matrix);
  Eigen::VectorXd& factors = solver.preconditioner().factors;
  factors.setOnes(matrix.rows());
  for (int i = 0; i < factors.size() && settings.precondition; ++i) {
    if (matrix.diagonal(i) != 0) factors[i] = 1 / matrix.diagonal(i);
  }
  solver.setMaxIterations(settings.maxIterations);
  solver.setTolerance(settings.tolerance);
  const Eigen::VectorXd rightSide = flatten(system.rightSide);
  Eigen::VectorXd solution;
  const auto publish = [&] {
    for (int i = 0; i < solution.size(); ++i) x[i / 3][i % 3] = solution[i];
  };
  bool started = false;
  if (watch) {
    solver.preconditioner().watch = [&](const Eigen::VectorXd& residual) {
      publish();
      if (std::exchange(started, true)) watch(x, residual.norm() / rightSide.norm());
    };
  }
  solution = solver.solveWithGuess(rightSide, flatten(x));
  publish();
  if (started && solver.iterations() < settings.maxIterations) watch(x, solver.error());
  return {static_cast<int>(solver.iterations()), solver.error(), solver.info() == Eigen::Success};
}

}  // namespace pleat
