#include "support/trial.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "realtime/solver.hpp"
#include "runtime/measures.hpp"

namespace pleat::test {

Trial::Trial(Model model)
    : model_(std::make_unique<const Model>(std::move(model))),
      solver_(makeRealtimeSolver(*model_)),
      crossingTest_(*model_) {}

FrameReport Trial::step(const std::optional<Grab>& grab) {
  const std::vector<Vec3d> before = x();
  FrameReport report = solver_->step(grab);
  topSpeed_ = 0;
  for (std::size_t i = 0; i < before.size(); ++i)
    topSpeed_ = std::max(topSpeed_, norm(x()[i] - before[i]) * model_->fps);
  const bool finite = report.divergence.empty() && std::isfinite(energy());
  faultyFrames += !finite || crossingTest_.count(state()).total() > 0 ? 1 : 0;
  unresolvedFrames += report.unresolved ? 1 : 0;
  mostContacts = std::max(mostContacts, report.contacts);
  totalWork += report.work;
  mostWork = std::max(mostWork, report.work);
  warnings.insert(report.warnings.begin(), report.warnings.end());
  return report;
}

void Trial::runUntil(double time, const std::function<void()>& afterFrame) {
  for (auto frames = std::lround(time * model_->fps) - state().frame; frames > 0; --frames) {
    step();
    if (afterFrame) afterFrame();
  }
}

double Trial::stretch(double share) const {
  std::vector<double> strains = stretchesOf(*model_, state());
  const auto rank = strains.begin() + std::lround(share * static_cast<double>(strains.size() - 1));
  std::ranges::nth_element(strains, rank);
  return *rank;
}

Vec3d Trial::centreOfMass(int body) const {
  const int first = body < 0 ? 0 : model_->bodies[body].firstParticle;
  const int count = body < 0 ? static_cast<int>(x().size()) : model_->bodies[body].particleCount;
  Vec3d moment;
  double mass = 0;
  for (int i = first; i < first + count; ++i) {
    moment += x()[i] * model_->masses[i];
    mass += model_->masses[i];
  }
  return moment / mass;
}

Vec3d Trial::momentum() const {
  Vec3d sum;
  for (std::size_t i = 0; i < x().size(); ++i) sum += state().velocities[i] * model_->masses[i];
  return sum;
}

double Trial::energy() const {
  double sum = 0;
  for (std::size_t i = 0; i < x().size(); ++i) {
    const Vec3d& v = state().velocities[i];
    sum += model_->masses[i] * (dot(v, v) / 2 - dot(model_->gravity, x()[i]));
  }
  return sum;
}

double Trial::totalEnergy() const { return mechanicalEnergyOf(*model_, state()) + solver_->elasticEnergy(); }

double Trial::potentialEnergy() const {
  double sum = 0;
  for (std::size_t i = 0; i < x().size(); ++i) sum -= model_->masses[i] * dot(model_->gravity, x()[i]);
  return sum;
}

double Trial::lowest(int body) const {
  double lowest = std::numeric_limits<double>::infinity();
  for (int k = 0; k < static_cast<int>(model_->bodies.size()); ++k) {
    if (body >= 0 && k != body) continue;
    for (const int i : model_->bodies[k].particleOfVertex) lowest = std::min(lowest, x()[i].y);
  }
  return lowest;
}

double Trial::volume(int body) const {
  double sum = 0;
  for (const auto [a, b, c] : model_->bodies[body].triangles) sum += dot(x()[a], cross(x()[b], x()[c])) / 6;
  return sum;
}

double Trial::pinError() const {
  double worst = 0;
  for (const Pin& pin : model_->pins) {
    if (time() > pin.until) continue;
    const Transform due = pin.keyframes.transform(pin.keyframes.at(time()));
    for (const int i : pin.particles) worst = std::max(worst, norm(x()[i] - due.apply(model_->positions[i])));
  }
  return worst;
}

bool Trial::warnedOf(const std::string& text) const {
  return std::ranges::any_of(
      warnings, [&](const std::string& warning) { return warning.find(text) != std::string::npos; });
}

}  // namespace pleat::test
