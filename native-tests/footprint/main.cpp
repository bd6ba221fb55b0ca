// Runs a scene to its end, and prints the most heap that it held: model, solver and output.
#include <CLI/CLI.hpp>
#include <iostream>

#include "memory/heap.hpp"
#include "runtime/runner.hpp"
#include "scene/scene.hpp"
#include "support/files.hpp"

int main(int argc, char** argv) try {
  using namespace pleat;
  CLI::App app("Measure the heap that a scene needs");
  std::string path;
  app.add_option("SCENE", path, "A scene file without mesh files")->required();
  CLI11_PARSE(app, argc, argv);

  const std::string json = test::readBytes(path);
  const long long before = test::heap::bytes();
  test::heap::forgetPeak();
  Result<Runner> runner = Runner::load(json, {.fileName = path});
  if (!runner) throw std::runtime_error(runner.error().message);
  for (int frame = frameCount(runner->model()); frame > 0; --frame) runner->step();
  std::cout << R"({"vertices":)" << runner->positions().size() / 3 << R"(,"peakBytes":)"
            << test::heap::peakBytes() - before << "}\n";
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
