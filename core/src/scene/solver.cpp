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
  if (!parameter.choices.empty()) return std::string(parameter.choices[field.choice()]);
  return parameter.whole ? field.integer() : field.number();
}

void readOptions(const Field& field, SolverChoice& choice) {
  field.refuseUnknownKeys();
  for (const Method& method : allMethods()) {
    const Field given = field[method.id];
    if (method.parameters.empty() && !given.keys().empty()) given.fail("this method has no parameters");
    given.refuseUnknownKeys();
    for (const Parameter& parameter : method.parameters) {
      if (const Field value = given[parameter.name]) {
        choice.options[std::string(method.id)].emplace(parameter.name, readOption(value, parameter));
      }
    }
  }
}

}  // namespace

void readSolver(const Field& field, Model& model) {
  field.refuseUnknownKeys();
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
  if (field["substeps"]) model.substeps = field["substeps"].integer();
  model.tolerance = field["tolerance"].numberOr(model.tolerance);
}

}  // namespace pleat
