// What every solver offers to a Simulation.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/model.hpp"

namespace pleat {

/// Where the vertices of an obstacle that deforms have got to, in world space.
struct DeformedShape {
  std::vector<Vec3d> eased;      // The animation, with its jumps spread over time.
  std::vector<Vec3d> colliding;  // That, less what has given way. Nothing crosses this copy.
  std::vector<Vec3d> lag;        // From the animation to `eased`; empty where they agree.
  double topSpeed = 0;           // m/s, of the animation in the last frame.
};

/// What evolves.
struct State {
  int frame = 0;
  std::vector<Vec3d> positions;         // Per particle.
  std::vector<Vec3d> velocities;        // Per particle.
  std::vector<Pose> obstaclePoses;      // As reached, which lags the keyframes while an obstacle gives way.
  std::vector<DeformedShape> deformed;  // Per obstacle, and empty for one that is rigid.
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
  std::string_view name;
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

class Solver {
 public:
  virtual ~Solver() = default;

  /// Advances one frame. After divergence, `state` stays the last finite one.
  virtual FrameReport step(const std::optional<Grab>& grab) = 0;

  [[nodiscard]] virtual const State& state() const = 0;

  /// J, in the materials and elastics as this solver has them in `state`.
  [[nodiscard]] virtual double elasticEnergy() const = 0;
};

}  // namespace pleat
