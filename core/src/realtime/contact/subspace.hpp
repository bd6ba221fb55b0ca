// Speeds up the Gauss–Seidel sweeps of contacts, by flexible conjugate gradients (Notay 2000).
//
// While the same contacts press and stick, their pushes λ solve a linear system A λ = b. A sweep passes on a
// thousandth of the weight of a body that is a thousand times heavier than its support, but that error has
// only a few shapes. The last sweeps' changes span them, so the best step within that span removes it.
#pragma once

#include <span>
#include <vector>

namespace pleat::realtime {

class Subspace {
 public:
  /// Forgets the directions, as it must whenever a contact opens, closes, slips or sticks.
  void clear() { count_ = 0; }

  /// A sweep changed λ by `change`, which took the residual b − A λ from `before` to `after`. Returns the
  /// further change that is best. Each has four numbers for a contact.
  std::span<const double> step(std::span<const double> change, std::span<const double> before,
                               std::span<const double> after);

 private:
  static constexpr int kMaxDirections = 12;

  struct Direction {
    std::vector<double> change, effect;  // p, and A p.
    double curvature = 0;                // pᵀ A p
  };

  std::vector<Direction> directions_{kMaxDirections};
  int count_ = 0;
  std::vector<double> step_;
};

}  // namespace pleat::realtime
