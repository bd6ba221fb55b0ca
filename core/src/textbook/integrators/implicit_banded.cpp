// Backward Euler with a block-tridiagonal LU solve (Raghupathi 2006, section 3.3.1).
// In a chain each particle touches only its neighbours, so elimination fills nothing in and the exact answer
// costs time in proportion to the length, at any stiffness. Bending reaches one neighbour further and widens
// the band to five blocks. A sheet has no narrow band, and is refused.
#include "textbook/dynamics/integrator.hpp"
#include "textbook/dynamics/jacobian.hpp"
#include "textbook/dynamics/materials.hpp"
#include "textbook/method.hpp"

namespace pleat {
namespace {

class ImplicitBanded final : public Integrator {
 public:
  Motion advance(const Step& step, const Vectors& x, const Vectors& v) override {
    lineariseBackwardEuler(step, x, v, Derivative::Definite, system_);
    Vectors change;
    solveBanded(system_, findBand(system_), change);
    return moveWith(x, addScaled(v, step.mobility.allowed(change), 1), step.dt);
  }

 private:
  LinearSystem system_;
};

std::optional<std::string> refusesAllButChains(const Model& model) {
  // A rigid body is four particles, which widens the band only a little.
  for (const Body& body : model.bodies) {
    if (!body.triangles.empty() && !body.rigid) {
      return "it solves chains only, and \"" + body.name + "\" is " +
             (body.kind == BodyKind::Soft ? "soft" : "cloth");
    }
  }
  LinearSystem pattern;
  pattern.reset(static_cast<int>(model.positions.size()));
  differentiate(makeForces(model), model.positions, model.velocities, {},
                [&](int i, int j, const auto& /*block*/) { pattern.add(i, j, {}); });
  if (findBand(pattern).halfWidth > 2) {
    return "it solves chains only, and these springs or cables form a web";
  }
  return std::nullopt;
}

}  // namespace

Method implicitBandedMethod() {
  return {.id = "implicit-banded",
          .source = "Raghupathi 2006, section 3.3.1",
          .summary = "Backward Euler for chains, solved exactly by block LU in linear time.",
          .role = IntegratorRole{construct<Integrator, ImplicitBanded>, Stepping::BackwardEuler},
          .claims = {Claim::KeepsMomentum},
          .refuses = refusesAllButChains};
}

}  // namespace pleat
