#pragma once

#include <cstdint>

namespace pleat {

/// How an integrator turns a force into motion within one step, which some responses must allow for.
enum class Stepping : std::uint8_t {
  OldVelocity,    // x += v Δt
  MeanVelocity,   // x += v Δt + ½ a Δt²
  NewVelocity,    // x += v Δt + a Δt²
  Compliant,      // The same, but springs act with their force at the end of the step.
  BackwardEuler,  // That too, by one linear system.
};

constexpr bool isImplicit(Stepping stepping) { return stepping >= Stepping::Compliant; }

}  // namespace pleat
