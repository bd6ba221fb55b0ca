#include <cmath>
#include <fstream>
#include <iterator>
#include <pleat/pleat.hpp>

// Takes the path of scene.json, and exits with 0 if all is as it was.
int main(int /*count*/, char** arguments) {
  std::ifstream file(arguments[1]);
  const std::string text(std::istreambuf_iterator<char>(file), {});
  const pleat::LoadOptions options{
      .fileName = "frozen",
      .readFile = [](const std::string& path) -> pleat::Result<std::string> { return pleat::Error{path}; },
      .overrides = {"contact.friction=0.3"}};
  if (!pleat::Simulation::load("{", options).error().message.starts_with("frozen: ")) return 1;

  pleat::Result<pleat::Simulation> sim = pleat::Simulation::load(text, options);
  if (!sim) return 2;
  for (const pleat::Command& command :
       {pleat::Command{pleat::GrabVertex{.vertex = 4, .target = {0, 2, 0}}},
        pleat::Command{pleat::ReleaseGrab{}},
        pleat::Command{
            pleat::SetPose{.name = "hook", .position = {-0.5, 2.01, 1}, .quaternion = {0, 0, 0, 1}}},
        pleat::Command{pleat::SetWind{.velocity = {2, 0, 0}, .gust = 0.1}},
        pleat::Command{pleat::SetFriction{.friction = 0.2}}}) {
    if (sim->apply(command)) return 3;
  }
  const pleat::StepReport report = sim->step();
  if (report.frame != 1 || report.substeps != 10 || report.contacts < 0 || report.unresolved) return 4;
  if (!report.divergence.empty() || !sim->warnings().empty() || (*sim).countCrossings() != 0) return 5;
  return std::abs(sim->positions()[1] - 2.01) < 1e-5 && pleat::catalogueJson().starts_with("[") ? 0 : 6;
}
