#pragma once

#include <optional>
#include <string>

#include "io/exports/animation.hpp"
#include "runtime/runner.hpp"

namespace pleat {

/// Runs a scene to the end of its duration, and gives the file that `pleat run` would write, a part at a
/// time.
class Exporter {
 public:
  /// `format` is "obj", "pc2" or "glb". `runner` must be at its start, and outlive it.
  /// Throws if the result would be too large for a page.
  Exporter(Runner& runner, std::string format);

  [[nodiscard]] int frames() const { return frames_; }
  /// Above 1 where a GLB file cannot hold every frame.
  [[nodiscard]] int every() const { return every_; }

  /// Call it once for the start, and once for each frame. Each part is an OBJ file, or follows the one
  /// before. Throws if the run diverges.
  const std::string& next();

 private:
  Runner& runner_;
  std::string format_;
  int frames_;
  int every_ = 1;
  bool started_ = false;
  std::optional<Animation> animation_;
  std::string part_;
};

}  // namespace pleat
