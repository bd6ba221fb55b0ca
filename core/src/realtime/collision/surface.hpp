// The elements of all parts in tree order, four to a leaf, and how they hang together.
#pragma once

#include <span>
#include <vector>

#include "realtime/particles.hpp"

namespace pleat::realtime {

inline bool isFace(const Triangle& element) { return element[1] != element[2]; }
inline bool isPoint(const Triangle& element) { return element[0] == element[1]; }

class Surface {
 public:
  struct Leaf {
    std::array<Quad, 3> corners{};    // The first, second and third particle of each of its elements.
    std::array<Float4, 3> cornerIds;  // The same, in a form that can be compared four at a time.
    Float4 present;                   // 1 for an element and 0 for padding.
    int part = 0;

    [[nodiscard]] std::array<Lanes, 3> gatherCorners(const Points& x) const {
      return {gather(x.data(), corners[0]), gather(x.data(), corners[1]), gather(x.data(), corners[2])};
    }
    /// The elements that have the particle `id` for a corner.
    [[nodiscard]] Mask4 touching(Float4 id) const {
      return (cornerIds[0] == id) | (cornerIds[1] == id) | (cornerIds[2] == id);
    }
  };

  /// Each vertex and each edge belongs to one of its elements, so that it is tested once (Curtis et al.
  /// 2008).
  struct Owned {
    int vertexCount = 0;
    int edgeCount = 0;
    std::array<int, 3> vertices{};
    std::array<Edge, 3> edges{};
  };

  static constexpr Edge kNoArc{-1, -1};

  explicit Surface(const Particles& particles);

  /// The elements that meet at a particle.
  [[nodiscard]] std::span<const int> fan(int i) const {
    return std::span(fanElements_).subspan(fanStart_[i], fanStart_[i + 1] - fanStart_[i]);
  }

  /// The face on the other side of an element's side (k, k + 1), or -1 unless there is exactly one.
  [[nodiscard]] int across(int element, int side) const;

  std::vector<Triangle> elements;  // Padding is a spare particle, three times.
  std::vector<Leaf> leaves;
  std::vector<Edge> leavesOfPart;  // From, to.
  std::vector<Owned> owned;
  std::vector<char> smoothFan;  // Per particle: its faces form one ring or one arc, all turning the same way.
  std::vector<Edge> arcEnds;  // Per particle: the neighbours at which such an arc begins and ends, or kNoArc.
  int firstObstacleLeaf = 0;

 private:
  void layOut(const Particles& particles);
  void findFans(int particleCount, int spare);
  void assignFeatures(int particle);
  void classifyFan(int particle);

  std::vector<int> fanStart_, fanElements_;
};

}  // namespace pleat::realtime
