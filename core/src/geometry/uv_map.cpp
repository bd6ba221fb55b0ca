#include "geometry/uv_map.hpp"

#include <algorithm>
#include <utility>

namespace pleat {

UvMap uvMapOfFaces(UvMap map, const std::vector<Triangle>& mapped, const std::vector<Triangle>& faces) {
  const auto sorted = [](Triangle corners) {
    std::sort(corners.begin(), corners.end());
    return corners;
  };
  std::vector<std::pair<Triangle, int>> byCorners;
  for (int t = 0; t < std::ssize(mapped); ++t) byCorners.emplace_back(sorted(mapped[t]), t);
  std::sort(byCorners.begin(), byCorners.end());

  UvMap result{std::move(map.uvs)};
  for (const Triangle& face : faces) {
    const auto found = std::lower_bound(byCorners.begin(), byCorners.end(), std::pair{sorted(face), 0});
    if (found == byCorners.end() || found->first != sorted(face)) return {};
    const Triangle& original = mapped[found->second];
    Triangle& corners = result.triangles.emplace_back();
    for (int k = 0; k < 3; ++k)
      corners[k] = map.triangles[found->second][std::ranges::find(original, face[k]) - original.begin()];
  }
  return result;
}

}  // namespace pleat
