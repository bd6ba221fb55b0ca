// A scene's `solver`: which methods run, and with which parameters.
#include "scene/parts.hpp"
#include "textbook/registry.hpp"

namespace pleat {
namespace {

std::string readId(const Field& field, std::string_view role) {
  const Names ids = idsOf(role);
  return std::string(ids[field.choice(ids)]);
}

OptionValue readOption(const Field& field, const Parameter& parameter) {
  if (std::holds_alternative<bool>(parameter.fallback)) return field.boolean();
  if (!parameter.choices.empty()) return std::string(parameter.choices[field.choice(parameter.choices)]);
  if (!parameter.whole) return field.number({parameter.min, parameter.max});
  return static_cast<double>(field.integer(static_cast<int>(parameter.min), static_cast<int>(parameter.max)));
}

void readOptions(const Field& field, SolverChoice& choice) {
  Names ids;
  for (const Method& method : allMethods()) ids.push_back(method.id);
  field.allowOnly(ids);
  for (const Method& method : allMethods()) {
    const Field given = field[method.id];
    Names names;
    for (const Parameter& parameter : method.parameters) names.push_back(parameter.name);
    if (names.empty() && !given.keys().empty()) given.fail("this method has no parameters");
    given.allowOnly(names);
    for (const Parameter& parameter : method.parameters) {
      if (const Field value = given[parameter.name]) {
        choice.options[std::string(method.id)].emplace(parameter.name, readOption(value, parameter));
      }
    }
  }
}

}  // namespace

void readSolver(const Field& field, Model& model) {
  field.allowOnly({"response", "substeps", "tolerance", "integrator", "broadPhase", "narrowPhase", "untangle",
                   "options"});
  SolverChoice& choice = model.solver;
  if (const Field response = field["response"]) {
    choice.responses.clear();
    for (const Field& id : response.isList() ? response.items(allMethods().size()) : std::vector{response}) {
      choice.responses.push_back(readId(id, "response"));
    }
    if (choice.responses.empty()) response.fail("must list at least one response");
  }
  if (field["integrator"]) choice.integrator = readId(field["integrator"], "integrator");
  if (field["broadPhase"]) choice.broadPhase = readId(field["broadPhase"], "broadPhase");
  if (field["narrowPhase"]) choice.narrowPhase = readId(field["narrowPhase"], "narrowPhase");
  if (field["untangle"]) choice.untangle = readId(field["untangle"], "untangle");
  readOptions(field["options"], choice);
  if (field["substeps"]) model.substeps = field["substeps"].integer(1, limits::kSubsteps);
  model.tolerance = field["tolerance"].numberOr(model.tolerance, kToleranceRange);
}

}  // namespace pleat
