#include "textbook/dynamics/integrator.hpp"
#include "textbook/dynamics/jacobian.hpp"

namespace pleat {

void lineariseBackwardEuler(const Step& step, const Vectors& x, const Vectors& v, Derivative derivative,
                            LinearSystem& system) {
  const Mobility& mobility = step.mobility;
  const double dt = step.dt;
  const auto isFree = [&](int i) { return !mobility.isLinked(i) && mobility.freedom(i) == Mobility::kFree; };
  const auto isHeld = [&](int i) { return !mobility.isLinked(i) && mobility.freedom(i) == Mobility::kHeld; };
  std::vector<char> free(mobility.size());
  for (int i = 0; i < mobility.size(); ++i) free[i] = isFree(i) ? 1 : 0;

  system.reset(mobility.massiveEnd());
  const auto addLinked = [&](int i, int j, const Mat3& block) {
    const std::vector<Mobility::Link> columns = mobility.links(j);
    for (const auto& [row, left] : mobility.links(i)) {
      for (const auto& [column, right] : columns) system.add(row, column, left.transposed() * block * right);
    }
  };
  const auto add = [&](int i, int j, const auto& block) {
    if (free[i] && free[j]) {
      if (system.keeps(i, j)) system.add(i, j, block());
    } else if (!isHeld(i) && !isHeld(j)) {
      addLinked(i, j, block());
    }
  };
  const auto [force, forceRate] = differentiate(step.forces, x, v, {-dt * dt, -dt, derivative}, add);

  const Vectors acceleration = mobility.respond(addScaled(force, forceRate, dt));
  for (int i = 0; i < mobility.massiveEnd(); ++i) {
    // A held direction is left with mass · Δv = 0, for which any mass will do.
    system.add(i, i, Mat3::diagonal(mobility.mass(i) > 0 ? mobility.mass(i) : 1));
    system.rightSide[i] = acceleration[i] * (mobility.mass(i) * dt);
  }
  system.dropZeros();
}

}  // namespace pleat
