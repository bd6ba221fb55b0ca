#include "probes.hpp"

#include <cmath>
#include <stdexcept>

#include "base/trace.hpp"
#include "geometry/closest.hpp"
#include "geometry/exact/surface.hpp"
#include "json.hpp"
#include "textbook/broad_phases/grid.hpp"
#include "textbook/broad_phases/pair_tracker.hpp"
#include "textbook/detection/contours.hpp"
#include "textbook/drivers.hpp"
#include "textbook/dynamics/integrator.hpp"
#include "textbook/dynamics/jacobian.hpp"
#include "textbook/dynamics/materials.hpp"
#include "textbook/registry.hpp"

namespace pleat {
namespace {

/// The method that `question.method` names, with `question.options`.
template <class Role, class... Context>
auto methodOf(const json& question, const Context&... context) {
  const Method* method = findMethod(question.at("method").get<std::string>());
  if (!method) throw std::invalid_argument("there is no method " + question.at("method").dump());
  OptionValues values;
  const json options = question.value("options", json::object());
  for (const auto& [name, value] : options.items()) {
    values[name] =
        value.is_boolean() ? OptionValue(value.template get<bool>()) : value.template get<double>();
  }
  return std::get<Role>(method->role).make({method->parameters, values}, context...);
}

json spectrum(const Model& model, const State& state) {
  constexpr int kRounds = 4000;
  Mobility mobility(model.masses, model.masses.size());
  for (const Pin& pin : model.pins) {
    for (const int particle : pin.particles) mobility.setFreedom(particle, Mobility::kHeld);
  }
  LinearSystem stiffness;
  stiffness.reset(mobility.size());
  differentiate(makeForces(model), state.positions, state.velocities, {.byPosition = -1},
                [&](int i, int j, const auto& block) { stiffness.add(i, j, block()); });

  // Multiplying by M⁻¹K again and again leaves the mode with the greatest ω².
  Vectors mode(mobility.size());
  for (int i = 0; i < mobility.size(); ++i) mode[i] = Vec3d{1, 1, 1} * (i % 2 == 0 ? 1.0 : -1.0);
  double growth = 0;
  for (int round = 0; round < kRounds; ++round) {
    Vectors next(mode.size());
    growth = 0;
    for (int i = 0; i < mobility.size(); ++i) {
      for (const auto& [j, block] : stiffness.rows[i]) next[i] += block * mode[j];
    }
    next = mobility.respond(next);
    for (const Vec3d& entry : next) growth = std::max(growth, norm(entry));
    if (growth == 0) break;
    mode = addScaled(Vectors(mode.size()), next, 1 / growth);
  }
  json blocks = json::array();
  for (int i = 0; i < mobility.size(); ++i) {
    for (const LinearSystem::Block& block : stiffness.rows[i]) blocks.push_back({i, block.column});
  }
  return {{"omega", std::sqrt(growth)}, {"mode", mode}, {"blocks", blocks}};
}

json cells(const json& question) {
  std::vector<CellEntry> entries;
  for (const auto& [x, y, primitive] : question.at("entries").get<std::vector<std::array<int, 3>>>()) {
    entries.push_back({{0, {x, y, 0}}, primitive});
  }
  const CollisionMesh nothing;
  const auto method = methodOf<BroadPhaseRole>(question, nothing);
  json buckets = json::array();
  int begin = 0;
  for (const int end : dynamic_cast<GridPhase&>(*method).gather(entries)) {
    const auto bucket = std::span(entries).subspan(begin, end - begin);
    json held = json::array();
    json pairs = json::array();
    for (const CellEntry& entry : bucket)
      held.push_back({entry.cell.index[0], entry.cell.index[1], entry.primitive});
    visitCellmates(bucket, [&](int a, int b) { pairs.push_back({std::min(a, b), std::max(a, b)}); });
    if (!bucket.empty()) buckets.push_back({{"entries", held}, {"pairs", pairs}});
    begin = end;
  }
  return buckets;
}

json detect(const Model& model, const State& state, const json& question) {
  const CollisionMesh mesh = makeCollisionMesh(model);
  Vectors x = state.positions;
  std::ranges::copy(obstaclesAt(model, mesh, state), std::back_inserter(x));
  const double reach = question.value("reach", 1.0);
  const Sweep sweep{mesh, x, x, reach};
  Detector detector(mesh, methodOf<BroadPhaseRole>(question, mesh),
                    methodOf<NarrowPhaseRole>({{"method", defaultId("narrowPhase")}}));
  json found = json::array();
  json contacts;
  for (int step = 0; step < question.value("steps", 1); ++step) {
    detector.beginStep(x);
    contacts = json::array();
    for (const Contact& contact : detector.proximities(x, reach)) contacts.push_back(contact.vertices);
    found.push_back(contacts.size());
  }
  const BroadPhaseCounts counts = detector.broadCounts();
  json regions = json::array();
  for (const auto& [bounds, level] : methodOf<BroadPhaseRole>(question, mesh)->regions(sweep)) {
    const auto& [a, b, c] = bounds.intervals;
    regions.push_back({Vec3d{a.low, b.low, c.low}, Vec3d{a.high, b.high, c.high}, level});
  }
  return {{"tests", counts.tests}, {"stored", counts.stored}, {"found", found},
          {"contacts", contacts},  {"regions", regions},      {"pairs", detector.candidates(sweep)}};
}

json contours(const Model& model, const json& question) {
  const CollisionMesh mesh = makeCollisionMesh(model);
  const auto x = question.at("positions").get<Vectors>();
  if (x.size() != mesh.rest.size()) throw std::invalid_argument("the positions are not those of the scene");
  Detector detector(mesh, methodOf<BroadPhaseRole>({{"method", defaultId("broadPhase")}}, mesh),
                    methodOf<NarrowPhaseRole>({{"method", defaultId("narrowPhase")}}));
  const Contours found = traceContours(mesh, detector.intersections(x), x);
  json segments = json::array();
  for (const auto& [a, b] : found.segments)
    segments.push_back({found.points[a].place, found.points[b].place});
  return {{"length", found.length()}, {"segments", segments}};
}

/// The audit passes over a body that may cross itself. This counts those crossings by the same exact test,
/// and gives the line along which each pair of triangles cut each other.
json selfCrossings(const Model& model, const State& state, const json& question) {
  const Vectors& x = state.positions;
  long long count = 0;
  std::vector<float> ends;
  for (const size_t number : question.at("bodies").get<std::vector<size_t>>()) {
    const std::vector<Triangle>& triangles = model.bodies.at(number).triangles;
    const exact::Surface surface(x, triangles);
    const exact::Tally tally = surface.meetings(surface, joinedParticles(model));
    count += tally.crossing;
    for (const Edge& pair : tally.elements) {
      Vectors points;
      for (const int side : {0, 1}) {
        const Triangle& edges = triangles[pair[side]];
        const auto& [a, b, c] = triangles[pair[1 - side]];
        for (int k = 0; k < 3; ++k) {
          const Vec3d& from = x[edges[k]];
          const Vec3d& to = x[edges[(k + 1) % 3]];
          if (const auto hit = segmentThroughTriangle(from, to, x[a], x[b], x[c]))
            points.push_back(from + (to - from) * hit->t);
        }
      }
      if (points.empty()) continue;
      for (const Vec3d& end : {points.front(), points.back()}) {
        for (int axis = 0; axis < 3; ++axis) ends.push_back(static_cast<float>(end[axis]));
      }
    }
  }
  return {{"count", count}, {"ends", ends}};
}

json narrow(const json& question) {
  const auto method = methodOf<NarrowPhaseRole>(question);
  const Features features =
      question.at("features") == "edge-edge" ? Features::EdgeEdge : Features::VertexFace;
  json answers = json::array();
  for (const auto& [start, end] : question.at("motions").get<std::vector<std::array<FourPoints, 2>>>()) {
    const trace::Recording recording;
    const std::optional<Impact> impact =
        method->test({features, start, end, question.value("thickness", 0.0)});
    const Closest nearest = closest(features, end);
    answers.push_back({{"time", impact ? json(impact->time) : json()},
                       {"tried", recording.tried},
                       {"distance", nearest.distance},
                       {"weights", impact ? impact->weights : nearest.weights},
                       {"volume", coplanarity(end, end)[0]}});
  }
  return answers;
}

json descend(const Model& model, const State& state, const json& question) {
  PairTracker tracker(makeCollisionMesh(model));
  json answers = json::array();
  for (const Pair& pair : question.at("pairs").get<std::vector<Pair>>()) {
    if (std::min(pair.first, pair.second) < 0 ||
        std::max(pair.first, pair.second) >= std::ssize(tracker.segments()))
      throw std::invalid_argument("there is no such segment");
    const double distance = tracker.distance(pair, state.positions);
    tracker.tests = 0;
    const Pair next = tracker.descend(pair, state.positions).pair;
    answers.push_back({{"distance", distance}, {"next", next}, {"tests", tracker.tests}});
  }
  return answers;
}

}  // namespace

json probe(const Model& model, const State& state, const json& question) {
  const std::string name = question.at("probe");
  if (name == "spectrum") return spectrum(model, state);
  if (name == "cells") return cells(question);
  if (name == "morton") return mortonCode(question.at("cell").get<std::array<int, 2>>());
  if (name == "detect") return detect(model, state, question);
  if (name == "contours") return contours(model, question);
  if (name == "selfCrossings") return selfCrossings(model, state, question);
  if (name == "narrow") return narrow(question);
  if (name == "descend") return descend(model, state, question);
  throw std::invalid_argument("there is no probe " + name);
}

}  // namespace pleat
