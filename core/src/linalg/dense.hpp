// Small dense problems.
#pragma once

#include <optional>
#include <vector>

namespace pleat {

using DenseMatrix = std::vector<std::vector<double>>;  // By rows.

/// A x = b, for a symmetric A without negative eigenvalues.
std::vector<double> solveSymmetric(const DenseMatrix& a, const std::vector<double>& b);

/// The x ≥ 0 with A x ≥ b that has the least cost · x, by the simplex method. Nothing if there is none, or if
/// the pivots reach their cap. Its tolerances suit entries of about 1.
std::optional<std::vector<double>> solveLinearProgramme(const DenseMatrix& a, const std::vector<double>& b,
                                                        const std::vector<double>& cost);

}  // namespace pleat
