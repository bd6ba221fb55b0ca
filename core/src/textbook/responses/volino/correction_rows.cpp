#include "textbook/responses/volino/correction_rows.hpp"

#include <cmath>

namespace pleat {

Vectors CorrectionSystem::change(std::span<const double> amounts) const {
  Vectors loads(mobility.size());
  for (size_t c = 0; c < rows.size(); ++c) {
    if (amounts[c] != 0) rows[c].contact->spread(rows[c].direction * amounts[c], loads);
  }
  return mobility.respond(std::move(loads));
}

std::vector<double> CorrectionSystem::residuals(std::span<const double> amounts) const {
  const Vectors moved = change(amounts);
  std::vector<double> left(rows.size());
  for (size_t c = 0; c < rows.size(); ++c) left[c] = rows[c].wanted - rows[c].of(moved);
  return left;
}

double CorrectionSystem::worst(std::span<const double> amounts, std::span<const double> residuals) const {
  double most = 0;
  for (size_t c = 0; c < rows.size(); ++c) {
    if (residuals[c] > 0 ? amounts[c] < rows[c].most : amounts[c] > rows[c].least)
      most = std::max(most, std::abs(residuals[c]));
  }
  return most;
}

}  // namespace pleat
