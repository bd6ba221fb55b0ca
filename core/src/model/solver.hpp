// What every solver offers to a Simulation.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/model.hpp"

namespace pleat {

class Archive;

/// Where the vertices of an obstacle that deforms have got to, in world space.
struct DeformedShape {
  std::vector<Vec3d> eased;      // The animation, with its jumps spread over time.
  std::vector<Vec3d> colliding;  // That, less what has given way. Nothing crosses this copy.
  std::vector<Vec3d> lag;        // From the animation to `eased`; empty where they agree.
  double topSpeed = 0;           // m/s, of the animation in the last frame.
};

struct RigidState {
  Transform pose;         // From the start shape, with its centre of mass at zero.
  Vec3d velocity;         // m/s
  Vec3d angularMomentum;  // kg·m²/s
};

/// What evolves.
struct State {
  int frame = 0;
  std::vector<Vec3d> positions;         // Per particle.
  std::vector<Vec3d> velocities;        // Per particle.
  std::vector<Pose> obstaclePoses;      // As reached, which lags the keyframes while an obstacle gives way.
  std::vector<DeformedShape> deformed;  // Per obstacle, and empty for one that is rigid.
  std::vector<Pose> pinPoses;           // Like `obstaclePoses`.
  std::vector<RigidState> rigids;       // Per body, and zero for one that is not rigid.
};

/// The user's hand: a spring of limited force from a particle to a point.
struct Grab {
  int particle = 0;
  Vec3d target;
};

struct StageTime {
  std::string_view stage;
  double ms = 0;
};

struct Count {
  std::string name;
  long long total = 0;
};

struct FrameReport {
  double substeps = 0;
  int contacts = 0;
  long long work = 0;                 // Counted operations, weighted by cost; the same on every machine.
  bool unresolved = false;            // The response failed somewhere, and something was held back.
  std::string divergence;             // Why the run cannot go on; empty if it can.
  std::vector<std::string> warnings;  // What gave way in this frame. Equal causes give equal text.
  std::array<StageTime, 4> stages;    // Wall time, for benchmarks only. Those not used have no name.
  std::vector<Count> counts;          // Tests and iterations of the textbook methods, since the run began.
};

/// What an edit has done to one part. A model's parts are its bodies, and then its obstacles.
struct PartChange {
  int before = -1;         // Its number until then; -1 if it is new.
  bool isAltered = false;  // In itself, its state, its pins or its joins.
  int cohort = 0;          // Two parts are placed as they were to each other if this is the same for both.
};

/// Thrown for two parts that an edit has brought into touch.
struct Clash {
  int part = 0, other = 0;
};

/// Two features that rest on each other.
struct ContactReading {
  int part = 0, other = 0;  // The first is a body, and the second no earlier.
  Vec3d position;           // Midway between the two surfaces.
  Vec3d normal;             // From the second to the first.
};

/// N: what the bodies put on each pin and obstacle.
struct SupportForces {
  std::vector<Vec3d> pins, obstacles;
};

class Solver {
 public:
  virtual ~Solver() = default;

  /// Advances one frame. After divergence, `state` stays the last finite one.
  virtual FrameReport step(const std::optional<Grab>& grab) = 0;

  [[nodiscard]] virtual const State& state() const = 0;

  /// J, in the materials and elastics as this solver has them in `state`.
  [[nodiscard]] virtual double elasticEnergy() const = 0;

  [[nodiscard]] virtual std::vector<ContactReading> contacts() const = 0;
  /// Over the last frame; zero before the first, and from an edit until the next.
  [[nodiscard]] virtual SupportForces forces() const = 0;

  /// A solver of the same kind that goes on from `state` in an edited `model`, which must outlive it.
  /// `changes` has an item for each part of that. It may take over pieces of this solver, which is then good
  /// for nothing; but if it throws, this one is as it was.
  virtual std::unique_ptr<Solver> successor(const Model& model, const State& state,
                                            std::span<const PartChange> changes) = 0;

  /// Between frames, writes all that later ones depend on; or reads it into a new solver of the same model.
  virtual void archive(Archive& archive) = 0;
};

}  // namespace pleat
