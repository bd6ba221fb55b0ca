#include <cmath>
#include <cstdint>
#include <iomanip>
#include <nlohmann/json.hpp>
#include <optional>
#include <sstream>

#include "app/measures.hpp"
#include "app/registry.hpp"
#include "cli/commands.hpp"
#include "cli/files.hpp"
#include "cli/outputs.hpp"
#include "cli/playback.hpp"
#include "realtime/realtime.hpp"

namespace pleat::cli {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

Json summary(const Runner& runner, const Playback& playback) {
  const auto rounded = [](double ms) { return std::round(ms * 1e4) / 1e4; };
  const Model& model = runner.model();
  Json methods;
  for (const char* role : {"integrator", "broadPhase", "narrowPhase", "response", "untangle"})
    methods[role] = Json::array();
  for (const Method* method : runningMethods(model.solver)) methods[roleOf(*method)].push_back(method->id);
  Json counts = Json::object();
  for (const auto& [name, total] : playback.counts) counts[name] = total;
  return {{"frames", playback.ms.size()},
          {"vertices", runner.positions().size() / 3},
          {"threads", runner.threads()},
          {"msPerFrame", rounded(playback.meanMs())},
          {"msPerFrameP95", rounded(percentile(playback.ms, 95))},
          {"msPerFrameMax", rounded(percentile(playback.ms, 100))},
          {"substeps", playback.perFrame(playback.substepSum)},
          {"substepsForMaterial", isRealtime(model.solver) ? Json(substepsForMaterial(model)) : Json()},
          {"methods", methods},
          {"counts", counts},
          {"warnings", runner.warnings()},
          {"unresolvedFrames", playback.unresolvedFrames},
          {"hash", hashOf(runner.positions())}};
}

/// An output must not replace what the run was made from, or another output.
void checkOutputs(const RunOptions& options, std::vector<fs::path> taken) {
  for (const auto& [flag, path] :
       {std::pair{"--stats", options.statsFile}, {"--gltf", options.gltfFile}, {"--pc2", options.pc2File}}) {
    if (path.empty()) continue;
    for (const fs::path& other : taken) {
      std::error_code ignored;
      if (!fs::equivalent(path, other, ignored) &&
          fs::path(path).lexically_normal() != other.lexically_normal())
        continue;
      throw std::runtime_error(path + ": " + flag +
                               " would overwrite the scene, one of its meshes or another output");
    }
    taken.emplace_back(path);
  }
}

std::optional<OutputFile> openStats(const RunOptions& options) {
  if (options.statsFile.empty()) return std::nullopt;
  OutputFile file(options.statsFile);
  file.write("frame,time,ms,substeps,contacts,work,unresolved,energy,momentum,crossings\n");
  return file;
}

std::string statsRow(const Runner& runner, double ms, const FrameReport& report) {
  const Model& model = runner.model();
  const int frame = runner.state().frame;
  std::ostringstream row;
  row << frame << ',' << std::setprecision(10) << frame / model.fps << ',' << std::setprecision(6) << ms
      << ',' << report.substeps << ',' << report.contacts << ',' << report.work << ',' << report.unresolved
      << ',' << std::setprecision(10) << energyOf(model, runner.state()) << ','
      << norm(momentumOf(model, runner.state())) << ',' << runner.countCrossings() << '\n';
  return row.str();
}

}  // namespace

int run(const RunOptions& options, const Console& console) {
  std::vector<fs::path> inputs{options.scene};
  Runner runner = loadRunner(options.scene, options.overrides, &inputs);
  checkOutputs(options, inputs);
  runner.setThreads(options.threads);
  FrameOutputs frames(options, runner);
  std::optional<OutputFile> stats = openStats(options);

  const Playback playback = play(runner, options.scene, console, [&](const FrameReport& report, double ms) {
    if (stats) stats->write(statsRow(runner, ms, report));
    frames.afterFrame();
  });
  frames.finish();

  console.out << summary(runner, playback).dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
  return playback.diverged ? kFailed : kDone;
}

}  // namespace pleat::cli
