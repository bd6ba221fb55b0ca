// The methods that a scene asks for, as it spells them.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace pleat {

using OptionValue = std::variant<bool, double, std::string>;

/// One method's parameters, by name.
using OptionValues = std::map<std::string, OptionValue, std::less<>>;

struct SolverChoice {
  std::vector<std::string> responses{"realtime"};  // In the order in which they run.
  std::optional<std::string> integrator;
  std::optional<std::string> broadPhase;
  std::optional<std::string> narrowPhase;
  std::optional<std::string> untangle;
  std::map<std::string, OptionValues, std::less<>> options;  // By method id.
};

}  // namespace pleat
