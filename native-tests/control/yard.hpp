// A small scene with one of everything that a program can change, and ways to look at it.
#pragma once

#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>

#include "support/textbook.hpp"

namespace pleat::test {

/// A hammock of 7 × 7 vertices, a metre above the floor.
constexpr auto kHammock = R"({"version": 1,
  "obstacles": [{"type": "plane", "name": "floor"}],
  "bodies": [{"type": "cloth", "name": "hammock", "grid": {"size": [1, 1], "vertices": [7, 7]},
              "position": [0, 1, 0], "material": {"stretch": 50, "drag": 4},
              "pins": [{"name": "left", "vertices": [0, 42]}, {"name": "right", "vertices": [6, 48]}]}]})";

#define EITHER_SOLVER() GENERATE(as<std::string>{}, "solver.response=realtime", "solver.response=bridson")

inline std::string ball(const std::string& position, const std::string& more = R"("name": "ball")") {
  return R"({"bodies": [{"type": "rigid", "sphere": 0.1, "mass": 0.05, "position": )" + position + ", " +
         more + "}]}";
}

/// What `refusalOf` gives for a call that is not refused. Comparing with it prints the refusal, where `empty`
/// would not.
constexpr std::string_view kAccepted;

inline std::string refusalOf(const std::optional<Error>& error) { return error ? error->message : ""; }
template <class T>
std::string refusalOf(const Result<T>& result) {
  return result ? "" : result.error().message;
}
#define ACCEPTED(...) REQUIRE(refusalOf(__VA_ARGS__) == kAccepted)

inline std::vector<double> positionsOf(const Runner& runner) {
  return {runner.positions().begin(), runner.positions().end()};
}

inline Vec3d vertexOf(const Runner& runner, int vertex) {
  const auto p = runner.positions().subspan(3 * static_cast<std::size_t>(vertex));
  return {p[0], p[1], p[2]};
}

inline Vec3d toVec(const Vector3& v) { return {v[0], v[1], v[2]}; }

/// Over as many numbers as the shorter has.
inline double largestDifference(std::span<const double> a, std::span<const double> b) {
  double most = 0;
  for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) most = std::max(most, std::abs(a[i] - b[i]));
  return most;
}

/// Audits every frame.
inline void advanceClean(Runner& runner, int frames) {
  for (int frame = 0; frame < frames; ++frame) {
    advance(runner, 1);
    REQUIRE(runner.countCrossings() == 0);
  }
}

}  // namespace pleat::test
