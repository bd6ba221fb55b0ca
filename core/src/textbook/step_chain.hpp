// One try at a step: the couplings, each round the next, and the integrator at their heart.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "model/solver.hpp"
#include "textbook/dynamics/length_limits.hpp"
#include "textbook/dynamics/rigid_frames.hpp"
#include "textbook/dynamics/runaway.hpp"
#include "textbook/response.hpp"

namespace pleat {

/// Thrown from within a step, and caught by the pipeline.
struct Diverged {
  std::string cause;
};

/// What lasts from step to step.
struct Mechanics {
  Forces forces;
  Mobility mobility;
  RigidFrames frames;
  LengthLimits limits;
  Runaway runaway;
  std::unique_ptr<Integrator> integrator;
  Stepping stepping = Stepping::NewVelocity;
  std::vector<std::unique_ptr<Coupling>> couplings{};

  void throwIfDiverged(const Motion& motion) const;
};

class StepChain final : public Dynamics {
 public:
  /// The step ends at `time`. `held` are the pins on rigid bodies. `detector` may be null without couplings.
  StepChain(Mechanics& mechanics, const Step& step, Detector* detector, double time,
            std::vector<Element> held)
      : mechanics_(mechanics), step_(step), detector_(detector), time_(time), held_(std::move(held)) {}

  Motion advance(const Vectors& x, const Vectors& v, const Terms& terms) override;
  void finish(Motion& motion) override;
  [[nodiscard]] Stepping stepping() const override { return mechanics_.stepping; }

  std::vector<Correction> corrections;     // Of the couplings, as they finished.
  std::vector<std::string_view> warnings;  // Of the last try.
  Vectors change;                          // That the integrator last made to the velocities.
  long long iterations = 0;                // Of the integrator, over all tries.
  double integrateMs = 0;
  double limitMs = 0;

 private:
  Motion integrate(const Vectors& x, const Vectors& v);

  Mechanics& mechanics_;
  const Step& step_;
  Detector* detector_;
  double time_;
  std::vector<Element> held_;
  size_t depth_ = 0;
};

/// Wall time, for benchmarks only.
double nowMs();

}  // namespace pleat
