// What has an inside: soft and rigid bodies, and obstacles that are closed and face outwards.
#pragma once

#include <optional>
#include <vector>

#include "model/model.hpp"
#include "textbook/detection/detector.hpp"
#include "textbook/detection/tree_shape.hpp"

namespace pleat {

class TetrahedralVolumes {
 public:
  /// Both must outlive it.
  TetrahedralVolumes(const Model& model, const CollisionMesh& mesh);

  /// Every query is about these positions, which must outlive it.
  void moveTo(const Vectors& x);

  [[nodiscard]] bool isVolume(int group) const { return roots_[group] >= 0; }

  struct SurfacePoint {
    Triangle face{};
    std::array<double, 3> weights{};
    Vec3d place;
    Vec3d normal;  // Outwards.
  };

  [[nodiscard]] bool contains(int group, const Vec3d& point) const;

  /// To a point inside. The normal is the direction from that point.
  [[nodiscard]] SurfacePoint nearest(int group, const Vec3d& point) const;

  /// Where a segment passes through the surface, in order from `from`, with each face's own normal.
  [[nodiscard]] std::vector<SurfacePoint> piercings(int group, const Vec3d& from, const Vec3d& to) const;

  /// Pairs of a volume's group, and a body's vertex inside it, in rising order. Nodes inside a soft body
  /// count, unless it has a skin. Where the mesh has a volume's tetrahedra, `detector` finds the points in
  /// them (Zachmann 2013). For any other volume, each point casts a ray.
  [[nodiscard]] std::vector<Pair> verticesInside(Detector& detector) const;

  /// Keeps a vertex its thickness from `surface`, along the normal there. Its gap is negative inside.
  [[nodiscard]] Contact contactOf(int vertex, const SurfacePoint& surface) const;

  /// What has just entered a volume is near its surface too, and such a contact would push it further in.
  /// This removes those that have a vertex `inside`, and turns the others round.
  void orient(const std::vector<Pair>& inside, std::vector<Contact>& contacts) const;

 private:
  template <class Enters, class Visit>
  void visitFaces(int node, const Enters& enters, const Visit& visit) const;

  const CollisionMesh& mesh_;
  std::vector<TreeNode> nodes_;
  std::vector<int> roots_;    // Per group, its node; -1 if it is no volume.
  std::vector<bool> filled_;  // Per group: the mesh has its tetrahedra.
  std::vector<int> points_;   // The vertices that can be inside.
  std::vector<AlignedBox> boxes_;
  const Vectors* x_ = nullptr;
};

}  // namespace pleat
