// Hangs a soft sphere from a pin, prints the load on the pin, and writes the sagged sphere to bauble.obj.
#include <fstream>
#include <iostream>
#include <pleat/pleat.hpp>

int main() {
  auto sim = pleat::Simulation::load(R"({"version": 1, "bodies": [
      {"type": "soft", "sphere": 0.1, "cell": 0.04, "material": {"density": 500, "young": 2e4, "drag": 10},
       "pins": [{"name": "hook", "box": [[-1, 0.08, -1], [1, 1, 1]]}]}]})");
  if (!sim) {
    std::cerr << sim.error().message << '\n';
    return 1;
  }
  for (double time = 0; time < 1.5; time += sim->frameSeconds()) sim->step();
  std::cout << "the hook bears " << -sim->forces().at("hook")[1] << " N\n";

  const pleat::BodyShape sphere = sim->bodies().front();
  const auto xyz = sim->positions().subspan(3 * static_cast<std::size_t>(sphere.firstVertex));
  std::ofstream obj("bauble.obj");
  for (int i = 0; i < 3 * sphere.vertexCount; i += 3)
    obj << "v " << xyz[i] << ' ' << xyz[i + 1] << ' ' << xyz[i + 2] << '\n';
  for (const auto& [a, b, c] : sphere.triangles) obj << "f " << a + 1 << ' ' << b + 1 << ' ' << c + 1 << '\n';
  if (obj.flush()) return 0;
  std::cerr << "bauble.obj could not be written\n";
  return 1;
}
