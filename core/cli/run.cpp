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
#include "cli/frame_obj.hpp"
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
          {"threads", 1},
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

std::optional<OutputFile> openStats(const RunOptions& options) {
  if (options.statsFile.empty()) return std::nullopt;
  std::error_code ignored;
  if (fs::equivalent(options.statsFile, options.scene, ignored)) {
    throw std::runtime_error(options.statsFile + ": --stats would overwrite the scene");
  }
  OutputFile file(options.statsFile);
  file.write("frame,time,ms,substeps,contacts,work,unresolved\n");
  return file;
}

std::string statsRow(int frame, double fps, double ms, const FrameReport& report) {
  std::ostringstream row;
  row << frame << ',' << std::setprecision(10) << frame / fps << ',' << std::setprecision(6) << ms << ','
      << report.substeps << ',' << report.contacts << ',' << report.work << ',' << report.unresolved << '\n';
  return row.str();
}

void writeFrame(const fs::path& folder, int frame, const Runner& runner) {
  std::ostringstream name;
  name << "frame_" << std::setfill('0') << std::setw(4) << frame << ".obj";
  writeWhole(folder / name.str(), frameAsObj(runner.model(), runner.positions()));
}

}  // namespace

int run(const RunOptions& options, const Console& console) {
  Runner runner = loadRunner(options.scene, options.overrides);
  const bool writesFrames = !options.outFolder.empty();
  if (writesFrames) createFolder(options.outFolder);
  std::optional<OutputFile> stats = openStats(options);
  if (writesFrames) writeFrame(options.outFolder, 0, runner);

  int frame = 0;
  const Playback playback = play(runner, options.scene, console, [&](const FrameReport& report, double ms) {
    ++frame;
    if (stats) stats->write(statsRow(frame, runner.model().fps, ms, report));
    if (writesFrames && frame % options.every == 0) writeFrame(options.outFolder, frame, runner);
  });
  if (writesFrames && frame % options.every != 0) writeFrame(options.outFolder, frame, runner);

  console.out << summary(runner, playback).dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
  return playback.diverged ? kFailed : kDone;
}

}  // namespace pleat::cli
