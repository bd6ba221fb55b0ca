#include "geometry/transform.hpp"

#include <catch2/catch.hpp>
#include <cmath>
#include <numbers>

#include "base/trig.hpp"

namespace pleat {
namespace {

TEST_CASE("our sine and cosine agree with the standard library's") {
  double worst = 0;
  for (int step = -1000; step <= 1000; ++step) {
    const double degrees = step * 0.37;
    const double radians = degrees * std::numbers::pi / 180;
    const auto [s, c] = sinCosDegrees(degrees);
    worst = std::max({worst, std::abs(s - std::sin(radians)), std::abs(c - std::cos(radians))});
  }
  CHECK(worst < 2e-15);  // The reference's own argument is rounded by up to 1e-15.
}

TEST_CASE("quarter turns are exact, however many came before") {
  const double turns = GENERATE(-1000, 0, 1, 2000);
  CHECK(sinCosDegrees(360 * turns).cos == 1);
  CHECK(sinCosDegrees(360 * turns + 90).sin == 1);
  CHECK(sinCosDegrees(360 * turns + 90).cos == 0);
  CHECK(sinCosDegrees(360 * turns + 180).sin == 0);
  CHECK(sinCosDegrees(360 * turns + 270).sin == -1);
}

TEST_CASE("rotations are right-handed, about fixed x, then y, then z") {
  CHECK(Transform::fromDegrees({90, 0, 0}).apply({0, 1, 0}) == Vec3d{0, 0, 1});
  CHECK(Transform::fromDegrees({0, 90, 0}).apply({0, 0, 1}) == Vec3d{1, 0, 0});
  CHECK(Transform::fromDegrees({0, 0, 90}).apply({1, 0, 0}) == Vec3d{0, 1, 0});
  CHECK(Transform::fromDegrees({90, 90, 90}, {10, 0, 0}).apply({1, 2, 3}) == Vec3d{13, 2, -1});
}

TEST_CASE("transforms compose and invert") {
  const Transform first = Transform::fromDegrees({10, 20, 30}, {1, 2, 3});
  const Transform second = Transform::fromDegrees({-70, 5, 200}, {0, -1, 4});
  const Vec3d point{0.3, -0.7, 1.1};
  CHECK(norm((second * first).apply(point) - second.apply(first.apply(point))) < 1e-14);
  CHECK(norm(first.applyInverse(first.apply(point)) - point) < 1e-14);
}

}  // namespace
}  // namespace pleat
