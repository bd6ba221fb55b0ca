// Text files of words and numbers, one statement to a line.
#pragma once

#include <fast_float/fast_float.h>

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/field.hpp"

namespace pleat {

using Words = std::vector<std::string_view>;

struct LineFault : Fault {
  LineFault(int line, const std::string& cause) : Fault("line " + std::to_string(line), cause) {}
};

/// Splits a file into statements, leaving out comments.
class Statements {
 public:
  /// What one means at the end of a line.
  enum class Backslash : bool { Text, Continues };

  explicit Statements(std::string_view text, Backslash backslash = Backslash::Continues)
      : rest_(text), backslash_(backslash) {}

  /// What has not been read, for files that go on in binary.
  [[nodiscard]] std::string_view rest() const { return rest_; }
  void skip(size_t bytes) { rest_.remove_prefix(bytes); }

  void allowWords(size_t most) { mostWords_ = most; }

  /// The line on which the latest statement starts.
  [[nodiscard]] int line() const { return start_; }

  bool next(Words& words) {
    words.clear();
    if (rest_.empty()) return false;
    start_ = linesRead_ + 1;
    for (bool continues = true; continues && !rest_.empty();) {
      std::string_view line = takeLine();
      // The mark opens a file, and so also each part of files that were joined.
      if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
      line = line.substr(0, line.find('#'));
      line = line.substr(0, line.find_last_not_of(kBlanks) + 1);
      continues = backslash_ == Backslash::Continues && line.ends_with('\\');
      if (continues) line.remove_suffix(1);
      split(line, words);
    }
    return true;
  }

 private:
  static constexpr std::string_view kBlanks = " \t\f\v\x1a";
  static constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

  std::string_view takeLine() {
    const std::string_view line = rest_.substr(
        0, std::ranges::find_if(rest_, [](char c) { return c == '\n' || c == '\r'; }) - rest_.begin());
    rest_.remove_prefix(line.size());
    if (!rest_.empty()) rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
    ++linesRead_;
    return line;
  }

  /// Stops one word past the longest statement allowed.
  void split(std::string_view line, Words& words) const {
    size_t start = line.find_first_not_of(kBlanks);
    while (start != std::string_view::npos && words.size() <= mostWords_) {
      const size_t end = line.find_first_of(kBlanks, start);
      words.push_back(line.substr(start, end - start));
      start = line.find_first_not_of(kBlanks, end);
    }
  }

  std::string_view rest_;
  Backslash backslash_;
  size_t mostWords_ = limits::kPolygonCorners + 1;
  int linesRead_ = 0;
  int start_ = 0;
};

/// The end of a message about a word that is not a number.
inline std::string adviceOnCommas(std::string_view word) {
  return word.find(',') == std::string_view::npos
             ? ""
             : "; write decimals with a point, and spaces between numbers";
}

template <class T>
std::optional<T> parse(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  T value{};
  const auto [end, error] = fast_float::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc{} || end != word.data() + word.size()) return std::nullopt;
  return value;
}

}  // namespace pleat
