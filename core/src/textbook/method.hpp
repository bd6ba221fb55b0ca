// What each method says about itself. The list of these drives `pleat list`, validation and the tests.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "model/solver_choice.hpp"
#include "textbook/dynamics/stepping.hpp"

namespace pleat {

class BroadPhase;
class Corrector;
class Coupling;
class Integrator;
class NarrowPhase;
class Untangler;
struct CollisionMesh;
struct Model;

struct Parameter {
  std::string_view name;
  OptionValue fallback;  // The default, whose type is the parameter's.
  std::string_view help;
  std::string_view unit{};
  double min = 0;
  double max = 0;
  bool whole = false;
  std::vector<std::string_view> choices{};
};

inline Parameter flagParameter(std::string_view name, bool fallback, std::string_view help) {
  return {name, fallback, help};
}
inline Parameter countParameter(std::string_view name, int fallback, int min, int max,
                                std::string_view help) {
  return {name, static_cast<double>(fallback), help, "", static_cast<double>(min), static_cast<double>(max),
          true};
}
/// The first choice is the default.
inline Parameter choiceParameter(std::string_view name, const std::vector<std::string_view>& choices,
                                 std::string_view help) {
  return {.name = name, .fallback = std::string(choices.front()), .help = help, .choices = choices};
}

/// A value for every parameter of one method.
class Options {
 public:
  Options(const std::vector<Parameter>& parameters, OptionValues given) : values_(std::move(given)) {
    for (const Parameter& parameter : parameters) {
      values_.emplace(parameter.name, parameter.fallback);
    }
  }

  [[nodiscard]] bool flag(const std::string& name) const { return std::get<bool>(values_.at(name)); }
  [[nodiscard]] double number(const std::string& name) const { return std::get<double>(values_.at(name)); }
  [[nodiscard]] int count(const std::string& name) const { return static_cast<int>(number(name)); }
  [[nodiscard]] std::string choice(const std::string& name) const {
    return std::get<std::string>(values_.at(name));
  }

 private:
  OptionValues values_;
};

struct IntegratorRole {
  std::unique_ptr<Integrator> (*make)(const Options&) = nullptr;
  Stepping stepping = Stepping::NewVelocity;
};

struct BroadPhaseRole {
  /// The mesh must outlive the result.
  std::unique_ptr<BroadPhase> (*make)(const Options&, const CollisionMesh&) = nullptr;
};

struct NarrowPhaseRole {
  std::unique_ptr<NarrowPhase> (*make)(const Options&) = nullptr;
};

struct ResponseRole {
  /// At most one of the two is set. The model must outlive the result.
  std::unique_ptr<Corrector> (*make)(const Options&, const Model&) = nullptr;
  std::unique_ptr<Coupling> (*couple)(const Options&, const Model&) = nullptr;
  bool needsBackwardEuler = false;
  bool replacesIntegrator = false;  // It solves that integrator's system itself.
  bool needsTetrahedra = false;     // In the collision mesh.
};

struct UntangleRole {
  /// Null for "none".
  std::unique_ptr<Untangler> (*make)(const Options&) = nullptr;
};

/// What a method promises. Tests check each claim of each method.
enum class Claim : std::uint8_t {
  KeepsMomentum,  // An integrator or response: internal forces and contacts do not move the centre of mass.
  Complete,       // A broad phase: it finds what brute force finds.
  NeverMisses,    // A narrow phase: every contact during the step is reported, and never late.
  OrderIndependent,  // A response: numbering the bodies otherwise changes only the rounding.
  NeverCrosses,      // A response: from a clean start, and with detection that misses nothing.
  CoulombFriction,   // A response: it obeys `contact.friction`.
};

struct Method {
  std::string_view id;
  std::string_view source;
  std::string_view summary;
  std::variant<IntegratorRole, BroadPhaseRole, NarrowPhaseRole, ResponseRole, UntangleRole> role;
  std::vector<Parameter> parameters{};
  std::vector<Claim> claims{};
  /// Why it cannot run this scene, or nothing if it can.
  std::optional<std::string> (*refuses)(const Model&) = nullptr;

  [[nodiscard]] bool makes(Claim claim) const { return std::ranges::count(claims, claim) > 0; }
};

/// A factory that hands the constructor what it takes of the options and the context.
template <class Role, class Type, class... Context>
std::unique_ptr<Role> construct(const Options& options, const Context&... context) {
  if constexpr (std::is_constructible_v<Type, const Options&, const Context&...>) {
    return std::make_unique<Type>(options, context...);
  } else if constexpr (std::is_constructible_v<Type, const Options&>) {
    return std::make_unique<Type>(options);
  } else if constexpr (std::is_constructible_v<Type, const Context&...>) {
    return std::make_unique<Type>(context...);
  } else {
    return std::make_unique<Type>();
  }
}

}  // namespace pleat
