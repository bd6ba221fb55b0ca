#include "trace_events.hpp"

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

json describeEvents(std::span<const trace::TraceEvent> events, bool whole) {
  json list = json::array();
  for (const trace::TraceEvent& event : events) {
    json& entry = list.emplace_back();
    entry["stage"] = event.stage;
    entry["iteration"] = event.iteration;
    entry["residual"] = event.residual ? json(*event.residual) : json();
    entry["numbers"] = event.numbers;
    if (!whole) continue;
    entry["positions"] = event.positions;
    entry["contacts"] = describeTouches(event.contacts);
    entry["active"] = describeTouches(event.active);
    entry["forces"] = event.forces;
    entry["zones"] = event.zones;
    entry["clusters"] = event.clusters;
  }
  return list;
}

trace::TraceEvent latestOf(std::span<const trace::TraceEvent> events) {
  trace::TraceEvent latest;
  for (auto event = events.rbegin(); event != events.rend(); ++event) {
    const auto inherit = [&](auto member) {
      if ((latest.*member).empty()) latest.*member = (*event).*member;
    };
    inherit(&trace::TraceEvent::positions);
    inherit(&trace::TraceEvent::contacts);
    inherit(&trace::TraceEvent::active);
    inherit(&trace::TraceEvent::forces);
    inherit(&trace::TraceEvent::zones);
    inherit(&trace::TraceEvent::clusters);
    if (event->stage == trace::kStart) break;
  }
  return latest;
}

State stateAt(const Model& model, const trace::TraceEvent& event, const State& state) {
  State moved = state;
  if (event.positions.size() < state.positions.size()) return moved;
  std::copy_n(event.positions.begin(), moved.positions.size(), moved.positions.begin());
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
