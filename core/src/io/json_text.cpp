#include "io/json_text.hpp"

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>
#include <vector>

#include "io/field.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"
#include "model/model.hpp"

namespace pleat {
namespace {

using nlohmann::json;

/// A first pass that builds nothing, so that bad input is refused before it takes memory.
class SyntaxCheck final : public json::json_sax_t {
 public:
  explicit SyntaxCheck(std::string_view text) : text_(text) {}

  bool null() override { return item(); }
  bool boolean(bool /*value*/) override { return item(); }
  bool number_integer(number_integer_t /*value*/) override { return item(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return item(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return item(); }
  bool string(string_t& /*value*/) override { return item(); }
  bool binary(binary_t& /*value*/) override { return item(); }
  bool start_object(std::size_t /*size*/) override { return open(); }
  bool start_array(std::size_t /*size*/) override { return open(); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    levels_.back().key = name;
    if (!levels_.back().keys.insert(name).second) throw Fault(path(), "the key is given twice");
    return true;
  }

  bool parse_error(std::size_t position, const std::string& token, const json::exception& error) override {
    const std::string_view read = text_.substr(0, position == 0 ? 0 : position - 1);
    const auto line = std::count(read.begin(), read.end(), '\n') + 1;
    const size_t column = read.size() - (read.rfind('\n') + 1) + 1;
    throw Fault("line " + std::to_string(line) + ", column " + std::to_string(column),
                explain(position, token, error));
  }

 private:
  struct Level {
    std::set<std::string> keys;
    std::string key;
    size_t items = 0;
  };

  bool item() {
    if (!levels_.empty()) ++levels_.back().items;
    return true;
  }

  bool open() {
    if (levels_.size() == limits::kNesting) {
      throw Fault(path(), "nested deeper than the limit of " + std::to_string(limits::kNesting));
    }
    levels_.emplace_back();
    return true;
  }

  bool close() {
    levels_.pop_back();
    return item();
  }

  [[nodiscard]] std::string path() const {
    std::string path;
    for (const Level& level : levels_) {
      path = joinPath(path, level.keys.empty() ? std::to_string(level.items) : level.key);
    }
    return path;
  }

  [[nodiscard]] std::string explain(size_t position, const std::string& token,
                                    const json::exception& error) const {
    constexpr int kNumberOverflow = 406;
    if (error.id == kNumberOverflow) return quote(token) + " is not a finite number";
    if (position > 1 && position <= text_.size() &&
        (text_[position - 1] == ']' || text_[position - 1] == '}')) {
      const size_t before = text_.find_last_not_of(" \t\r\n", position - 2);
      if (before != std::string_view::npos && text_[before] == ',') {
        return "not valid JSON: remove the comma before this bracket";
      }
    }
    // The library's words, without its own numbering and its echo of raw bytes.
    std::string_view cause = error.what();
    if (const size_t dash = cause.find(" - "); dash != std::string_view::npos) cause.remove_prefix(dash + 3);
    return "not valid JSON: " + std::string(cause.substr(0, cause.find("; last read"))) + excerpt(position);
  }

  /// The text on both sides of a fault, within its line.
  [[nodiscard]] std::string excerpt(size_t position) const {
    constexpr size_t kReach = 16;
    if (position == 0 || position > text_.size()) return "";
    const size_t lineStart = text_.substr(0, position - 1).rfind('\n') + 1;
    const size_t start = std::min(
        position - 1, text_.find_first_not_of(" \t", std::max(lineStart + kReach, position) - kReach));
    const size_t end = std::min(text_.find_first_of("\r\n", start), position + kReach);
    return ", near " + quote(text_.substr(start, end - start));
  }

  std::string_view text_;
  std::vector<Level> levels_;
};

std::optional<size_t> asIndex(const std::string& step) {
  size_t index = 0;
  const auto [end, error] = std::from_chars(step.data(), step.data() + step.size(), index);
  if (error != std::errc{} || end != step.data() + step.size()) return std::nullopt;
  return index;
}

/// The list that an absent key stands for, so that `gravity.1=0` works on a scene that leaves gravity out.
json defaultList(const std::string& key) {
  const Vec3d gravity = Model().gravity;
  if (key == "gravity") return {gravity.x, gravity.y, gravity.z};
  if (key == "normal") return {0, 1, 0};
  if (key == "scale") return {1, 1, 1};
  if (key == "position" || key == "rotation" || key == "velocity" || key == "translation") return {0, 0, 0};
  return json::array();
}

}  // namespace

json parseJson(std::string_view text) {
  if (const auto cause = whyNotText(text)) throw Fault("", *cause);
  if (text.empty()) throw Fault("the file is empty");
  SyntaxCheck inspector(text);
  json::sax_parse(text, &inspector, json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
  return json::parse(text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
}

void applyOverride(json& scene, const std::string& assignment) {
  const std::string place = "--set " + quote(assignment);
  const size_t equals = assignment.find('=');
  if (equals == std::string::npos) throw Fault(place, "write it as PATH=VALUE");
  const std::string path = assignment.substr(0, equals);
  if (std::count(path.begin(), path.end(), '.') >= limits::kNesting) {
    throw Fault(place, "nested deeper than the limit of " + std::to_string(limits::kNesting));
  }

  json* node = &scene;
  std::string key;
  for (size_t start = 0; start <= path.size(); start += key.size() + 1) {
    const std::string step = path.substr(start, path.find('.', start) - start);
    if (step.empty()) throw Fault(place, "the path has an empty part");
    const std::string parent = start == 0 ? "the scene" : quote(path.substr(0, start - 1));
    const std::optional<size_t> index = asIndex(step);
    if (node->is_null()) *node = index ? defaultList(key) : json::object();
    if (node->is_object()) {
      node = &(*node)[step];
    } else if (!node->is_array()) {
      throw Fault(place, parent + " is a single value, with no " + quote(step) + " in it");
    } else if (index && *index <= node->size()) {
      node = &(*node)[*index];
    } else {
      throw Fault(place, parent + " is a list of " + std::to_string(node->size()) +
                             ", counted from 0, with no item " + quote(step));
    }
    key = step;
  }
  const std::string value = assignment.substr(equals + 1);
  *node = json::accept(value) ? parseJson(value) : json(value);
}

}  // namespace pleat
