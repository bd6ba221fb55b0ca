#include "exporter.hpp"

#include <stdexcept>
#include <utility>

#include "io/exports/frame_obj.hpp"
#include "io/exports/point_cache.hpp"
#include "io/text.hpp"
#include "scene/scene.hpp"

namespace pleat {
namespace {

std::string joined(const std::vector<std::string_view>& parts) {
  size_t size = 0;
  for (const std::string_view part : parts) size += part.size();
  std::string whole;
  whole.reserve(size);
  for (const std::string_view part : parts) whole += part;
  return whole;
}

}  // namespace

Exporter::Exporter(Runner& runner, std::string format)
    : runner_(runner), format_(std::move(format)), frames_(frameCount(runner.model())) {
  constexpr double kMaxPositions = 2e7;  // Some 500 MB as zipped OBJ.
  const double positions = static_cast<double>(runner.positions().size()) / 3 * (frames_ + 1);
  if (positions > kMaxPositions) {
    throw std::runtime_error("This export has " + brief(positions) + " positions, and the page's limit is " +
                             brief(kMaxPositions) +
                             R"(. Shorten the scene's "duration", or use "pleat run".)");
  }
  if (format_ != "glb") return;
  animation_.emplace(runner.model(), runner.uvMaps(), runner.state());
  while (every_ < frames_ && animation_->whyTooLong(frames_ / every_ + 2)) ++every_;
}

const std::string& Exporter::next() {
  if (std::exchange(started_, true)) {
    const std::string cause = runner_.step().divergence;
    if (!cause.empty()) throw std::runtime_error("The run diverged: " + cause);
  }
  const int frame = runner_.state().frame;
  const std::span<const double> positions = runner_.positions();
  if (format_ == "obj") {
    part_ = frameAsObj(runner_.model(), runner_.uvMaps(), positions);
  } else if (format_ == "pc2") {
    part_ = (frame == 0 ? pointCacheHeader(positions.size() / 3, frames_ + 1, 1) : "") +
            pointCacheSample(positions);
  } else {
    if (frame > 0 && (frame % every_ == 0 || frame == frames_)) animation_->add(runner_.state());
    if (frame == frames_) part_ = joined(animation_->asGlb().parts());
  }
  return part_;
}

}  // namespace pleat
