// Seeded scenes that treat cloth roughly: thrown, dragged, and hit by moving obstacles.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "model/keyframes.hpp"
#include "model/solver.hpp"

namespace pleat::test {

struct RandomScene {
  static constexpr double kLetGo = 1.5;  // s. Nothing is driven after this; the scene runs as long again.

  std::string json;
  bool driven = false;         // By keyframes or by a hand.
  bool hasFloor = false;       // A plane, which nothing can get under.
  std::optional<int> farBody;  // One that touches nothing, and must fall freely.

  /// A hand on one particle, moving by these offsets from where the particle starts.
  std::optional<int> grabbed;
  Keyframes handPath;

  [[nodiscard]] std::optional<Grab> grabAt(const Model& model, double time) const;
};

enum class Cast : bool { Cloth, EveryKind };
/// See hazards.hpp.
enum class Hazards : bool { None, Some };

/// Up to 1,200 vertices, 5 cm to 10 m across, 0.5 to 8 mm thick, 24 to 240 fps, densities 100 to 1, and
/// speeds up to 20 m/s. It starts without crossings.
RandomScene randomScene(std::uint32_t seed, Cast cast = Cast::Cloth, Hazards hazards = Hazards::None);

}  // namespace pleat::test
