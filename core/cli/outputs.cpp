#include "cli/outputs.hpp"

#include <iomanip>
#include <sstream>

#include "io/exports/frame_obj.hpp"
#include "io/exports/point_cache.hpp"
#include "io/text.hpp"
#include "runtime/measures.hpp"
#include "scene/scene.hpp"

namespace pleat::cli {
namespace {

namespace fs = std::filesystem;

std::string statsRow(const Runner& runner, double ms, const FrameReport& report) {
  const Model& model = runner.model();
  const int frame = runner.state().frame;
  std::ostringstream row;
  row << frame << ',' << std::setprecision(10) << frame / model.fps << ',' << std::setprecision(6) << ms
      << ',' << report.substeps << ',' << report.contacts << ',' << report.work << ',' << report.unresolved
      << ',' << std::setprecision(10) << runner.energy() << ',' << norm(momentumOf(model, runner.state()))
      << ',' << runner.countCrossings() << '\n';
  return row.str();
}

}  // namespace

RunOutputs::RunOutputs(const RunOptions& options, const Runner& runner, const std::vector<fs::path>& inputs)
    : options_(options), runner_(runner) {
  if (!options.gltfFile.empty()) beginAnimation();
  if (!options.outFolder.empty())
    folder_.emplace(pathFrom(options.outFolder), frameCount(runner.model()), options.every);
  const std::vector<fs::path> taken = refuseClashes(inputs);
  if (folder_) folder_->findEarlierFrames(taken);
  writeStart();
  if (folder_) warnings_ = folder_->removeEarlierFrames();
}

void RunOutputs::beginAnimation() {
  const int frames = frameCount(runner_.model());
  const int written = 1 + frames / options_.every + (frames % options_.every == 0 ? 0 : 1);
  animation_.emplace(runner_.model(), runner_.uvMaps(), runner_.state());
  if (const auto cause = animation_->whyTooLong(written)) {
    throw std::runtime_error(options_.gltfFile + ": " + *cause + "; raise --every, or use --pc2");
  }
  if (!lowerCase(options_.gltfFile).ends_with(".glb")) {
    throw std::runtime_error(options_.gltfFile + ": --gltf writes binary glTF, so the name must end in .glb");
  }
}

std::vector<fs::path> RunOutputs::refuseClashes(std::vector<fs::path> taken) const {
  const auto refuse = [](const fs::path& path, const std::string& flag) {
    throw std::runtime_error(path.string() + ": " + flag +
                             " would overwrite the scene, one of its meshes or another output");
  };
  for (const auto& [flag, name] : {std::pair{"--stats", options_.statsFile},
                                   {"--gltf", options_.gltfFile},
                                   {"--pc2", options_.pc2File}}) {
    if (name.empty()) continue;
    const fs::path path = pathFrom(name);
    for (const fs::path& other : taken) {
      std::error_code ignored;
      if (fs::equivalent(path, other, ignored) || resolved(path) == resolved(other)) refuse(path, flag);
    }
    taken.push_back(path);
  }
  for (const fs::path& path : taken) {
    if (folder_ && folder_->claims(path)) refuse(path, "--out");
  }
  return taken;
}

// All are opened before any is written, and all are written before any replaces an earlier result.
void RunOutputs::writeStart() {
  std::optional<OutputFile> firstFrame;
  std::optional<OutputFile> glb;
  if (folder_) firstFrame.emplace(folder_->pathOf(0));
  if (animation_) glb.emplace(pathFrom(options_.gltfFile));
  if (!options_.pc2File.empty()) pointCache_.emplace(pathFrom(options_.pc2File));
  if (!options_.statsFile.empty()) stats_.emplace(pathFrom(options_.statsFile));

  if (firstFrame) firstFrame->write(frameText());
  if (glb) writeAnimation(*glb);
  if (pointCache_) writeSample();
  if (stats_) stats_->write("frame,time,ms,substeps,contacts,work,unresolved,energy,momentum,crossings\n");

  for (std::optional<OutputFile>* file : {&firstFrame, &glb, &pointCache_, &stats_}) {
    if (*file) (*file)->publish();
  }
}

void RunOutputs::afterFrame(const FrameReport& report, double ms) {
  if (stats_) stats_->write(statsRow(runner_, ms, report));
  if (runner_.state().frame % options_.every != 0) return;
  writeFrame();
  if (pointCache_) writeSample();
}

void RunOutputs::finish() {
  // A point cache has no times, so a frame off the beat would be played late.
  if (runner_.state().frame % options_.every != 0) writeFrame();
  if (animation_ && animation_->frameCount() > savedFrames_) saveAnimation();
}

std::string RunOutputs::frameText() const {
  const Model& model = runner_.model();
  return frameAsObj(model, runner_.uvMaps(), runner_.positions()) +
         (options_.withObstacles ? obstaclesAsObj(model, runner_.state().frame / model.fps) : "");
}

void RunOutputs::writeFrame() {
  const int frame = runner_.state().frame;
  if (folder_) folder_->write(frame, frameText());
  if (!animation_) return;
  animation_->add(runner_.state());
  // A GLB file cannot be added to. Saving it whenever it has grown by a quarter costs five times its size.
  if (4 * animation_->frameCount() >= 5 * savedFrames_) saveAnimation();
}

void RunOutputs::writeSample() {
  const auto header = [&] {
    return pointCacheHeader(runner_.positions().size() / 3, samples_, options_.every);
  };
  if (samples_ == 0) pointCache_->write(header());
  // The header counts a sample only once all of it is there.
  pointCache_->write(pointCacheSample(runner_.positions()));
  ++samples_;
  pointCache_->overwriteStart(header());
}

void RunOutputs::writeAnimation(OutputFile& file) {
  const GlbFile glb = animation_->asGlb();
  for (const std::string_view part : glb.parts()) file.write(part);
  savedFrames_ = animation_->frameCount();
}

void RunOutputs::saveAnimation() {
  OutputFile file(pathFrom(options_.gltfFile));
  writeAnimation(file);
  file.publish();
}

}  // namespace pleat::cli
