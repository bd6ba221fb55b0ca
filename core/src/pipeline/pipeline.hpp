// The textbook solver: each stage is a method that the scene chooses.
#pragma once

#include <memory>
#include <vector>

#include "model/solver.hpp"
#include "pipeline/method.hpp"

namespace pleat {

struct PipelineMethods {
  const Method* integrator = nullptr;
  const Method* broadPhase = nullptr;  // Both are null if no response corrects anything.
  const Method* narrowPhase = nullptr;
  std::vector<const Method*> responses;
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
StepPlan planSteps(const Model& model, const Method& integrator);

}  // namespace pleat
