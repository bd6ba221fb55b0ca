#include "cli/audit.hpp"
#include "cli/files.hpp"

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

constexpr int kNameWidth = 12;

int benchOne(const std::string& name, Runner& runner, const Console& console) {
  Audit audit;
  std::vector<StageTime> stages;
  const Playback playback = play(runner, name, console, [&](const FrameReport& report, double /*ms*/) {
    audit.add(runner);
    for (const StageTime& time : report.stages) {
      if (time.stage.empty()) continue;
      const auto sum = std::ranges::find(stages, time.stage, &StageTime::stage);
      (sum == stages.end() ? stages.emplace_back(StageTime{time.stage}) : *sum).ms += time.ms;
    }
  });
  printRow(console.out, kNameWidth, name, runner.positions().size() / 3, playback.meanMs(),
           percentile(playback.ms, 95), percentile(playback.ms, 100), 100 * audit.stretch, audit.crossings,
           playback.unresolvedFrames);
  for (const StageTime& stage : stages) {
    printRow(console.out, kNameWidth, "  " + std::string(stage.stage), "", playback.perFrame(stage.ms));
  }
  return playback.diverged ? kFailed : kDone;
}

}  // namespace

int bench(const std::vector<std::string>& scenes, const std::vector<std::string>& overrides, int threads,
          const Console& console) {
  // All are loaded first, so that a mistake in the last does not wait for the others to run.
  std::vector<std::pair<std::string, Runner>> runs;
  for (const std::string& file : scenes) {
    runs.emplace_back(pathFrom(file).stem().string(), loadRunner(file, overrides));
  }
  if (scenes.empty()) {
    for (const auto& [name, json] : kBenchmarks) {
      runs.emplace_back(name, orThrow(Runner::load(json, {.fileName = name, .overrides = overrides})));
    }
  }
  printRow(console.out, kNameWidth, "scene", "vertices", "ms/frame", "p95", "max", "stretch %", "crossings",
           "unresolved");
  int worst = kDone;
  for (auto& [name, runner] : runs) {
    runner.setThreads(threads);
    worst = std::max(worst, benchOne(name, runner, console));
  }
  return worst;
}

}  // namespace pleat::cli
