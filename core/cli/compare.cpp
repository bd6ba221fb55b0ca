#include <cmath>
#include <stdexcept>

#include "cli/audit.hpp"
#include "cli/files.hpp"
#include "io/text.hpp"

namespace pleat::cli {
namespace {

/// Splits at the commas that are outside brackets and quotes, so that a value may be any JSON.
std::vector<std::string> splitValues(std::string_view list) {
  std::vector<std::string> values(1);
  int depth = 0;
  bool quoted = false;
  bool escaped = false;
  for (const char c : list) {
    if (c == '"' && !escaped) quoted = !quoted;
    escaped = c == '\\' && !escaped;
    if (!quoted && (c == '[' || c == '{')) ++depth;
    if (!quoted && (c == ']' || c == '}')) --depth;
    if (c == ',' && depth == 0 && !quoted) {
      values.emplace_back();
    } else if (c != ' ' || !values.back().empty()) {
      values.back() += c;
    }
  }
  for (std::string& value : values) value.erase(value.find_last_not_of(' ') + 1);
  return values;
}

struct Variant {
  std::string label;
  std::vector<std::string> overrides;
};

/// Every combination, with the last `--vary` changing fastest. Sets `heading` to their paths.
std::vector<Variant> variantsOf(const CompareOptions& options, std::string& heading) {
  constexpr size_t kMaxRuns = 1000;
  std::vector<Variant> variants{{"", options.overrides}};
  for (const std::string& vary : options.varied) {
    const size_t equals = vary.find('=');
    const std::vector<std::string> values =
        splitValues(equals == std::string::npos ? "" : vary.substr(equals + 1));
    if (equals == 0 || std::ranges::count(values, "") > 0)
      throw std::runtime_error("--vary " + quote(vary) + ": must be PATH=A,B,C with no empty value");
    if (variants.size() * values.size() > kMaxRuns)
      throw std::runtime_error("--vary: asks for over 1,000 runs");
    const std::string separator = heading.empty() ? "" : " ";
    heading += separator + vary.substr(0, equals);
    std::vector<Variant> longer;
    for (const Variant& variant : variants) {
      for (const std::string& value : values) {
        longer.push_back({variant.label + separator + value, variant.overrides});
        longer.back().overrides.push_back(vary.substr(0, equals + 1) + value);
      }
    }
    variants = std::move(longer);
  }
  return variants;
}

std::string rounded(double value) {
  std::ostringstream text;
  text << std::setprecision(3) << value;
  return text.str();
}

bool compareOne(Runner& runner, const std::string& label, int width, const Console& console) {
  const Model& model = runner.model();
  const State start = runner.state();
  const double startEnergy = runner.energy();
  Audit audit;
  GapGauge gauge(model);
  std::optional<double> gap;
  const Playback playback = play(runner, label, console, [&](const FrameReport& /*report*/, double /*ms*/) {
    audit.add(runner);
    if (const std::optional<double> now = gauge.least(runner.state()))
      gap = std::min(gap.value_or(*now), *now);
  });
  const auto perFrame = [&](std::string_view name) -> std::string {
    const auto count = std::ranges::find(playback.counts, name, &Count::name);
    if (count == playback.counts.end()) return "-";
    return std::to_string(std::llround(playback.perFrame(static_cast<double>(count->total))));
  };
  printRow(console.out, width, label, playback.meanMs(), perFrame("integratorIterations"),
           perFrame("responseIterations"), audit.crossings, gap ? rounded(100 * *gap) : "-",
           100 * audit.stretch, rounded(norm(momentumOf(model, runner.state()) - momentumOf(model, start))),
           rounded(runner.energy() - startEnergy), playback.unresolvedFrames,
           playback.diverged ? "diverged" : "done");
  return !playback.diverged;
}

}  // namespace

int compare(const CompareOptions& options, const Console& console) {
  std::string heading;
  const std::vector<Variant> variants = variantsOf(options, heading);
  size_t width = heading.size();
  // All are tried first, so that a mistake in the last does not wait for the others to run.
  for (const Variant& variant : variants) {
    loadRunner(options.scene, variant.overrides);
    width = std::max(width, variant.label.size());
  }
  printRow(console.out, static_cast<int>(width), heading, "ms/frame", "solve-its", "iterations", "crossings",
           "least-gap%", "stretch%", "momentum", "energy", "unresolved", "end");
  bool allDone = true;
  for (const Variant& variant : variants) {
    Runner runner = loadRunner(options.scene, variant.overrides);
    allDone = compareOne(runner, variant.label, static_cast<int>(width), console) && allDone;
  }
  return allDone ? kDone : kFailed;
}

}  // namespace pleat::cli
