#include "shots.hpp"

#include <algorithm>
#include <numeric>

#include "json.hpp"

namespace pleat {
namespace {

json describeTouches(const std::vector<trace::Touch>& touches) {
  json list = json::array();
  for (const auto& [vertices, weights, normal, strength] : touches) {
    list.push_back(
        {{"vertices", vertices}, {"weights", weights}, {"normal", normal}, {"strength", strength}});
  }
  return list;
}

}  // namespace

json describeShots(std::span<const trace::Shot> shots, bool whole) {
  json list = json::array();
  for (const trace::Shot& shot : shots) {
    json& entry = list.emplace_back();
    entry["stage"] = shot.stage;
    entry["iteration"] = shot.iteration;
    entry["residual"] = shot.residual ? json(*shot.residual) : json();
    entry["numbers"] = shot.numbers;
    if (!whole) continue;
    entry["positions"] = shot.positions;
    entry["contacts"] = describeTouches(shot.contacts);
    entry["active"] = describeTouches(shot.active);
    entry["forces"] = shot.forces;
    entry["zones"] = shot.zones;
    entry["clusters"] = shot.clusters;
  }
  return list;
}

trace::Shot latestOf(std::span<const trace::Shot> shots) {
  trace::Shot latest;
  for (auto shot = shots.rbegin(); shot != shots.rend(); ++shot) {
    const auto inherit = [&](auto member) {
      if ((latest.*member).empty()) latest.*member = (*shot).*member;
    };
    inherit(&trace::Shot::positions);
    inherit(&trace::Shot::contacts);
    inherit(&trace::Shot::active);
    inherit(&trace::Shot::forces);
    inherit(&trace::Shot::zones);
    inherit(&trace::Shot::clusters);
    if (shot->stage == trace::kStart) break;
  }
  return latest;
}

State stateAt(const Model& model, const trace::Shot& shot, const State& state) {
  State moved = state;
  if (shot.positions.size() < state.positions.size()) return moved;
  std::copy_n(shot.positions.begin(), moved.positions.size(), moved.positions.begin());
  // The real-time solver records all of a ball's particles at its centre.
  for (const Body& body : model.bodies) {
    const auto ball = std::span(moved.positions).subspan(body.firstParticle, body.particleCount);
    if (!body.rigid || ball.front() != ball.back()) continue;
    const auto before = std::span(state.positions).subspan(body.firstParticle, body.particleCount);
    const Vec3d centre =
        std::accumulate(before.begin(), before.end(), Vec3d{}) / static_cast<double>(before.size());
    for (std::size_t i = 0; i < ball.size(); ++i) ball[i] += before[i] - centre;
  }
  return moved;
}

}  // namespace pleat
