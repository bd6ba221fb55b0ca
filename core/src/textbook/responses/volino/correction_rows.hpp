// The system H X = Y of Volino and Magnenat-Thalmann 2000, section 3, and the role of a scheme that solves
// it.
//
// Q is the particles' positions, velocities or accelerations. Each row asks for a change Y of one contact's
// relative Q. Its unknown X is shared out as ΔQ = M⁻¹ Sᵀ X (eq. 8), which keeps momentum, so H = S M⁻¹ Sᵀ.
#pragma once

#include <algorithm>
#include <limits>
#include <span>
#include <vector>

#include "linalg/linear_system.hpp"
#include "textbook/detection/contact.hpp"

namespace pleat {

struct CorrectionRow {
  const Contact* contact = nullptr;
  Vec3d direction;
  double inverseMass = 0;  // Eq. 7: the diagonal of H. Above zero.
  double wanted = 0;       // Y
  // The paper's rows are equalities. These bounds on X let a contact push without pulling, and let it slide.
  double least = 0;
  double most = std::numeric_limits<double>::infinity();
  double distance = 0;  // m between the features.

  /// Eq. 2, along the row.
  [[nodiscard]] double of(const Vectors& q) const { return dot(direction, contact->relative(q)); }
  [[nodiscard]] double bounded(double amount) const { return std::clamp(amount, least, most); }
};

struct CorrectionSystem {
  const Mobility& mobility;
  std::vector<CorrectionRow> rows{};
  double tolerance = 0;  // In the unit of Q.

  /// Eq. 12: ΔQ for these X.
  [[nodiscard]] Vectors change(std::span<const double> amounts) const;

  /// Y − H X
  [[nodiscard]] std::vector<double> residuals(std::span<const double> amounts) const;

  /// The largest residual that its row's bounds would let it correct.
  [[nodiscard]] double worst(std::span<const double> amounts, std::span<const double> residuals) const;
};

class CorrectionScheme {
 public:
  virtual ~CorrectionScheme() = default;

  /// Sets `amounts`, the X, which arrive as zeros.
  virtual Convergence solve(const CorrectionSystem& system, std::vector<double>& amounts) const = 0;
};

}  // namespace pleat
