#include "runtime/make_solver.hpp"

#include "realtime/solver.hpp"
#include "runtime/untangled_start.hpp"
#include "textbook/registry.hpp"

namespace pleat {

std::unique_ptr<Solver> makeSolver(const Model& model) {
  const PipelineMethods methods = methodsOf(model.solver);
  if (!isRealtime(model.solver)) return makePipeline(model, methods);
  return methods.untangler ? makeUntangledRealtimeSolver(model, methods) : makeRealtimeSolver(model);
}

}  // namespace pleat
