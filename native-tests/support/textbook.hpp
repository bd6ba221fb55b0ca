// Running scenes and single methods in tests and benchmarks.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/runner.hpp"
#include "textbook/registry.hpp"

namespace pleat::test {

using Overrides = std::vector<std::string>;

/// Throws with the loader's message if the scene is refused.
Runner start(std::string_view json, const Overrides& overrides = {});

/// Throws if the run diverges. Returns the last report, with the most contacts and any failure of all.
FrameReport advance(Runner& runner, int frames);

/// Kinetic, elastic and gravitational.
double energy(const Runner& runner);
Vec3d momentum(const Runner& runner);

/// A scene with no gravity and no response: a pinned particle, then `count` free ones along x on springs.
std::string chainScene(int count, double mass, double stiffness, double spacing);

std::vector<std::string> idsClaiming(std::string_view role, Claim claim);

template <class Role, class... Context>
auto makeMethod(std::string_view id, const OptionValues& values = {}, const Context&... context) {
  const Method& method = *findMethod(id);
  return std::get<Role>(method.role).make({method.parameters, values}, context...);
}

}  // namespace pleat::test
