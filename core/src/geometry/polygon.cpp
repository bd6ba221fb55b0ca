#include "geometry/polygon.hpp"

#include <algorithm>
#include <vector>

namespace pleat {
namespace {

/// A polygon seen from its front.
class Outline {
 public:
  Outline(const std::vector<Vec3d>& positions, std::span<const int> corners) : x_(positions) {
    const Vec3d& first = x_[corners[0]];
    for (size_t i = 1; i + 1 < corners.size(); ++i) {
      normal_ += cross(x_[corners[i]] - first, x_[corners[i + 1]] - first);
    }
  }

  [[nodiscard]] bool fanCovers(std::span<const int> corners) const {
    for (size_t i = 1; i + 1 < corners.size(); ++i) {
      if (!facesFront({corners[0], corners[i], corners[i + 1]})) return false;
    }
    return true;
  }

  [[nodiscard]] bool isEar(const Triangle& ear, std::span<const int> corners) const {
    return facesFront(ear) &&
           std::none_of(corners.begin(), corners.end(), [&](int corner) { return blocks(x_[corner], ear); });
  }

 private:
  [[nodiscard]] bool facesFront(const Triangle& t) const {
    return dot(normal_, cross(x_[t[1]] - x_[t[0]], x_[t[2]] - x_[t[0]])) > 0 &&
           hasArea(x_[t[0]], x_[t[1]], x_[t[2]]);
  }

  /// A corner on the ear's border blocks it too, or it would be left in the middle of an edge.
  [[nodiscard]] bool blocks(const Vec3d& point, const Triangle& ear) const {
    for (int k = 0; k < 3; ++k) {
      const Vec3d& from = x_[ear[k]];
      const Vec3d& to = x_[ear[(k + 1) % 3]];
      const bool outside = dot(normal_, cross(to - from, point - from)) < 0 && hasArea(from, to, point);
      if (outside || point == from) return false;
    }
    return true;
  }

  const std::vector<Vec3d>& x_;
  Vec3d normal_;
};

void addFan(Mesh& mesh, std::span<const int> corners) {
  for (size_t i = 1; i + 1 < corners.size(); ++i) {
    mesh.triangles.push_back({corners[0], corners[i], corners[i + 1]});
  }
}

}  // namespace

bool hasArea(const Vec3d& a, const Vec3d& b, const Vec3d& c) {
  const double longestSquared = std::max({dot(b - a, b - a), dot(c - b, c - b), dot(a - c, a - c)});
  return norm(cross(b - a, c - a)) > 1e-7 * longestSquared;
}

void addPolygon(Mesh& mesh, std::span<const int> corners) {
  const Outline outline(mesh.positions, corners);
  if (corners.size() == 3 || outline.fanCovers(corners)) return addFan(mesh, corners);

  std::vector<int> left(corners.begin(), corners.end());
  size_t tip = 0;
  // An outline that crosses itself or has no area runs out of ears; the rest is then a fan.
  for (size_t misses = 0; left.size() > 3 && misses < left.size();) {
    const size_t n = left.size();
    tip = (tip + 1) % n;
    const Triangle ear{left[(tip + n - 1) % n], left[tip], left[(tip + 1) % n]};
    if (outline.isEar(ear, left)) {
      mesh.triangles.push_back(ear);
      left.erase(left.begin() + static_cast<int>(tip));
      misses = 0;
    } else {
      ++misses;
    }
  }
  addFan(mesh, left);
}

}  // namespace pleat
