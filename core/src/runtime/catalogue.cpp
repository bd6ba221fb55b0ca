#include <array>
#include <nlohmann/json.hpp>

#include "pleat/pleat.hpp"
#include "textbook/registry.hpp"

namespace pleat {
namespace {

using Json = nlohmann::json;

Json describe(const Parameter& parameter) {
  Json json{{"name", parameter.name}};
  if (const bool* flag = std::get_if<bool>(&parameter.fallback)) {
    json.update({{"type", "boolean"}, {"default", *flag}});
  } else if (const std::string* choice = std::get_if<std::string>(&parameter.fallback)) {
    json.update({{"type", "choice"}, {"default", *choice}, {"choices", parameter.choices}});
  } else {
    const auto number = [&](double value) {
      return parameter.whole ? Json(static_cast<int>(value)) : Json(value);
    };
    json.update({{"type", parameter.whole ? "integer" : "number"},
                 {"default", number(std::get<double>(parameter.fallback))},
                 {"min", number(parameter.min)},
                 {"max", number(parameter.max)},
                 {"unit", parameter.unit}});
  }
  json["help"] = parameter.help;
  return json;
}

}  // namespace

std::string catalogueJson() {
  constexpr std::array kClaims{"keeps-momentum",    "complete",      "never-misses",
                               "order-independent", "never-crosses", "coulomb-friction"};
  Json list = Json::array();
  for (const Method& method : allMethods()) {
    Json entry{{"id", method.id},
               {"role", roleOf(method)},
               {"default", method.id == defaultId(roleOf(method))},
               {"source", method.source},
               {"summary", method.summary},
               {"claims", Json::array()},
               {"parameters", Json::array()}};
    for (const Claim claim : method.claims) entry["claims"].push_back(kClaims[static_cast<size_t>(claim)]);
    for (const Parameter& parameter : method.parameters) entry["parameters"].push_back(describe(parameter));
    list.push_back(entry);
  }
  return list.dump();
}

}  // namespace pleat
