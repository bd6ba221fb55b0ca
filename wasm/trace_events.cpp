#include "trace_events.hpp"

#include <algorithm>

#include "io/exports/pose_track.hpp"
#include "json.hpp"

namespace pleat {
namespace {

json describeTouches(const std::vector<trace::TracedContact>& touches) {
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
  for (std::size_t k = 0; k < model.bodies.size(); ++k) {
    const Body& body = model.bodies[k];
    if (!body.rigid) continue;
    // The real-time solver records all of a ball's particles at its centre.
    Transform& pose = moved.rigids[k].pose;
    const auto own = std::span(moved.positions).subspan(body.firstParticle, body.particleCount);
    if (own.front() == own.back()) {
      const Vec3d shift = own.front() - pose.translation;
      pose.translation += shift;
      for (std::size_t i = 0; i < own.size(); ++i) own[i] = state.positions[body.firstParticle + i] + shift;
    } else {
      pose = PoseFinder(body.triangles, model.positions, body.rigid->centre).at(moved.positions);
    }
  }
  return moved;
}

}  // namespace pleat
