#include <cmath>
#include <nlohmann/json.hpp>
#include <ostream>

#include "cli/commands.hpp"
#include "cli/files.hpp"
#include "cli/outputs.hpp"
#include "cli/playback.hpp"
#include "realtime/solver.hpp"
#include "runtime/measures.hpp"
#include "textbook/registry.hpp"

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

}  // namespace

int run(const RunOptions& options, const Console& console) {
  std::vector<fs::path> inputs{pathFrom(options.scene)};
  Runner runner = loadRunner(options.scene, options.overrides, &inputs);
  runner.setThreads(options.threads);
  RunOutputs outputs(options, runner, inputs);
  for (const std::string& warning : outputs.warnings()) console.err << warning << '\n';

  const Playback playback = play(runner, options.scene, console, [&](const FrameReport& report, double ms) {
    outputs.afterFrame(report, ms);
  });
  outputs.finish();

  console.out << summary(runner, playback).dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
  return playback.diverged ? kFailed : kDone;
}

}  // namespace pleat::cli
