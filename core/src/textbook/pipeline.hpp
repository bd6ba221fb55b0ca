// The textbook solver: each stage is a method that the scene chooses.
#pragma once

#include <memory>
#include <vector>

#include "model/solver.hpp"
#include "textbook/method.hpp"

namespace pleat {

struct PipelineMethods {
  const Method* integrator = nullptr;
  const Method* broadPhase = nullptr;  // Both are null if nothing looks for collisions.
  const Method* narrowPhase = nullptr;
  const Method* untangler = nullptr;     // Null for none.
  std::vector<const Method*> responses;  // Couplings come before correctors.
  std::shared_ptr<const void> owner;     // Of those that are not in the registry.

  /// The response that finishes last: the last corrector, or else the outermost coupling.
  [[nodiscard]] const Method& lastWord() const;
};

/// The parameters that the scene gives a method, and the defaults of the rest.
Options optionsOf(const Method& method, const Model& model);

/// `model` must outlive it.
std::unique_ptr<Solver> makePipeline(const Model& model, const PipelineMethods& methods);

struct StepPlan {
  int substeps = 1;          // Per frame.
  double longestStable = 0;  // s; infinite for an integrator that is stable at any step.
};

/// `solver.substeps` if it is given, and otherwise the fewest steps that are short and stable.
StepPlan planSteps(const Model& scene, const Method& integrator);

}  // namespace pleat
