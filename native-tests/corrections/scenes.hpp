// Scenes of a few particles, small enough to work out on paper.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <sstream>

#include "support/textbook.hpp"

namespace pleat::test {

constexpr const char* kFloor = R"({"type": "plane"})";

inline std::string jsonOf(const Vec3d& v) {
  std::ostringstream json;
  json.precision(17);
  json << '[' << v.x << ',' << v.y << ',' << v.z << ']';
  return json.str();
}

/// Of 1 kg and radius 10 mm.
inline std::string ball(const Vec3d& position, const Vec3d& velocity = {}) {
  return R"({"type": "springs", "radius": 0.01, "particles": [{"position": )" + jsonOf(position) +
         R"(, "velocity": )" + jsonOf(velocity) + "}]}";
}

/// Without gravity, and with one step of 10 ms in a frame.
inline Runner startBare(const std::string& bodies, const std::string& obstacles, const Overrides& overrides) {
  return start(R"({"version": 1, "fps": 100, "gravity": [0, 0, 0], "solver": {"substeps": 1}, "bodies": [)" +
                   bodies + R"(], "obstacles": [)" + obstacles + "]}",
               overrides);
}

/// A patch of cloth at rest on a slope that falls along x, with g = 10 and μ = 0.5.
inline Runner startOnSlope(const std::string& response, double degrees, int stepsPerSecond) {
  const double angle = degrees * std::numbers::pi / 180;
  return startBare(
      R"({"type": "cloth", "grid": {"size": [0.2, 0.2], "vertices": [3, 3]}, "position": [0, 0.002, 0]})",
      kFloor,
      {"solver.response=" + response, "contact.friction=0.5", "fps=" + std::to_string(stepsPerSecond),
       "gravity=" + jsonOf({10 * std::sin(angle), -10 * std::cos(angle), 0})});
}

inline long long countOf(const FrameReport& report, std::string_view name) {
  const auto count = std::ranges::find(report.counts, name, &Count::name);
  return count == report.counts.end() ? -1 : count->total;
}

}  // namespace pleat::test
