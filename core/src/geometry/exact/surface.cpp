#include "geometry/exact/surface.hpp"

#include <algorithm>
#include <utility>

#include "geometry/exact/edge_triangle.hpp"
#include "geometry/exact/orientation.hpp"

namespace pleat::exact {

Surface::Surface(std::span<const Vec3d> positions, std::span<const Triangle> triangles,
                 std::span<const Edge> looseEdges) {
  for (const Triangle& triangle : triangles) elements_.push_back({triangle});
  for (const auto& [a, b] : looseEdges) elements_.push_back({{a, b, b}});
  giveEachEdgeAnOwner();

  std::vector<Vec3d> centres;
  centres.reserve(elements_.size());
  for (const Element& element : elements_) {
    Bounds box;
    for (const int corner : element.corners) box.add(positions[corner]);
    centres.push_back(box.centre());
  }
  tree_ = Bvh(centres);
  moveTo(positions);
}

void Surface::giveEachEdgeAnOwner() {
  std::vector<std::pair<Edge, int>> sides;
  for (int side = 0; side < 3 * static_cast<int>(elements_.size()); ++side) {
    const Triangle& corners = elements_[side / 3].corners;
    const auto [low, high] = std::minmax(corners[side % 3], corners[(side + 1) % 3]);
    if (low != high) sides.push_back({{low, high}, side});
  }
  std::sort(sides.begin(), sides.end());
  for (size_t i = 0; i < sides.size(); ++i) {
    const auto& [edge, side] = sides[i];
    elements_[side / 3].owns[side % 3] = i == 0 || edge != sides[i - 1].first;
  }
}

void Surface::moveTo(std::span<const Vec3d> positions) {
  positions_ = positions;
  tree_.refit([&](int item) {
    const auto [a, b, c] = elements_[item].corners;
    Bounds box{positions[a], positions[a]};
    box.add(positions[b]);
    box.add(positions[c]);
    return box;
  });
}

void Surface::tallyEdges(const Element& owner, const Surface& other, const Element& face,
                         std::span<const Edge> joined, Tally& tally) const {
  const auto [a, b, c] = face.corners;
  if (b == c) return;
  std::array<bool, 3> shared{};
  for (int k = 0; k < 3; ++k) {
    shared[k] = std::ranges::any_of(face.corners, [&, corner = owner.corners[k]](int vertex) {
      return (&other == this && corner == vertex) || std::ranges::binary_search(joined, Edge{corner, vertex});
    });
  }
  const std::span<const Vec3d> x = other.positions_;
  for (int k = 0; k < 3; ++k) {
    const int next = (k + 1) % 3;
    if (!owner.owns[k] || shared[k] || shared[next]) continue;
    const Meeting meeting =
        meet(positions_[owner.corners[k]], positions_[owner.corners[next]], x[a], x[b], x[c]);
    tally.crossing += meeting == Meeting::Crossing;
    tally.touching += meeting == Meeting::Touching;
  }
}

Tally Surface::meetings(const Surface& other, std::span<const Edge> joined) const {
  Tally tally;
  tree_.forPairs(other.tree_, [&](int ours, int theirs) {
    constexpr size_t kMaxListed = 10000;
    const long long before = tally.crossing;
    tallyEdges(elements_[ours], other, other.elements_[theirs], joined, tally);
    other.tallyEdges(other.elements_[theirs], *this, elements_[ours], joined, tally);
    if (tally.crossing > before && tally.elements.size() < kMaxListed)
      tally.elements.push_back({ours, theirs});
  });
  return tally;
}

int Surface::windingNumber(const Vec3d& point) const {
  if (!tree_.bounds().contains(point)) return 0;
  // A ray almost along x. Its slant keeps it off the edges of regular meshes, where it would count twice.
  const Vec3d outside = point + Vec3d{2, 0.001414213562373, 0.003141592653589} * tree_.bounds().longestSide();
  int exits = 0;
  forElements([ray = Bounds{point, outside}](const Bounds& box) { return box.overlaps(ray); },
              [&](const Vec3d& a, const Vec3d& b, const Vec3d& c) {
                if (meet(point, outside, a, b, c) == Meeting::Crossing) exits -= orientation(a, b, c, point);
              });
  return exits;
}

}  // namespace pleat::exact
