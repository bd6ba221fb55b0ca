#include "pleat/pleat.hpp"
#include "runtime/runner.hpp"

namespace pleat {

struct Simulation::Parts {
  Runner runner;
};

Simulation::Simulation(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(Simulation&& other) noexcept = default;
Simulation::~Simulation() = default;

Result<Simulation> Simulation::load(std::string_view sceneJson, const LoadOptions& options) {
  Result<Runner> runner = Runner::load(sceneJson, options);
  if (!runner) return runner.error();
  return Simulation(std::make_unique<Parts>(Parts{std::move(*runner)}));
}

StepReport Simulation::step() {
  FrameReport report = parts_->runner.step();
  return {parts_->runner.state().frame, report.substeps, report.contacts, report.unresolved,
          std::move(report.divergence)};
}

std::optional<Error> Simulation::apply(const Command& command) { return parts_->runner.apply(command); }

int Simulation::setThreads(int threads) { return parts_->runner.setThreads(threads); }

std::span<const double> Simulation::positions() const { return parts_->runner.positions(); }

int Simulation::countCrossings() const { return parts_->runner.countCrossings(); }

const std::vector<std::string>& Simulation::warnings() const { return parts_->runner.warnings(); }

}  // namespace pleat
