// Reading a scene's JSON, with errors that name their place.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "base/vec3.hpp"
#include "io/form.hpp"

namespace pleat {

/// Bad input, as "place: cause", one to a line. `loadScene` turns it into an Error.
struct Fault : std::runtime_error {
  using std::runtime_error::runtime_error;
  Fault(const std::string& place, const std::string& cause)
      : std::runtime_error(place.empty() ? cause : place + ": " + cause) {}
};

/// A path as `--set` spells it: "bodies.0.material".
std::string joinPath(const std::string& path, std::string_view step);

/// A place in a scene, which may be absent. Reading throws Fault if what is there is not what is asked for.
/// Given a form, it hands the parts of that on to its members and items, and takes its keys and ranges from
/// it.
class Field {
 public:
  Field(const nlohmann::json* value, std::string path, const Form* form = nullptr)
      : value_(value), path_(std::move(path)), form_(form) {}

  [[nodiscard]] Field as(const Form& form) const { return {value_, path_, &form}; }

  explicit operator bool() const { return value_ != nullptr; }
  [[nodiscard]] const std::string& path() const { return path_; }
  [[noreturn]] void fail(const std::string& cause) const { throw Fault(path_, cause); }

  /// Every member of an absent object is absent.
  Field operator[](std::string_view key) const;

  /// Which of its form's alternatives the member "type" names. That decides what the other keys may be.
  [[nodiscard]] size_t typeIndex() const;

  /// Refuses keys outside `known`, or outside its form.
  void allowOnly(const Names& known) const;
  void refuseUnknownKeys() const;

  /// In alphabetical order. An absent object has none.
  [[nodiscard]] std::vector<std::string> keys() const;

  /// An absent list is empty.
  [[nodiscard]] size_t size() const;
  [[nodiscard]] Field item(size_t index) const;
  [[nodiscard]] std::vector<Field> items(size_t most = limits::kVertices) const;
  /// Refuses anything but a list of exactly `count`; `what` describes it.
  void requireList(size_t count, const std::string& what) const;

  [[nodiscard]] bool isList() const;
  [[nodiscard]] bool isText() const;
  [[nodiscard]] bool isBoolean() const;

  /// Without a `range`, that of its form holds.
  [[nodiscard]] double number(std::optional<Range> range = {}) const;
  [[nodiscard]] int integer() const;
  [[nodiscard]] int integer(int least, int most) const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] std::string text() const;
  [[nodiscard]] Vec3d vector(std::optional<Range> range = {}) const;
  /// The index in `known` of this text.
  [[nodiscard]] size_t choice(const Names& known, const Names& reserved = {}) const;
  /// The same, in the choices of its form.
  [[nodiscard]] size_t choice() const;

  [[nodiscard]] double numberOr(double absent, std::optional<Range> range = {}) const {
    return *this ? number(range) : absent;
  }
  [[nodiscard]] Vec3d vectorOr(const Vec3d& absent) const { return *this ? vector() : absent; }
  /// Empty text counts as absent.
  [[nodiscard]] std::string textOr(const std::string& absent) const;

 private:
  [[noreturn]] void mustBe(const std::string& what) const;
  /// Of alternatives, the one that suits the value. Null if none does.
  [[nodiscard]] const Form* ownForm() const;

  const nlohmann::json* value_;
  std::string path_;
  const Form* form_;
};

}  // namespace pleat
