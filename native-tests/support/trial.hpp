// Runs the real-time solver on a model, and audits every frame.
#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "model/crossings.hpp"
#include "model/solver.hpp"

namespace pleat::test {

class Trial {
 public:
  explicit Trial(Model model);

  FrameReport step(const std::optional<Grab>& grab = {});
  /// Steps up to `time`, calling `afterFrame` after each step.
  void runUntil(double time, const std::function<void()>& afterFrame = {});
  void run(const std::function<void()>& afterFrame = {}) { runUntil(model_->duration, afterFrame); }

  [[nodiscard]] const Model& model() const { return *model_; }
  [[nodiscard]] const State& state() const { return solver_->state(); }
  [[nodiscard]] const std::vector<Vec3d>& x() const { return state().positions; }
  [[nodiscard]] const Vec3d& vertex(int body, int number) const {
    return x()[model_->bodies[body].particleOfVertex[number]];
  }
  [[nodiscard]] double time() const { return state().frame / model_->fps; }

  /// The strain that `share` of the edges are under now; with 1, the largest.
  [[nodiscard]] double stretch(double share = 0.99) const;
  /// Of one body, or with -1 of all.
  [[nodiscard]] Vec3d centreOfMass(int body = -1) const;
  [[nodiscard]] Vec3d momentum() const;
  /// J: kinetic and gravitational.
  [[nodiscard]] double energy() const;
  /// J: with what the solver stores, and the true spin of rigid bodies.
  [[nodiscard]] double totalEnergy() const;
  /// J: gravitational.
  [[nodiscard]] double potentialEnergy() const;
  /// m/s: of the particle that went furthest in the last frame.
  [[nodiscard]] double topSpeed() const { return topSpeed_; }
  /// m: of the vertices of one body, or with -1 of all.
  [[nodiscard]] double lowest(int body = -1) const;
  /// m³, inside a closed body's surface.
  [[nodiscard]] double volume(int body) const;
  /// m: the furthest that a pin which still holds is from its keyframes.
  [[nodiscard]] double pinError() const;
  [[nodiscard]] bool warnedOf(const std::string& text) const;

  /// No frame so far had a crossing or a number that was not finite.
  [[nodiscard]] bool clean() const { return faultyFrames == 0; }

  int faultyFrames = 0;
  int unresolvedFrames = 0;
  int mostContacts = 0;
  long long totalWork = 0;
  long long mostWork = 0;
  std::set<std::string> warnings;

 private:
  std::unique_ptr<const Model> model_;
  std::unique_ptr<Solver> solver_;
  CrossingTest crossingTest_;
  double topSpeed_ = 0;
};

}  // namespace pleat::test
