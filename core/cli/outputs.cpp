#include "cli/outputs.hpp"

#include <iomanip>
#include <sstream>

#include "app/exports/frame_obj.hpp"
#include "app/exports/point_cache.hpp"
#include "app/scene.hpp"
#include "app/text.hpp"

namespace pleat::cli {

FrameOutputs::FrameOutputs(const RunOptions& options, const Runner& runner)
    : options_(options), runner_(runner) {
  if (!options.gltfFile.empty()) {
    const int frames = frameCount(runner.model());
    const int written = 1 + frames / options.every + (frames % options.every == 0 ? 0 : 1);
    if (const auto cause = Animation::whyTooLong(runner.model(), written)) {
      throw std::runtime_error(options.gltfFile + ": " + *cause + "; raise --every, or use --pc2");
    }
    if (!lowerCase(options.gltfFile).ends_with(".glb")) {
      throw std::runtime_error(options.gltfFile +
                               ": --gltf writes binary glTF, so the name must end in .glb");
    }
    animation_.emplace(runner.model());
  }
  if (!options.outFolder.empty()) createFolder(options.outFolder);
  if (!options.pc2File.empty()) pointCache_.emplace(options.pc2File);
  afterFrame();
}

void FrameOutputs::afterFrame() {
  if (runner_.state().frame % options_.every != 0) return;
  writeFrame();
  if (pointCache_) writeSample();
}

void FrameOutputs::finish() {
  // A point cache has no times, so a frame off the beat would be played late.
  if (runner_.state().frame % options_.every != 0) writeFrame();
  if (animation_ && animation_->frameCount() > savedFrames_) saveAnimation();
}

void FrameOutputs::writeFrame() {
  const int frame = runner_.state().frame;
  if (!options_.outFolder.empty()) {
    std::ostringstream name;
    name << "frame_" << std::setfill('0') << std::setw(4) << frame << ".obj";
    writeWhole(std::filesystem::path(options_.outFolder) / name.str(),
               frameAsObj(runner_.model(), runner_.positions()));
  }
  if (!animation_) return;
  animation_->add(frame, runner_.positions());
  // A GLB file cannot be added to. Saving it whenever it has grown by a quarter costs five times its size.
  if (4 * animation_->frameCount() >= 5 * savedFrames_) saveAnimation();
}

void FrameOutputs::writeSample() {
  const auto header = [&] {
    return pointCacheHeader(runner_.positions().size() / 3, samples_, options_.every);
  };
  if (samples_ == 0) pointCache_->write(header());
  // The header counts a sample only once all of it is there.
  pointCache_->write(pointCacheSample(runner_.positions()));
  ++samples_;
  pointCache_->overwriteStart(header());
}

void FrameOutputs::saveAnimation() {
  writeWhole(options_.gltfFile, animation_->asGlb());
  savedFrames_ = animation_->frameCount();
}

}  // namespace pleat::cli
