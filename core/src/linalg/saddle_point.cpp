// The three solvers of Raghupathi 2006, section 5.2.4.
// The thesis writes K u − Jᵀλ = b, which gives a supporting contact a negative λ that the active set then
// discards. Here it is K u + Jᵀλ = b. The regularisation is −L, as in eq. 5.41; eq. 5.40 prints +L.
#include <Eigen/SparseCholesky>
#include <functional>

#include "linalg/quadratic_programme.hpp"

namespace pleat {
namespace {

using Matrix = Eigen::SparseMatrix<double>;
using Vector = Eigen::VectorXd;
using Product = std::function<Vector(const Vector&)>;

Vector stacked(const Vectors& vectors) {
  return Vector::NullaryExpr(3 * std::ssize(vectors), [&](Eigen::Index i) { return vectors[i / 3][i % 3]; });
}

Matrix matrixOf(const LinearSystem& system) {
  const auto size = 3 * std::ssize(system.rows);
  Matrix matrix(size, size);
  for (int row = 0; row < size; ++row) {
    matrix.startVec(row);  // It is symmetric, so a row will do for a column.
    for (const auto& [column, block] : system.rows[row / 3]) {
      for (int k = 0; k < 3; ++k) matrix.insertBack(3 * column + k, row) = block.rows[row % 3][k];
    }
  }
  matrix.finalize();
  return matrix;
}

/// Biconjugate gradients, scaled by a positive diagonal. Without `transposed` the matrix is symmetric, the
/// shadow of each vector is the vector itself, and these are plain conjugate gradients.
Convergence iterate(const Product& times, const Product& transposed, const Vector& diagonal, const Vector& b,
                    double tolerance, Vector& x) {
  // The thesis expects as many iterations as unknowns. Rounding needs more.
  const auto most = 10 * b.size() + 10;
  const auto size = [&](const Vector& r) { return std::sqrt(r.dot(r.cwiseQuotient(diagonal))); };
  if (size(b) == 0) x.setZero();
  Vector r = b - times(x);
  Vector shadow = r;
  Vector p = Vector::Zero(b.size());
  Vector shadowP = p;
  Vector best = x;
  const double scale = std::max(size(b), 1e-300);
  Convergence result{.residual = size(r) / scale};
  for (double before = 1; result.residual > tolerance && result.iterations < most; ++result.iterations) {
    const double rho = shadow.dot(r.cwiseQuotient(diagonal));
    p = r.cwiseQuotient(diagonal) + p * (rho / before);
    shadowP = shadow.cwiseQuotient(diagonal) + shadowP * (rho / before);
    const Vector q = times(p);
    const double alpha = rho / shadowP.dot(q);
    if (!std::isfinite(alpha) || rho == 0) break;  // It can break down on an indefinite or singular matrix.
    x += alpha * p;
    r -= alpha * q;
    shadow -= alpha * (transposed ? transposed(shadowP) : q);
    before = rho;
    if (const double residual = size(r) / scale; residual < result.residual) {
      result.residual = residual;
      best = x;
    }
  }
  x = best;
  result.converged = result.residual <= tolerance;
  return result;
}

}  // namespace

struct SaddlePointSolver::Matrices {
  Matrix k;
  Vector b;
  Eigen::SimplicialLDLT<Matrix> inverse{};
};

SaddlePointSolver::SaddlePointSolver(const LinearSystem& system, Kind kind, double tolerance)
    : matrices_(new Matrices{matrixOf(system), stacked(system.rightSide)}),
      kind_(kind),
      tolerance_(tolerance) {
  if (kind == Kind::Schur) matrices_->inverse.compute(matrices_->k);
}

SaddlePointSolver::~SaddlePointSolver() = default;

Convergence SaddlePointSolver::solve(std::span<const ConstraintRow* const> rows, Vectors& u,
                                     std::span<double> multipliers) const {
  const Matrix& k = matrices_->k;
  const Vector& b = matrices_->b;
  const Eigen::Index n = b.size();
  const Eigen::Index m = std::ssize(rows);
  std::vector<Eigen::Triplet<double>> entries;
  Vector c(m);
  Vector l(m);
  for (int r = 0; r < m; ++r) {
    c[r] = rows[r]->bound;
    l[r] = rows[r]->give;
    for (const auto& [i, entry] : rows[r]->entries) {
      for (int axis = 0; axis < 3; ++axis) entries.emplace_back(r, 3 * i + axis, entry[axis]);
    }
  }
  Matrix j(m, n);
  j.setFromTriplets(entries.begin(), entries.end());
  const Vector kDiagonal = k.diagonal();
  Vector diagonal(n + m);
  diagonal << kDiagonal, j.cwiseAbs2() * kDiagonal.cwiseInverse() + l;
  Vector x(n + m);
  x << stacked(u), Eigen::Map<Vector>(multipliers.data(), m);

  Convergence result;
  if (kind_ == Kind::Schur) {
    // Eqs. 5.37 and 5.38. The system is definite, and only as large as the active set.
    const auto& inverse = matrices_->inverse;
    const Product schur = [&](const Vector& y) -> Vector {
      return j * Vector(inverse.solve(Vector(j.transpose() * y))) + l.cwiseProduct(y);
    };
    Vector lambda = x.tail(m);
    if (m > 0)
      result = iterate(schur, {}, diagonal.tail(m), j * Vector(inverse.solve(b)) - c, tolerance_, lambda);
    x << Vector(inverse.solve(Vector(b - j.transpose() * lambda))), lambda;
  } else {
    // Eq. 5.8 is symmetric but indefinite. Eq. 5.34 negates its lower rows.
    const auto product = [&](double upper, double lower, double corner) -> Product {
      return [=, &k, &j, &l](const Vector& y) {
        Vector out(n + m);
        out << k * y.head(n) + upper * (j.transpose() * y.tail(m)),
            lower * (j * y.head(n)) + corner * l.cwiseProduct(y.tail(m));
        return out;
      };
    };
    const bool symmetric = kind_ == Kind::ConjugateGradients;
    Vector right(n + m);
    right << b, c * (symmetric ? 1 : -1);
    const auto run = [&] {
      return symmetric ? iterate(product(1, 1, -1), {}, diagonal, right, tolerance_, x)
                       : iterate(product(1, -1, 1), product(-1, 1, 1), diagonal, right, tolerance_, x);
    };
    result = run();
    // Without L, a start that already meets the upper rows makes the very first step divide by zero.
    if (!result.converged && result.iterations == 0) {
      x.setZero();
      result = run();
    }
  }
  for (int i = 0; i < n; ++i) u[i / 3][i % 3] = x[i];
  Eigen::Map<Vector>(multipliers.data(), m) = x.tail(m);
  return result;
}

}  // namespace pleat
