// Puts a garment back that has got to the wrong side of its figure, such as a cape that hangs over the chest,
// or that is hitched up. Nothing else would, since it rests there as well as it did on the back.
//
// A particle's *home* is where it started, carried along by the mean motion of the garment's pins. To pull
// all of them home at once would only press the cape into the chest. So the garment is smoothed from its pins
// to its hem: one band at a time is pulled home with limited force, and draws the rest back the way that it
// came.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "geometry/transform.hpp"
#include "model/model.hpp"
#include "realtime/support/particles.hpp"
#include "realtime/support/work.hpp"

namespace pleat::realtime {

class Redressing {
 public:
  /// None unless the body is cloth that has been pinned to an obstacle that deforms since the start.
  static std::optional<Redressing> of(const Model& model, int body);

  [[nodiscard]] int obstacle() const { return obstacle_; }

  /// Before a frame. `shape` has the figure's vertices at its end, in world space.
  void plan(std::span<const Vec3d> shape, bool isGrabbed, const Particles& particles, const Points& x);
  /// In each substep of that frame.
  void pull(float seconds, const Particles& particles, Motion& motion) const;

  void archive(auto& archive) { archive(astray_, patience_, front_); }

 private:
  struct Place {
    int particle = 0;
    int anchor = 0;       // The nearest pinned particle, as its place in `pinned_`.
    double distance = 0;  // m, from that at the start.
  };
  struct Tug {
    int particle = 0;
    Point target;
  };

  Redressing(const Model& model, int obstacle) : model_(&model), obstacle_(obstacle) {}

  /// The mean of the frames of the faces that the pins are bound to, each times the inverse of its `starts_`.
  [[nodiscard]] Transform motionOfPins(std::span<const Vec3d> shape) const;
  [[nodiscard]] std::vector<Transform> framesOfPins(std::span<const Vec3d> shape) const;
  /// The level unit vector that points out of the skin at its pin.
  [[nodiscard]] Vec3d outwardsAt(const Place& place, const Transform& motion) const;
  /// m: how far it is behind its pin, against that vector.
  [[nodiscard]] double depthOf(const Place& place, const Transform& motion, const Points& x) const;
  [[nodiscard]] bool isAstray(std::span<const Vec3d> shape, const Particles& particles,
                              const Points& x) const;

  const Model* model_;
  int obstacle_;
  std::vector<int> pinned_;
  std::vector<Binding> bindings_;  // Per pinned particle.
  std::vector<Transform> starts_;  // Likewise: the frame of its face at the start.
  std::vector<Place> places_;      // Of the other particles.
  double size_ = 0, height_ = 0;   // m, of the figure at the start.
  double length_ = 0;              // m, from the pins to the furthest particle.
  double mass_ = 0;                // kg

  double astray_ = 0;    // s, for which it has been on the wrong side.
  double patience_ = 1;  // Times the usual wait. It doubles after each try, and is 1 again once all is well.
  std::optional<double> front_;  // m, from the pins to the band, while it is being smoothed.
  std::vector<Tug> tugs_;
  float acceleration_ = 0;  // m/s², at most, of a particle in the band.
};

}  // namespace pleat::realtime
