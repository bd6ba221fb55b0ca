#include "support/textbook.hpp"

#include <algorithm>
#include <sstream>
#include <stdexcept>

#include "pipeline/materials.hpp"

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

double energy(const Runner& runner) {
  const State& state = runner.state();
  double sum = makeForces(runner.model()).potentialEnergy(state.positions);
  for (size_t i = 0; i < state.velocities.size(); ++i) {
    sum += runner.model().masses[i] * dot(state.velocities[i], state.velocities[i]) / 2;
  }
  return sum;
}

Vec3d momentum(const Runner& runner) {
  Vec3d sum;
  for (size_t i = 0; i < runner.model().masses.size(); ++i)
    sum += runner.state().velocities[i] * runner.model().masses[i];
  return sum;
}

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
