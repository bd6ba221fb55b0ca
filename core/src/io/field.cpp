#include "io/field.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "io/text.hpp"

namespace pleat {
namespace {

bool contains(const Names& names, std::string_view name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

std::string describe(const nlohmann::json& value) {
  if (value.is_object()) return "an object";
  if (value.is_array()) return "a list of " + std::to_string(value.size());
  if (value.is_string()) return "the text " + quote(value.get_ref<const std::string&>());
  return value.dump();
}

/// Empty unless it is an object with a "type".
std::string_view typeOf(const Form& form) {
  const Form* type = form.member("type");
  return type ? type->choices.front() : "";
}

bool suits(const Form& form, const nlohmann::json& value) {
  if (form.kind == Form::Kind::Object) {
    if (!value.is_object() || typeOf(form).empty()) return value.is_object();
    const auto type = value.find("type");
    return type != value.end() && type->is_string() && type->get_ref<const std::string&>() == typeOf(form);
  }
  if (form.kind == Form::Kind::List) return value.is_array();
  return form.kind == Form::Kind::Text ? value.is_string() : value.is_number();
}

}  // namespace

std::string joinPath(const std::string& path, std::string_view step) {
  const std::string quoted = quote(step);
  const bool plain = !step.empty() && quoted.size() == step.size() + 2 && step.find(' ') == std::string::npos;
  return path + (path.empty() ? "" : ".") + (plain ? std::string(step) : quoted);
}

void Field::mustBe(const std::string& what) const {
  fail(value_ ? "must be " + what + ", not " + describe(*value_) : "is missing; it must be " + what);
}

const Form* Field::ownForm() const {
  if (!form_ || form_->kind != Form::Kind::Either) return form_;
  for (const Form& alternative : form_->parts) {
    if (value_ && suits(alternative, *value_)) return &alternative;
  }
  return nullptr;
}

Field Field::operator[](std::string_view key) const {
  if (value_ && !value_->is_object()) mustBe("an object");
  const nlohmann::json* member = value_ && value_->contains(key) ? &value_->at(key) : nullptr;
  const Form* form = ownForm();
  return {member, joinPath(path_, key), form ? form->member(key) : nullptr};
}

size_t Field::typeIndex() const {
  const Field type = (*this)["type"];
  for (const std::string& key : keys()) {
    if (!type && isNear(key, "type")) (*this)[key].fail(R"(unknown key; did you mean "type"?)");
  }
  Names types;
  for (const Form& alternative : form_->parts) types.push_back(typeOf(alternative));
  return type.choice(types);
}

void Field::refuseUnknownKeys() const {
  if (!value_) return;
  if (!value_->is_object()) mustBe("an object");
  Names known;
  for (const Form& member : ownForm()->parts) known.push_back(member.key);
  allowOnly(known);
}

void Field::allowOnly(const Names& known) const {
  if (!value_) return;
  if (!value_->is_object()) mustBe("an object");
  std::string faults;
  int count = 0;
  for (const auto& member : value_->items()) {
    const std::string& key = member.key();
    if (contains(known, key)) continue;
    if (count > 0) faults += '\n';
    faults += joinPath(path_, key) + ": unknown key; " + suggest(key, known);
    if (++count == limits::kFaults) break;
  }
  if (count > 0) throw Fault(faults);
}

std::vector<std::string> Field::keys() const {
  std::vector<std::string> keys;
  if (!value_) return keys;
  if (!value_->is_object()) mustBe("an object");
  for (const auto& member : value_->items()) keys.push_back(member.key());
  return keys;
}

size_t Field::size() const {
  if (value_ && !value_->is_array()) mustBe("a list");
  return value_ ? value_->size() : 0;
}

Field Field::item(size_t index) const {
  const Form* form = ownForm();
  return {index < size() ? &(*value_)[index] : nullptr, path_ + "." + std::to_string(index),
          form && form->kind == Form::Kind::List ? &form->parts.front() : nullptr};
}

std::vector<Field> Field::items(size_t most) const {
  if (size() > most) fail("has " + std::to_string(size()) + " items; the limit is " + std::to_string(most));
  std::vector<Field> all;
  for (size_t i = 0; i < size(); ++i) all.push_back(item(i));
  return all;
}

void Field::requireList(size_t count, const std::string& what) const {
  if (!isList() || size() != count) mustBe(what);
}

bool Field::isList() const { return value_ && value_->is_array(); }

bool Field::isText() const { return value_ && value_->is_string(); }

bool Field::isBoolean() const { return value_ && value_->is_boolean(); }

double Field::number(std::optional<Range> range) const {
  if (!value_ || !value_->is_number()) mustBe("a number");
  const auto number = value_->get<double>();
  const Form* form = ownForm();
  const auto [least, most] = range.value_or(form ? form->range : Range{});
  if (number < least || number > most) mustBe("from " + brief(least) + " to " + brief(most));
  return number;
}

int Field::integer() const {
  return integer(static_cast<int>(form_->range.least), static_cast<int>(form_->range.most));
}

int Field::integer(int least, int most) const {
  const double number = value_ && value_->is_number() ? value_->get<double>() : std::nan("");
  if (number != std::floor(number) || number < least || number > most) {
    mustBe(least == most ? std::to_string(least)
                         : "a whole number from " + std::to_string(least) + " to " + std::to_string(most));
  }
  return static_cast<int>(number);
}

bool Field::boolean() const {
  if (!value_ || !value_->is_boolean()) mustBe("true or false");
  return value_->get<bool>();
}

std::string Field::text() const {
  if (!isText()) mustBe("text");
  return value_->get<std::string>();
}

std::string Field::textOr(const std::string& absent) const {
  return value_ && !text().empty() ? text() : absent;
}

Vec3d Field::vector(std::optional<Range> range) const {
  requireList(3, "a list of three numbers");
  return {item(0).number(range), item(1).number(range), item(2).number(range)};
}

size_t Field::choice() const { return choice(form_->choices); }

size_t Field::choice(const Names& known, const Names& reserved) const {
  if (!value_) fail("is missing; " + suggest("", known));
  const std::string word = text();
  if (contains(reserved, word))
    fail(quote(word) + " is not supported in this version; " + suggest("", known));
  if (!contains(known, word)) fail(quote(word) + " is unknown; " + suggest(word, known));
  return std::find(known.begin(), known.end(), word) - known.begin();
}

}  // namespace pleat
