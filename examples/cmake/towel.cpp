#include <iostream>
#include <pleat/pleat.hpp>

int main() {
  auto sim = pleat::Simulation::load(R"({"version": 1, "obstacles": [{"type": "plane"}], "bodies": [
      {"type": "cloth", "grid": {"size": [1, 1], "vertices": [12, 12]}, "position": [0, 0.5, 0]}]})");
  if (!sim) {
    std::cerr << sim.error().message << '\n';
    return 1;
  }
  for (int frame = 0; frame < 60; ++frame) sim->step();
  std::cout << "height " << sim->positions()[1] << " m, " << sim->countCrossings() << " crossings\n";
}
