#include "io/formats/hints.hpp"

#include <array>
#include <cmath>

#include "io/text.hpp"

namespace pleat {

std::optional<std::string> hintOnUnits(const Bounds& bounds, double largestLikely) {
  constexpr double kSmallestLikely = 0.02;  // m
  struct Unit {
    const char* name;
    double metres;
  };
  constexpr std::array<Unit, 4> kUnits{
      {{"decimetres", 0.1}, {"inches", 0.0254}, {"centimetres", 0.01}, {"millimetres", 0.001}}};

  const double size = bounds.longestSide();
  if (size == 0 || (size >= kSmallestLikely && size <= largestLikely)) return std::nullopt;
  std::string choices;
  for (const auto& [name, metres] : kUnits) {
    if (size * metres < kSmallestLikely || size * metres > largestLikely) continue;
    choices += brief(metres) + " for " + name + ", ";
  }
  return "it is " + brief(size) + R"( m across; if its units are not metres, give it a "scale": )" + choices +
         (choices.empty() ? "" : "or ") + brief(1 / size) + " to fit it to 1 m";
}

std::optional<std::string> hintOnAxes(const Bounds& bounds) {
  const Vec3d size = bounds.size();
  const double longest = bounds.longestSide();
  const auto isThick = [&](int axis) { return size[axis] > 0.05 * longest; };
  const auto standsOn = [&](int axis, double slack) {
    return isThick(axis) && std::abs(bounds.low[axis]) < slack * longest;
  };
  const bool isTall = size.z == longest && size.z > 2 * size.y;
  if (!isThick(1) || standsOn(1, 0.02) || !(standsOn(2, 0.001) || isTall)) return std::nullopt;
  return R"(it looks as if z were up, and here y is; "rotation": [-90, 0, 0] turns it upright)";
}

}  // namespace pleat
