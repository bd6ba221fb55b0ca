#include "model/keyframes.hpp"

#include <catch2/catch.hpp>

namespace pleat {
namespace {

TEST_CASE("keyframes start from zero, interpolate each number, and hold the last") {
  const Keyframes motion{{{2, {{4, 0, 0}, {0, 720, 0}}}, {3, {{4, 1, 0}, {}}}}, {}};
  CHECK(motion.at(0) == Pose{});
  CHECK(motion.at(1) == Pose{{2, 0, 0}, {0, 360, 0}});
  CHECK(motion.at(2.5) == Pose{{4, 0.5, 0}, {0, 360, 0}});
  CHECK(motion.at(100) == Pose{{4, 1, 0}, {}});
  CHECK(Keyframes{}.at(1) == Pose{});
}

TEST_CASE("a keyframe at time 0 replaces the zero pose") {
  const Keyframes motion{{{0, {{1, 0, 0}, {}}}, {1, {{3, 0, 0}, {}}}}, {}};
  CHECK(motion.at(0).translation.x == 1);
  CHECK(motion.at(0.5).translation.x == 2);
}

TEST_CASE("a pose turns about the pivot, and then moves") {
  const Keyframes motion{{}, {1, 0, 0}};
  CHECK(motion.transform({{0, 0, 5}, {0, 0, 90}}).apply({2, 0, 0}) == Vec3d{1, 1, 5});
}

}  // namespace
}  // namespace pleat
