// Collision detection as a service, because responses ask more than once in a step.
#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <set>
#include <vector>

#include "textbook/detection/broad_phase.hpp"
#include "textbook/detection/contact.hpp"
#include "textbook/detection/feature_pairs.hpp"
#include "textbook/detection/narrow_phase.hpp"

namespace pleat {

/// An edge through a triangle, or two tetrahedra that overlap, or a vertex inside one.
struct Intersection {
  enum class Kind : std::uint8_t { EdgeTriangle, VertexTetrahedron, Tetrahedra };
  Kind kind = Kind::EdgeTriangle;
  std::array<int, 2> first{};  // The edge; or the vertex, or the other tetrahedron's primitive, twice.
  int primitive = 0;

  friend auto operator<=>(const Intersection&, const Intersection&) = default;
};

/// How near features may end that started `before` apart. See `Detector::impacts`.
inline double nearestAllowed(double before, double thickness, double keep) {
  return keep * (before > keep * thickness ? thickness : before);
}

/// Results are sorted by their features, so they do not depend on the order in which pairs were found.
class Detector {
 public:
  /// `mesh` must outlive it.
  Detector(const CollisionMesh& mesh, std::unique_ptr<BroadPhase> broad, std::unique_ptr<NarrowPhase> narrow);

  void beginStep(const Vectors& x);

  /// Runs the broad phase once for this motion, with `reach` times the radii. Until the next step, queries
  /// that stay within its boxes skip the broad phase, and those pairs that were too far apart at x0. Their
  /// answers are the same.
  void expect(const Vectors& x0, const Vectors& x1, double reach);

  /// What the broad phase finds, without primitives that meet.
  std::vector<Pair> candidates(const Sweep& sweep);

  /// Features nearer than `reach` times their thickness, and vertices behind a plane.
  std::vector<Contact> proximities(const Vectors& x, double reach = 1);

  /// What the narrow phase reports for the motion from x0 to x1, and vertices that go behind a plane.
  /// With a `keep` above zero, also features that end nearer than that fraction of their thickness or, if
  /// they started so near, of their start distance.
  std::vector<Contact> impacts(const Vectors& x0, const Vectors& x1, double keep = 0);

  std::vector<Intersection> intersections(const Vectors& x, std::optional<Intersection::Kind> only = {});

  /// While the mesh is `tangled`, the features round its intersections at `x` have no contacts with each
  /// other. A response would keep them on the wrong side.
  void exemptTangles(const Vectors& x, bool tangled);

  [[nodiscard]] const CollisionMesh& mesh() const { return mesh_; }
  [[nodiscard]] const BroadPhaseCounts& broadCounts() const { return broad_->counts; }
  /// Pairs of features examined so far.
  [[nodiscard]] long long narrowTests() const { return narrowTests_; }

  void archive(Archive& archive) { archive(*broad_, broad_->counts, exempt_, narrowTests_); }

 private:
  struct Expected {
    Vectors x0;
    std::vector<AlignedBox> boxes;  // Per vertex.
    std::vector<FeaturePair> pairs;
    std::vector<double> distances;  // Per pair, at x0: never more than the true one.
  };

  /// Visits at least the pairs that come within `share` of their thickness.
  template <class Visit>
  void visitFeatures(const Sweep& sweep, double share, const Visit& visit);
  template <class Visit>
  void visitPlanes(const Vectors& x, const Visit& visit) const;
  std::optional<Impact> impactOf(const Query& query, double keep);
  [[nodiscard]] double thicknessOf(const std::array<int, 4>& vertices) const {
    return mesh_.radii[vertices[0]] + mesh_.radii[vertices[3]];
  }
  [[nodiscard]] Contact contactOf(Features features, const std::array<int, 4>& vertices) const;
  [[nodiscard]] Contact contactOnPlane(const std::array<int, 4>& vertices) const;
  [[nodiscard]] bool isExempt(std::span<const int> feature) const;
  [[nodiscard]] double thicknessAtRest(const Contact& contact, double reach) const;
  void addIntersections(int from, int into, const Vectors& x, std::optional<Intersection::Kind> only,
                        std::vector<Intersection>& found) const;

  const CollisionMesh& mesh_;
  std::unique_ptr<BroadPhase> broad_;
  std::unique_ptr<NarrowPhase> narrow_;
  FeatureOwners owners_;
  std::optional<Expected> expected_;
  std::vector<int> surface_;  // The bodies' vertices that are in a point, segment or triangle.
  std::set<Pair> joinedGroups_;
  std::vector<bool> exempt_;       // Per vertex, or empty.
  std::vector<Contact> unsorted_;  // Kept for its memory: a heap of cloth fills megabytes in every step.
  long long narrowTests_ = 0;
};

}  // namespace pleat
