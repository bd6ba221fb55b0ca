// "A practical system" (Wang, GAMES103, lecture 9): cheap methods that may fail, backed by safe ones that
// look worse. Each stage runs only if the one before has left a collision. The stages are our choice, after
// Bridson, Fedkiw and Anderson 2002:
//
//   1. Repulsion, with friction, prevents most collisions.
//   2. Impact zone optimisation repairs the rest, for a few rounds.
//   3. Rigid zones take what it could not.
//   4. Frozen zones take what is caught between pins or obstacles that move differently.
//
// Its counts say how often each stage was needed. Where the last two are, cloth sticks. And like every
// corrector it moves only what collides, after the integrator. At a long step that strains the cloth, which
// is energy from nowhere: run scenes/dress.json with it.
#include <array>

#include "base/trace.hpp"
#include "textbook/responses/bridson/repulsion.hpp"

namespace pleat {

Method geometricImpulseMethod();
Method augmentedLagrangianMethod();
Method rigidZonesMethod();
Method frozenZonesMethod();

namespace {

/// Of the thickness. Between that and the whole, only repulsion acts.
constexpr double kMargin = 0.5;

class Cascade final : public Corrector {
 public:
  Cascade(const Options& options, const Model& model) : stiffness_(options.number("stiffness")) {
    const auto make = [&](const Method& method, double margin) {
      const OptionValues values{{"margin", margin}, {"maxRounds", options.number("maxRounds")}};
      return std::get<ResponseRole>(method.role).make({method.parameters, values}, model);
    };
    const bool byImpulses = options.choice("optimiser") == "geometric-impulse";
    // The zones look no further than the stage before them last did.
    stages_ = {{{"optimisation", "stepsOptimised",
                 make(byImpulses ? geometricImpulseMethod() : augmentedLagrangianMethod(), kMargin)},
                {"rigid zones", "stepsWithRigidZones", make(rigidZonesMethod(), kMargin / 2)},
                {"frozen zones", "stepsWithFrozenZones", make(frozenZonesMethod(), kMargin / 4)}}};
  }

  Correction correct(const Step& step, Detector& detector, Motion& motion) override {
    Correction result{.contacts = repel(step, detector, stiffness_, motion), .resolved = false};
    trace::stage("repulsion", motion.x1);
    for (const auto& [name, count, corrector] : stages_) {
      const Correction done = result.resolved ? Correction{} : corrector->correct(step, detector, motion);
      result.counts.emplace_back(count, done.contacts > 0 ? 1 : 0);
      if (result.resolved) continue;
      trace::stage(name, motion.x1);
      result.contacts = std::max(result.contacts, done.contacts);
      result.iterations += done.iterations;
      result.residual = done.residual;
      result.resolved = done.resolved;
    }
    return result;
  }

 private:
  struct Stage {
    std::string_view name, count;
    std::unique_ptr<Corrector> corrector;
  };

  double stiffness_;
  std::array<Stage, 3> stages_;
};

}  // namespace

Method cascadeMethod() {
  return {
      .id = "cascade",
      .source = "Wang, GAMES103, lecture 9",
      .summary = "Repulsion, then impact zone optimisation, then rigid and frozen zones. Never crosses.",
      .role = ResponseRole{construct<Corrector, Cascade, Model>},
      .parameters = {repulsionStiffnessParameter(),
                     choiceParameter("optimiser", {"geometric-impulse", "augmented-lagrangian"},
                                     "The method of the second stage."),
                     countParameter("maxRounds", 10, 0, 100000, "Of that stage, before zones take over.")},
      .claims = {Claim::NeverCrosses, Claim::CoulombFriction}};
}

}  // namespace pleat
