// Runs seeded random scenes until a number of frames is reached, and says whether the solver's promises held.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <optional>

#include "support/impacts.hpp"
#include "support/random_scene.hpp"
#include "support/rough_ride.hpp"

namespace pleat::test {
namespace {

struct Totals {
  int scenes = 0, frames = 0, faulty = 0, stretched = 0, stretchedButHeld = 0, lawless = 0;
  int undrivenFrames = 0, undrivenUnresolved = 0, unresolved = 0;
  double worstStretch = 0, mostMs = 0;
  long long mostWork = 0;

  void add(const RoughRide& run) {
    ++scenes;
    frames += run.frames;
    faulty += run.faultyFrames;
    lawless += run.keepsTheLaws() ? 0 : 1;
    (run.stillHeld ? stretchedButHeld : stretched) += run.finalStretch >= 0.25 ? 1 : 0;
    unresolved += run.unresolvedFrames;
    undrivenFrames += run.driven ? 0 : run.frames;
    undrivenUnresolved += run.driven ? 0 : run.unresolvedFrames;
    if (!run.stillHeld) worstStretch = std::max(worstStretch, run.finalStretch);
    mostMs = std::max(mostMs, run.mostMs);
    mostWork = std::max(mostWork, run.mostWork);
  }
};

int stress(std::uint32_t seed, int frames, Cast cast, Hazards hazards, bool everyScene) {
  Totals all;
  for (; all.frames < frames; ++seed) {
    const RoughRide run = ride(seed, cast, hazards);
    all.add(run);
    if (everyScene || run.faultyFrames > 0 || run.finalStretch >= 0.25 || !run.keepsTheLaws()) {
      std::printf(
          "seed %u: %d vertices, %s, %d frames, %d faulty, %d unresolved, final stretch %.1f%%%s, "
          "energy gained %.1f%%, momentum lost %.1f%%, free fall off by %.1f%%, "
          "mean frame %.1f ms and %.1f Mwork, worst %.1f ms and %.1f Mwork\n",
          seed, run.vertices, run.driven ? "driven" : "undriven", run.frames, run.faultyFrames,
          run.unresolvedFrames, 100 * run.finalStretch, run.stillHeld ? " (still held)" : "",
          100 * run.energyGained, 100 * run.momentumLost, 100 * run.fallError, run.totalMs / run.frames,
          1e-6 * static_cast<double>(run.totalWork) / run.frames, run.mostMs,
          1e-6 * static_cast<double>(run.mostWork));
      std::fflush(stdout);
    }
  }

  const double undrivenShare = static_cast<double>(all.undrivenUnresolved) / std::max(all.undrivenFrames, 1);
  std::printf("%d scenes, %d frames\n", all.scenes, all.frames);
  std::printf("frames with a crossing or a non-finite number: %d\n", all.faulty);
  std::printf("scenes whose energy, momentum or free fall is off by over 1%%: %d\n", all.lawless);
  std::printf("worst frame: %.1f ms, and %.1f Mwork\n", all.mostMs, 1e-6 * static_cast<double>(all.mostWork));
  std::printf("scenes still stretched 25%% after letting go: %d (worst %.1f%%)\n", all.stretched,
              100 * all.worstStretch);
  std::printf("scenes stretched that much by a pin or obstacle that has not let go: %d\n",
              all.stretchedButHeld);
  std::printf("unresolved frames: %.2f%% of all, %.2f%% with nothing driven\n",
              100.0 * all.unresolved / all.frames, 100 * undrivenShare);
  return all.faulty == 0 && all.lawless == 0 && all.stretched == 0 && undrivenShare <= 0.02 ? 0 : 1;
}

std::string briefScene(std::uint32_t seed, bool isDrop) {
  return isDrop ? dropScene(seed) : impactScene(seed);
}

int strikeMany(std::uint32_t seed, int frames, bool drops, bool everyScene) {
  int scenes = 0;
  int failed = 0;
  for (int done = 0; done < frames; ++seed, ++scenes) {
    const Impact impact = strike(briefScene(seed, drops));
    const double gained = drops ? impact.energyOverStart : impact.energyGained;
    done += impact.frames;
    const bool fails = impact.faultyFrames > 0 || impact.unresolvedFrames > 0 || gained > 0.01;
    failed += fails ? 1 : 0;
    if (!fails && !everyScene) continue;
    std::printf("seed %u: %d frames, %d faulty, %d unresolved, energy gained %.1f%%, the most by frame %d\n",
                seed, impact.frames, impact.faultyFrames, impact.unresolvedFrames, 100 * gained,
                drops ? impact.fullestFrame : impact.worstFrame);
    std::fflush(stdout);
  }
  std::printf("%d of %d scenes crossed, jammed or gained over 1%% of their energy\n", failed, scenes);
  return failed == 0 ? 0 : 1;
}

}  // namespace
}  // namespace pleat::test

int main(int argc, char** argv) try {
  CLI::App app("Runs the real-time solver on seeded random scenes.");
  std::uint32_t seed = 1;
  int frames = 1'000'000;
  bool everyScene = false;
  bool print = false;
  bool mixed = false;
  bool plain = false;
  bool blows = false;
  bool drops = false;
  app.add_option("--seed", seed, "The first scene's seed")->capture_default_str();
  app.add_option("--frames", frames, "Stop after the scene that reaches this many")->capture_default_str();
  app.add_flag("--verbose", everyScene, "Report every scene, not only those that fail");
  app.add_flag("--print", print, "Print the first scene's file, without its grab, and stop");
  app.add_flag("--mixed", mixed, "Add cables, soft bodies and rigid ones");
  app.add_flag("--plain", plain, "Leave out touching starts, slivers, fans, mesh floors and far bodies");
  app.add_flag("--blows", blows, "Throw one body at the ground through others, in brief scenes");
  app.add_flag("--drops", drops, "Drop one stiff wire, sheet or shell, in brief scenes")->excludes("--blows");
  CLI11_PARSE(app, argc, argv);
  const auto cast = mixed ? pleat::test::Cast::EveryKind : pleat::test::Cast::Cloth;
  const auto hazards = plain ? pleat::test::Hazards::None : pleat::test::Hazards::Some;
  const bool brief = blows || drops;
  if (!print)
    return brief ? pleat::test::strikeMany(seed, frames, drops, everyScene)
                 : pleat::test::stress(seed, frames, cast, hazards, everyScene);
  std::puts(
      (brief ? pleat::test::briefScene(seed, drops) : pleat::test::randomScene(seed, cast, hazards).json)
          .c_str());
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
