// Small scenes, and ways to look inside their steps.
#pragma once

#include <algorithm>
#include <catch2/catch.hpp>
#include <sstream>
#include <stdexcept>

#include "base/trace.hpp"
#include "support/files.hpp"
#include "support/textbook.hpp"

namespace pleat::test {

constexpr const char* kFloor = R"({"type": "plane"})";

inline std::string list(const Vec3d& v) {
  std::ostringstream text;
  text.precision(17);
  text << '[' << v.x << ',' << v.y << ',' << v.z << ']';
  return text.str();
}

inline std::string ball(const Vec3d& position, const Vec3d& velocity, double radius, double mass = 1) {
  return R"({"type": "springs", "radius": )" + std::to_string(radius) + R"(, "particles": [{"position": )" +
         list(position) + R"(, "velocity": )" + list(velocity) + R"(, "mass": )" + std::to_string(mass) +
         "}]}";
}

/// No gravity, and one step of 0.01 s a frame.
inline Runner bench(const std::string& response, const std::string& bodies, const std::string& obstacles = "",
                    const Overrides& overrides = {}) {
  return start(R"({"version": 1, "fps": 100, "gravity": [0, 0, 0], "solver": {"substeps": 1, "response": ")" +
                   response + R"("}, "bodies": [)" + bodies + R"(], "obstacles": [)" + obstacles + "]}",
               overrides);
}

inline Runner gallery(const std::string& id, const Overrides& overrides = {}) {
  const auto readFile = [](const std::string& path) -> Result<std::string> {
    return readBytes(sourcePath("scenes/" + path));
  };
  Result<Runner> runner = Runner::load(readBytes(sourcePath("scenes/" + id + ".json")),
                                       {.readFile = readFile, .overrides = overrides});
  if (!runner) throw std::runtime_error(runner.error().message);
  return std::move(*runner);
}

inline long long countOf(const FrameReport& report, std::string_view name) {
  const auto found = std::ranges::find(report.counts, name, &Count::name);
  if (found == report.counts.end()) throw std::runtime_error("nothing counts " + std::string(name));
  return found->total;
}

/// Steps one frame, and returns what the stage of this name recorded.
inline std::vector<trace::TraceEvent> eventsOf(Runner& runner, std::string_view stage) {
  trace::Recording recording;
  advance(runner, 1);
  std::erase_if(recording.events, [&](const trace::TraceEvent& event) { return event.stage != stage; });
  REQUIRE_FALSE(recording.events.empty());
  return recording.events;
}

inline std::vector<double> numbersOf(const trace::TraceEvent& event, std::string_view name) {
  std::vector<double> values;
  for (const auto& [key, value] : event.numbers) {
    if (key == name) values.push_back(value);
  }
  return values;
}

inline bool warns(const Runner& runner, std::string_view words) {
  return std::ranges::any_of(runner.warnings(),
                             [&](const std::string& text) { return text.find(words) != std::string::npos; });
}

/// A run in which the exact crossing test looks at every frame.
struct Audit {
  Audit(Runner& runner, int frames) {
    for (int frame = 0; frame < frames; ++frame) {
      last = advance(runner, 1);
      crossings = std::max(crossings, runner.countCrossings());
      contacts = std::max(contacts, last.contacts);
      unresolved += last.unresolved ? 1 : 0;
    }
  }

  int crossings = 0, contacts = 0;  // The most in a frame.
  int unresolved = 0;
  FrameReport last;
};

inline double meanHeight(const Runner& runner, int body) {
  const Body& b = runner.model().bodies[body];
  double sum = 0;
  for (int i = 0; i < b.particleCount; ++i) sum += runner.state().positions[b.firstParticle + i].y;
  return sum / b.particleCount;
}

}  // namespace pleat::test
