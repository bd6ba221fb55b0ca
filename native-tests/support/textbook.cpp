#include "support/textbook.hpp"

#include <algorithm>
#include <sstream>
#include <stdexcept>

#include "runtime/measures.hpp"

namespace pleat::test {

Runner start(std::string_view json, const Overrides& overrides) {
  Result<Runner> runner = Runner::load(json, {.overrides = overrides});
  if (!runner) throw std::runtime_error(runner.error().message);
  return std::move(*runner);
}

FrameReport advance(Runner& runner, int frames) {
  FrameReport all;
  for (int i = 0; i < frames; ++i) {
    FrameReport report = runner.step();
    if (!report.divergence.empty()) throw std::runtime_error("diverged: " + report.divergence);
    report.contacts = std::max(report.contacts, all.contacts);
    report.unresolved = report.unresolved || all.unresolved;
    all = std::move(report);
  }
  return all;
}

double energy(const Runner& runner) { return runner.energy(); }

Vec3d momentum(const Runner& runner) { return momentumOf(runner.model(), runner.state()); }

std::string chainScene(int count, double mass, double stiffness, double spacing) {
  std::ostringstream json;
  json
      << R"({"version": 1, "duration": 0, "gravity": [0, 0, 0], "solver": {"response": "none", "substeps": 1},
    "bodies": [{"type": "springs", "pins": [{"vertices": [0]}], "particles": [)";
  for (int i = 0; i <= count; ++i) {
    json << (i > 0 ? "," : "") << R"({"mass":)" << mass << R"(, "position": [)" << i * spacing << ", 0, 0]}";
  }
  json << R"(], "springs": [)";
  for (int i = 0; i < count; ++i) {
    json << (i > 0 ? "," : "") << R"({"ends": [)" << i << ',' << i + 1 << R"(], "stiffness":)" << stiffness
         << R"(, "length":)" << spacing << '}';
  }
  return json.str() + "]}]}";
}

std::vector<std::string> idsClaiming(std::string_view role, Claim claim) {
  std::vector<std::string> ids;
  for (const Method& method : allMethods()) {
    if (roleOf(method) == role && std::ranges::count(method.claims, claim) > 0) ids.emplace_back(method.id);
  }
  return ids;
}

}  // namespace pleat::test
