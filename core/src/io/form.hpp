// What a place in a JSON document may hold. A Field checks values against it, and the CLI prints it as JSON
// Schema.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "io/limits.hpp"

namespace pleat {

/// Both ends included.
struct Range {
  double least = -limits::kMagnitude;
  double most = limits::kMagnitude;
};
constexpr Range kNotNegative{0};
constexpr Range kLength{1e-6};
constexpr Range kStiffness{1e-6, 1e12};

using Names = std::vector<std::string_view>;

struct Form {
  enum class Kind : std::uint8_t { Number, Integer, Boolean, Text, List, Object, Map, Either };
  using Value = std::variant<bool, double, std::string>;

  Kind kind = Kind::Number;
  Range range;              // Of a number; of a list, its length.
  Names choices;            // Of text, if not any will do.
  std::vector<Form> parts;  // An object's members, a list's item, or the alternatives. A map has any keys.
  std::string_view key;     // Of a member.
  bool isRequired = false;  // Of a member.

  // These serve only the schema.
  std::string help;
  std::optional<Value> fallback;
  std::string_view pattern;     // A regular expression, for text.
  std::string_view definition;  // The name of a form that is printed once, and referred to.

  /// Null if there is none.
  [[nodiscard]] const Form* member(std::string_view name) const {
    for (const Form& part : parts) {
      if (part.key == name) return &part;
    }
    return nullptr;
  }
};

}  // namespace pleat
