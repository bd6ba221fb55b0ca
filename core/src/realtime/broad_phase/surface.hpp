// The elements of all parts in tree order, four to a leaf, and how they hang together.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "realtime/support/particles.hpp"

namespace pleat::realtime {

inline bool isFace(const Triangle& element) { return element[1] != element[2]; }
inline bool isPoint(const Triangle& element) { return element[0] == element[1]; }

class Surface {
 public:
  struct Leaf {
    /// The first, second and third particle of each of its elements, as floats, to compare four at a time.
    std::array<Float4, 3> cornerIds;
    int part = 0;

    /// The elements that have the particle `id` for a corner.
    [[nodiscard]] Mask4 touching(Float4 id) const {
      return (cornerIds[0] == id) | (cornerIds[1] == id) | (cornerIds[2] == id);
    }
  };

  /// Each vertex and each edge belongs to one of its elements, so that it is tested once (Curtis et al.
  /// 2008).
  struct Owned {
    std::uint8_t corners = 0;  // A bit for each.
    std::uint8_t sides = 0;    // Likewise; side k leads from corner k to the next.
  };

  static constexpr Edge kNoArc{-1, -1};

  explicit Surface(const Particles& particles);

  /// The elements that meet at a particle.
  [[nodiscard]] std::span<const int> fan(int i) const {
    return std::span(fanElements_).subspan(fanStart_[i], fanStart_[i + 1] - fanStart_[i]);
  }

  /// The first, second and third corners of a leaf's elements.
  [[nodiscard]] std::array<Lanes, 3> cornersOf(int leaf, const Point* x) const {
    const Triangle* four = &elements[4 * static_cast<std::size_t>(leaf)];
    const auto corner = [&](int k) {
      return toLanes(x[four[0][k]], x[four[1][k]], x[four[2][k]], x[four[3][k]]);
    };
    return {corner(0), corner(1), corner(2)};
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
