// The list of methods, and those that a scene chooses from it.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "textbook/pipeline.hpp"

namespace pleat {

const std::vector<Method>& allMethods();

/// Null if there is none. Only "none" is in two roles; the first of that id is the response.
const Method* findMethod(std::string_view id);

/// The key under `solver` that chooses it: "integrator", "broadPhase", "narrowPhase", "response" or
/// "untangle".
std::string_view roleOf(const Method& method);

std::vector<std::string_view> idsOf(std::string_view role);

/// What runs when the scene does not say.
std::string_view defaultId(std::string_view role);

bool isRealtime(const SolverChoice& choice);

/// What runs, with the defaults filled in. The ids must be known. `realtime` is a response and nothing else.
PipelineMethods methodsOf(const SolverChoice& choice);

/// The same as one list.
std::vector<const Method*> runningMethods(const SolverChoice& choice);

}  // namespace pleat
