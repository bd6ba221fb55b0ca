#include "io/text.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <nlohmann/json.hpp>
#include <vector>

#include "io/limits.hpp"

namespace pleat {
namespace {

constexpr size_t kLongestQuote = 120;

/// Insertions, deletions, replacements and swaps of neighbours that turn one into the other, case aside.
size_t editDistance(std::string_view word, std::string_view known) {
  const std::string a = lowerCase(word.substr(0, kLongestQuote));
  const std::string b = lowerCase(known);
  std::vector<std::vector<size_t>> cost(a.size() + 1, std::vector<size_t>(b.size() + 1));
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      size_t& best = cost[i][j];
      best = i + j;
      if (i == 0 || j == 0) continue;
      best = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (a[i - 1] != b[j - 1])});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        best = std::min(best, cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

}  // namespace

std::string quote(std::string_view text) {
  const nlohmann::json shortened =
      std::string(text.substr(0, kLongestQuote)) + (text.size() > kLongestQuote ? "..." : "");
  return shortened.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string brief(double number) {
  std::string text(32, '\0');
  text.resize(std::snprintf(text.data(), text.size(), "%g", number));
  return text;
}

std::string exactDigits(double number) {
  // std::to_chars would add 100 KB of tables to the page's download.
  std::string digits = std::isfinite(number) ? nlohmann::json(number).dump() : brief(number);
  if (digits.ends_with(".0")) digits.resize(digits.size() - 2);
  return digits;
}

std::string counted(long long count, std::string_view one, std::string_view many) {
  return std::to_string(count) + " " + std::string(count == 1 ? one : many);
}

bool isNear(std::string_view word, std::string_view known) {
  return editDistance(word, known) <= std::min(word.size(), kLongestQuote) / 2;
}

std::string suggest(std::string_view word, std::span<const std::string_view> known) {
  const auto nearest = std::min_element(
      known.begin(), known.end(),
      [&](std::string_view a, std::string_view b) { return editDistance(word, a) < editDistance(word, b); });
  if (nearest != known.end() && isNear(word, *nearest)) return "did you mean " + quote(*nearest) + "?";
  std::string all;
  for (const std::string_view candidate : known) all += (all.empty() ? "" : ", ") + quote(candidate);
  return (known.size() == 1 ? "use " : "use one of ") + all;
}

std::string lowerCase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::optional<std::string> whyTooLarge(std::string_view bytes) {
  if (bytes.size() <= limits::kFileBytes) return std::nullopt;
  return "the file is larger than the limit of " + std::to_string(limits::kFileMegabytes) + " MB";
}

std::optional<std::string> whyNotText(std::string_view bytes) {
  if (auto cause = whyTooLarge(bytes)) return cause;
  if (bytes.find('\0') != std::string_view::npos) {
    return "the file is binary or UTF-16; save it as UTF-8 text";
  }
  return std::nullopt;
}

}  // namespace pleat
