// What it costs to add a ball beside the first body of a running scene, in that scene's own frames.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <ctime>
#include <functional>
#include <iostream>

#include "geometry/bounds.hpp"
#include "support/files.hpp"
#include "support/textbook.hpp"

namespace {

using namespace pleat;

/// The least of several tries from one state, in ms of processor time, since other work on the machine can
/// only add to it.
double leastMs(Runner& runner, const std::string& state, const std::function<void()>& work) {
  constexpr int kTries = 7;
  double least = Bounds::kFar;
  for (int attempt = 0; attempt < kTries; ++attempt) {
    if (const auto error = runner.restore(state)) throw std::runtime_error(error->message);
    const std::clock_t start = std::clock();
    work();
    least = std::min(least, 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  return least;
}

/// A ball of 5 cm, this far above the first body.
std::string ballAbove(const Runner& runner, double gap) {
  const Body& body = runner.model().bodies.front();
  const Vec3d top =
      std::ranges::max(std::span(runner.state().positions).first(body.particleCount), {}, &Vec3d::y);
  return R"({"bodies": [{"type": "rigid", "sphere": 0.05, "position": [)" + std::to_string(top.x) + ", " +
         std::to_string(top.y + 0.05 + gap) + ", " + std::to_string(top.z) + "]}]}";
}

}  // namespace

int main(int argc, char** argv) try {
  CLI::App app("Measure what it costs to add a ball to a running scene");
  std::string path;
  int frames = 60;
  app.add_option("SCENE", path, "A scene file without mesh files")->required();
  app.add_option("--frames", frames, "How many to run first");
  CLI11_PARSE(app, argc, argv);

  Runner runner = test::start(test::readBytes(path));
  test::advance(runner, frames);
  const std::string state = runner.save();
  const std::array gaps{0.02, 5.0};
  const std::array balls{ballAbove(runner, gaps[0]), ballAbove(runner, gaps[1])};
  const double frame = leastMs(runner, state, [&] { runner.step(); });
  std::cout << runner.positions().size() / 3 << " vertices; a frame takes " << frame << " ms. In frames:\n";
  for (std::size_t k = 0; k < gaps.size(); ++k) {
    const auto add = [&] {
      if (const auto added = runner.add(balls[k]); !added) throw std::runtime_error(added.error().message);
    };
    const double call = leastMs(runner, state, add);
    const double withFrame = leastMs(runner, state, [&] {
      add();
      runner.step();
    });
    std::cout << "a ball " << gaps[k] << " m away: " << call / frame << " to add, " << withFrame / frame
              << " with the frame after\n";
  }
  std::cout << "save: " << leastMs(runner, state, [&] { static_cast<void>(runner.save()); }) / frame
            << ", for " << state.size() / 1000
            << " kB\nrestore: " << leastMs(runner, state, [&] { runner.restore(state); }) / frame << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
