// Some of a scene's bodies and obstacles, as a model of their own. It leaves out the start velocities, which
// an island takes from the state, and what serves only the output.
#pragma once

#include <optional>
#include <vector>

#include "model/model.hpp"

namespace pleat::realtime {

class Subscene {
 public:
  /// `parts` are in rising order: the numbers of bodies, then those of obstacles counted on from the last
  /// body. Bodies that are joined come together. `scene` must outlive it, or last until `rebase`.
  Subscene(const Model& scene, std::vector<int> parts);

  /// Takes over the keyframes and events that a program has changed since the last frame.
  void refresh();

  /// Takes its place in an edited scene, in which its parts are as they were but have these numbers.
  void rebase(const Model& scene, std::vector<int> parts);

  [[nodiscard]] const Model& scene() const { return *scene_; }
  [[nodiscard]] const Model& model() const { return own_; }

  // From the numbers in `model` to those in the scene.
  [[nodiscard]] const std::vector<int>& parts() const { return parts_; }
  [[nodiscard]] int obstacle(int k) const;
  [[nodiscard]] const std::vector<int>& pins() const { return pins_; }

  /// The other way, for what it has.
  [[nodiscard]] std::optional<int> ownPart(int part) const;
  [[nodiscard]] std::optional<int> ownParticle(int particle) const;

 private:
  void addBody(const Body& body);
  void findPins();

  const Model* scene_;
  std::vector<int> parts_, pins_;
  Model own_;
};

}  // namespace pleat::realtime
