// The audit of a whole scene. It shares no code with any solver, so that it cannot share a mistake.
#pragma once

#include <optional>
#include <vector>

#include "geometry/exact/surface.hpp"
#include "model/model.hpp"
#include "model/solver.hpp"

namespace pleat {

struct Crossings {
  /// A body that crosses or touches a body (perhaps itself) or an obstacle.
  struct Pair {
    int body = 0;
    int other = 0;
    bool otherIsObstacle = false;
    exact::Tally tally;
  };
  std::vector<Pair> pairs;

  /// Edges through triangles; triangles and loose edges that reach into a solid with a formula; and pieces of
  /// a body that lie wholly inside a soft or rigid body, or a closed mesh that faces outwards. Touching does
  /// not count.
  [[nodiscard]] int total() const;
};

/// Keep one for a whole run: it builds its trees once.
class CrossingTest {
 public:
  /// `model` must outlive it.
  explicit CrossingTest(const Model& model);

  /// With obstacles at the poses that they have reached. Positions must be finite.
  Crossings count(const State& state);

  /// The same for one body and another part: a body, or an obstacle counted on from the last body.
  exact::Tally between(int body, int other, const State& state);

 private:
  struct MeshObstacle {
    std::vector<Vec3d> positions;
    exact::Surface surface;
    bool closed = false;
    std::optional<Pose> pose;  // Of `positions`; none before the first count.

    void place(const Mesh& own, const Pose& reached, const Transform& toWorld);
  };

  exact::Tally againstObstacle(int body, int obstacle, const State& state);
  [[nodiscard]] exact::Tally againstMesh(int body, const MeshObstacle& mesh, const State& state) const;
  [[nodiscard]] exact::Tally againstBody(int body, int other, const State& state) const;
  [[nodiscard]] long long piecesInside(int body, const exact::Surface& closed, const State& state) const;

  const Model* model_;
  std::vector<Edge> joined_;
  std::vector<exact::Surface> bodies_;
  std::vector<std::vector<int>> pieces_;             // Per body, one particle of each connected piece.
  std::vector<std::optional<MeshObstacle>> meshes_;  // Per obstacle.
};

}  // namespace pleat
