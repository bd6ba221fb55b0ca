#include <iomanip>
#include <ostream>
#include <sstream>

#include "cli/commands.hpp"
#include "io/text.hpp"
#include "pleat/pleat.hpp"
#include "textbook/registry.hpp"

namespace pleat::cli {
namespace {

/// The default, and what else it may be.
std::string valuesOf(const Parameter& parameter) {
  if (const bool* flag = std::get_if<bool>(&parameter.fallback)) return *flag ? "true" : "false";
  if (const double* number = std::get_if<double>(&parameter.fallback)) {
    return brief(*number) + (parameter.unit.empty() ? "" : " ") + std::string(parameter.unit) + " (" +
           brief(parameter.min) + " to " + brief(parameter.max) + ")";
  }
  std::string text(parameter.choices.front());
  for (size_t i = 1; i < parameter.choices.size(); ++i)
    text.append(i == 1 ? " (or " : ", ").append(parameter.choices[i]);
  return text + ")";
}

}  // namespace

int list(bool asJson, const Console& console) {
  if (asJson) {
    console.out << catalogueJson() << '\n';
    return kDone;
  }
  const std::string indent(20, ' ');
  std::ostringstream text;
  std::string_view role;
  for (const Method& method : allMethods()) {
    if (roleOf(method) != role) {
      text << (role.empty() ? "" : "\n");
      role = roleOf(method);
      text << "solver." << role << " (default: " << defaultId(role) << ")\n";
    }
    text << "  " << std::left << std::setw(17) << method.id << ' ' << method.summary << '\n';
    text << indent << "Source: " << method.source << '\n';
    for (const Parameter& parameter : method.parameters) {
      text << indent << parameter.name << " = " << valuesOf(parameter) << ": " << parameter.help << '\n';
    }
  }
  console.out << text.str();
  return kDone;
}

}  // namespace pleat::cli
