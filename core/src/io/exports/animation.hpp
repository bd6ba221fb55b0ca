#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/exports/drawing.hpp"
#include "io/exports/glb_writer.hpp"
#include "io/exports/pose_track.hpp"
#include "model/solver.hpp"

namespace pleat {

/// Gathers frames into an animated GLB file, with a node for each body and then for each obstacle. Whatever
/// is rigid moves by its node, and the rest has a morph target for each later frame.
class Animation {
 public:
  /// `model` must outlive it. `uvMaps` has one for each body. `start` is the first frame.
  Animation(const Model& model, std::span<const UvMap> uvMaps, const State& start);

  /// Why this many frames are too many for one file, if they are.
  [[nodiscard]] std::optional<std::string> whyTooLong(int frames) const;

  /// The frames' numbers must rise. Each is encoded here, once.
  void add(const State& state);

  [[nodiscard]] size_t frameCount() const { return times_.size(); }

  /// Good until the next frame is added.
  [[nodiscard]] GlbFile asGlb() const;

 private:
  struct Node {
    std::string primitive;  // The members of its JSON, but for the material and the targets.
    // Of one that changes shape:
    std::unique_ptr<Drawing> drawing;
    Shading start;
    JsonList targets;
    // Of one that does not:
    std::optional<PoseFinder> poseFinder;
    PoseTrack poses;
  };

  void addBody(const Body& body, const UvMap& uvMap, const State& start, double sceneSize);
  void addTarget(Node& node, std::span<const Vec3d> vertices);
  void addBounds(const State& state);
  void addPoses(const State& state);
  [[nodiscard]] std::string animationJson(Accessors& accessors) const;

  const Model& model_;
  std::vector<Node> nodes_;
  Accessors accessors_;
  std::vector<double> times_;  // s
  Bounds bounds_;              // Of the bodies in all frames.
  double fixedBytes_ = 0;      // About what the file takes without frames,
  double bytesPerFrame_ = 0;   // and for each.
};

}  // namespace pleat
