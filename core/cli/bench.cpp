#include <algorithm>
#include <iomanip>
#include <ostream>
#include <sstream>

#include "cli/commands.hpp"
#include "cli/files.hpp"
#include "cli/playback.hpp"
#include "geometry/topology.hpp"

namespace pleat::cli {
namespace {

struct BuiltInScene {
  const char* name;
  std::string_view json;
};

/// CMake pastes these in from scenes/, so that `bench` needs no files.
constexpr BuiltInScene kBenchmarks[] = {
#include "benchmarks.inc"
};

/// What a run is judged by beside its speed, gathered frame by frame.
class Audit {
 public:
  explicit Audit(const Runner& runner) : runner_(runner) {
    for (const Body& body : runner.model().bodies) {
      const std::vector<Edge> edges = distinctEdges(body.triangles);
      edges_.insert(edges_.end(), edges.begin(), edges.end());
      edges_.insert(edges_.end(), body.looseEdges.begin(), body.looseEdges.end());
    }
  }

  void add(const FrameReport& report) {
    worstStretch = std::max(worstStretch, percentile(stretches(), 99));
    mostCrossings = std::max(mostCrossings, runner_.countCrossings());
    for (const StageTime& time : report.stages) {
      auto sum = std::find_if(stages.begin(), stages.end(),
                              [&](const StageTime& s) { return s.stage == time.stage; });
      if (sum == stages.end()) sum = stages.insert(sum, {time.stage});
      sum->ms += time.ms;
    }
  }

  double worstStretch = 0;
  int mostCrossings = 0;
  std::vector<StageTime> stages;

 private:
  [[nodiscard]] std::vector<double> stretches() const {
    const std::vector<Vec3d>& rest = runner_.model().positions;
    const std::vector<Vec3d>& now = runner_.state().positions;
    std::vector<double> all;
    all.reserve(edges_.size());
    for (const auto& [a, b] : edges_) all.push_back(norm(now[a] - now[b]) / norm(rest[a] - rest[b]) - 1);
    return all;
  }

  const Runner& runner_;
  std::vector<Edge> edges_;
};

template <class... Cells>
void printRow(std::ostream& out, const std::string& name, const Cells&... cells) {
  std::ostringstream row;
  row << std::fixed << std::setprecision(2) << std::left << std::setw(12) << name << std::right;
  ((row << ' ' << std::setw(10) << cells), ...);
  out << row.str() + '\n' << std::flush;
}

int benchOne(const std::string& name, Runner& runner, const Console& console) {
  Audit audit(runner);
  const Playback playback =
      play(runner, name, console, [&](const FrameReport& report, double /*ms*/) { audit.add(report); });
  printRow(console.out, name, runner.positions().size() / 3, playback.meanMs(), percentile(playback.ms, 95),
           percentile(playback.ms, 100), 100 * audit.worstStretch, audit.mostCrossings,
           playback.unresolvedFrames);
  for (const StageTime& stage : audit.stages) {
    printRow(console.out, "  " + std::string(stage.stage), "", playback.perFrame(stage.ms));
  }
  return playback.diverged ? kFailed : kDone;
}

}  // namespace

int bench(const std::vector<std::string>& scenes, const std::vector<std::string>& overrides,
          const Console& console) {
  // All are loaded first, so that a mistake in the last does not wait for the others to run.
  std::vector<std::pair<std::string, Runner>> runs;
  for (const std::string& file : scenes) {
    runs.emplace_back(std::filesystem::path(file).stem().string(), loadRunner(file, overrides));
  }
  if (scenes.empty()) {
    for (const auto& [name, json] : kBenchmarks) {
      runs.emplace_back(name, orThrow(Runner::load(json, {.fileName = name, .overrides = overrides})));
    }
  }
  printRow(console.out, "scene", "vertices", "ms/frame", "p95", "max", "stretch %", "crossings",
           "unresolved");
  int worst = kDone;
  for (auto& [name, runner] : runs) worst = std::max(worst, benchOne(name, runner, console));
  return worst;
}

}  // namespace pleat::cli
