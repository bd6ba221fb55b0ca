#include "scene/validate.hpp"

#include <algorithm>
#include <cmath>

#include "io/field.hpp"
#include "io/text.hpp"
#include "textbook/registry.hpp"

namespace pleat {
namespace {

/// The other methods of its role that can run the model, and that `suit`, as "a", "b" or "c".
std::string alternativesTo(const Method& refused, const Model& model, bool (*suit)(const Method&) = nullptr) {
  std::vector<std::string> ids;
  for (const Method& method : allMethods()) {
    if (&method != &refused && roleOf(method) == roleOf(refused) && (!suit || suit(method)) &&
        !(method.refuses && method.refuses(model))) {
      ids.push_back(quote(method.id));
    }
  }
  std::string text;
  for (size_t i = 0; i < ids.size(); ++i) text += (i == 0 ? "" : i + 1 < ids.size() ? ", " : " or ") + ids[i];
  return text;
}

void checkStep(const Model& model, const Method& integrator, std::vector<std::string>& warnings) {
  const StepPlan plan = planSteps(model, integrator);
  const double needed = std::ceil(1 / (model.fps * plan.longestStable));
  if (plan.substeps >= needed) return;
  warnings.push_back("solver.substeps: " + quote(integrator.id) + " may diverge at " +
                     counted(plan.substeps, "step", "steps") +
                     " a frame; this stiffness and damping need about " + brief(needed));
}

bool isBackwardEuler(const Method& integrator) {
  return std::get<IntegratorRole>(integrator.role).stepping == Stepping::BackwardEuler;
}

void checkResponses(const Model& model, const PipelineMethods& methods) {
  const Method* inner = nullptr;  // A response inside or before which no coupling can run.
  for (const Method* response : methods.responses) {
    const auto& role = std::get<ResponseRole>(response->role);
    if (role.needsBackwardEuler && !isBackwardEuler(*methods.integrator)) {
      throw Fault("solver.integrator", "the response " + quote(response->id) +
                                           " needs the linear system of backward Euler, which " +
                                           quote(methods.integrator->id) + " does not have; use " +
                                           alternativesTo(*methods.integrator, model, isBackwardEuler));
    }
    if (role.couple && inner) {
      throw Fault(
          "solver.response",
          quote(response->id) + " acts before the integrator, so it cannot follow " + quote(inner->id));
    }
    if (!role.make && !role.couple && methods.responses.size() > 1) {
      throw Fault("solver.response", quote(response->id) + " cannot be listed with other responses");
    }
    if (role.make || role.replacesIntegrator) inner = response;
  }
}

/// A response's promise holds only if it has the last word, and is told of every contact.
void checkGuarantee(const PipelineMethods& methods, std::vector<std::string>& warnings) {
  for (const Method* response : methods.responses) {
    if (!response->makes(Claim::NeverCrosses)) continue;
    const auto warn = [&](const Method& culprit, const std::string& how) {
      warnings.push_back(joinPath("solver", roleOf(culprit)) + ": " + quote(culprit.id) + how + ", so " +
                         quote(response->id) + " cannot rule out crossings");
    };
    if (!methods.broadPhase->makes(Claim::Complete)) warn(*methods.broadPhase, " can miss contacts");
    if (!methods.narrowPhase->makes(Claim::NeverMisses)) warn(*methods.narrowPhase, " can miss contacts");
    if (!methods.lastWord().makes(Claim::NeverCrosses)) warn(methods.lastWord(), " has the last word");
  }
}

}  // namespace

std::vector<std::string> validate(const Model& model) {
  const SolverChoice& choice = model.solver;
  const std::vector<const Method*> running = runningMethods(choice);
  const auto runs = [&](const std::string& id) { return std::ranges::count(running, id, &Method::id) > 0; };

  if (isRealtime(choice) && choice.responses.size() > 1) {
    throw Fault("solver.response",
                R"("realtime" is a whole solver, and cannot be listed with other responses)");
  }
  std::vector<std::string> warnings;
  for (const auto& [role, id] : {std::pair{"integrator", choice.integrator},
                                 {"broadPhase", choice.broadPhase},
                                 {"narrowPhase", choice.narrowPhase}}) {
    if (!id || runs(*id)) continue;
    const std::string place = std::string("solver.") + role;
    if (isRealtime(choice)) {
      throw Fault(place, R"(the response "realtime" brings its own, and cannot run )" + quote(*id) +
                             "; remove this field, or set solver.response to " +
                             alternativesTo(*running.back(), model));
    }
    warnings.push_back(place + ": has no effect, since no response looks for collisions");
  }
  for (const Method* method : running) {
    const std::optional<std::string> reason = method->refuses ? method->refuses(model) : std::nullopt;
    if (!reason) continue;
    throw Fault(joinPath("solver", roleOf(*method)), quote(method->id) + " cannot run this scene: " +
                                                         *reason + "; use " + alternativesTo(*method, model));
  }
  for (const auto& [id, values] : choice.options) {
    if (!runs(id))
      warnings.push_back("solver.options." + id + ": has no effect, since that method does not run");
  }
  if (const PipelineMethods methods = methodsOf(choice); methods.integrator) {
    checkResponses(model, methods);
    checkGuarantee(methods, warnings);
    checkStep(model, *methods.integrator, warnings);
  }
  return warnings;
}

}  // namespace pleat
