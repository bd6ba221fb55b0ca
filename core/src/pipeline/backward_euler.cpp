#include "pipeline/integrator.hpp"

namespace pleat {

void lineariseBackwardEuler(const Step& step, const Vectors& x, const Vectors& v, Derivative derivative,
                            LinearSystem& system) {
  const Mobility& mobility = step.mobility;
  const double dt = step.dt;
  system.reset(mobility.size());
  Vectors f = step.forces.total(x, v);
  step.forces.differentiate(x, v, derivative,
                            [&](int i, int j, const Mat3& byPosition, const Mat3& byVelocity) {
                              system.add(i, j, byPosition * (-dt * dt) - byVelocity * dt);
                              f[i] += byPosition * v[j] * dt;
                            });

  for (int i = 0; i < mobility.size(); ++i) {
    for (auto& [j, block] : system.rows[i]) {
      if (mobility.freedom(i) != Mobility::kFree || mobility.freedom(j) != Mobility::kFree) {
        block = mobility.freedom(i) * block * mobility.freedom(j);
      }
    }
    // A held direction is left with mass · Δv = 0, for which any mass will do.
    system.add(i, i, Mat3::diagonal(mobility.mass(i) > 0 ? mobility.mass(i) : 1));
    system.rightSide[i] = mobility.freedom(i) * f[i] * dt;
  }
}

}  // namespace pleat
