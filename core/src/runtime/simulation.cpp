#include "io/field.hpp"
#include "pleat/pleat.hpp"
#include "runtime/names.hpp"
#include "runtime/readings.hpp"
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

std::optional<Error> Simulation::grab(const Name& body, int vertex, const Vector3& target) {
  return parts_->runner.grab(body, vertex, target);
}

void Simulation::release() { parts_->runner.apply(ReleaseGrab{}); }

Result<AddedNames> Simulation::add(std::string_view partsJson, const Meshes& meshes) {
  return parts_->runner.add(partsJson, meshes);
}

std::optional<Error> Simulation::remove(const Name& name) { return parts_->runner.remove(name); }

Result<std::string> Simulation::attach(const Name& body, std::string_view pinJson) {
  return parts_->runner.attach(body, pinJson);
}

std::optional<Error> Simulation::set(const std::string& path, const std::string& value) {
  return parts_->runner.set(path, value);
}

std::optional<Error> Simulation::setVelocity(const Name& body, const Vector3& velocity) {
  return parts_->runner.setVelocity(body, velocity);
}

std::optional<Error> Simulation::teleport(const RigidPose& move, const std::vector<Name>& names) {
  return parts_->runner.teleport(move, names);
}

void Simulation::reset() { parts_->runner.reset(); }

std::string Simulation::save() const { return parts_->runner.save(); }

std::optional<Error> Simulation::restore(std::string_view state) { return parts_->runner.restore(state); }

int Simulation::setThreads(int threads) { return parts_->runner.setThreads(threads); }

std::span<const double> Simulation::positions() const { return parts_->runner.positions(); }

std::vector<double> Simulation::velocities() const { return parts_->runner.velocities(); }

std::vector<BodyShape> Simulation::bodies() const { return bodyShapesOf(parts_->runner.model()); }

Result<RigidPose> Simulation::rigidPose(const Name& body) const {
  const Runner& runner = parts_->runner;
  try {
    if (const auto pose = rigidPoseOf(findBody(body, runner.model()), runner.model(), runner.state()))
      return *pose;
    throw Fault("it is not rigid");
  } catch (const Fault& fault) {
    return Error{"cannot give the pose of " + describeName(body) + ": " + fault.what()};
  }
}

std::vector<ContactPoint> Simulation::contacts() const { return parts_->runner.contacts(); }

ForceByName Simulation::forces() const {
  return forcesByName(parts_->runner.forces(), parts_->runner.model());
}

double Simulation::frameSeconds() const { return 1 / parts_->runner.model().fps; }

std::string Simulation::sceneJson() const { return parts_->runner.sceneJson(); }

int Simulation::countCrossings() const { return parts_->runner.countCrossings(); }

const std::vector<std::string>& Simulation::warnings() const { return parts_->runner.warnings(); }

}  // namespace pleat
