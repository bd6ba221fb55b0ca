// The prisms over four faces, at the start and at the end of a straight motion. A vertex's height above each
// of a prism's five planes is taken to change linearly.
#pragma once

#include <array>

#include "realtime/support/points.hpp"

namespace pleat::realtime {

inline Lanes normalOf(const std::array<Lanes, 3>& corners) {
  return normalized(cross(corners[1] - corners[0], corners[2] - corners[0]));
}

class Prisms {
 public:
  /// `reach` is half their height, in metres.
  Prisms(const std::array<Lanes, 3>& start, const std::array<Lanes, 3>& end, Float4 reach)
      : corners_{start, end}, reach_(reach) {
    for (int k = 0; k < 2; ++k) {
      const Lanes normal = normalOf(corners_[k]);
      face_[k] = {normal, dot(normal, corners_[k][0])};
    }
  }

  /// A bit for each face whose plane the path comes within reach of.
  [[nodiscard]] unsigned slabsMet(const Point& start, const Point& end) const {
    const Float4 from = face_[0].height(inEveryLane(start));
    const Float4 to = face_[1].height(inEveryLane(end));
    return (max(min(from, to), -max(from, to)) < reach_).bits();
  }

  /// Each side stands out from the face by its `overhang`, in metres.
  void addSides(const std::array<Float4, 3>& overhang) {
    for (int end = 0; end < 2; ++end) {
      const std::array<Lanes, 3>& p = corners_[end];
      for (int k = 0; k < 3; ++k) {
        const Lanes outwards = normalized(cross(p[(k + 1) % 3] - p[k], face_[end].normal));
        sides_[k][end] = {outwards, dot(outwards, p[k]) + overhang[k]};
      }
    }
  }

  /// After `addSides`: a bit for each prism that the path enters.
  [[nodiscard]] unsigned prismsMet(const Point& start, const Point& end) const {
    constexpr float kNotZero = 1e-12F;
    const Lanes from = inEveryLane(start);
    const Lanes to = inEveryLane(end);
    const Float4 height = face_[0].height(from);
    const Float4 perHeight = 1.0F / (face_[1].height(to) - height + kNotZero);
    const Float4 atTop = (reach_ - height) * perHeight;
    const Float4 atBottom = (-reach_ - height) * perHeight;
    Float4 enters = max(min(atTop, atBottom), 0.0F);
    Float4 leaves = min(max(atTop, atBottom), 1.0F);
    for (const std::array<Plane, 2>& side : sides_) {
      const Float4 outside = side[0].height(from);
      const Float4 approach = outside - side[1].height(to) + kNotZero;
      const Float4 atSide = outside / approach;
      const Mask4 entering = approach > 0.0F;
      enters = max(enters, select(entering, atSide, 0.0F));
      leaves = min(leaves, select(entering, 1.0F, atSide));
    }
    return (enters <= leaves).bits();
  }

 private:
  struct Plane {
    Lanes normal;
    Float4 offset;

    [[nodiscard]] Float4 height(const Lanes& p) const { return dot(p, normal) - offset; }
  };

  std::array<std::array<Lanes, 3>, 2> corners_;
  Float4 reach_;
  std::array<Plane, 2> face_;
  std::array<std::array<Plane, 2>, 3> sides_;
};

}  // namespace pleat::realtime
