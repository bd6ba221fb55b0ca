#include "overlay.hpp"

#include <algorithm>
#include <cmath>

#include "geometry/bounds.hpp"
#include "geometry/closest.hpp"
#include "json.hpp"
#include "model/rest_shape.hpp"
#include "textbook/dynamics/materials.hpp"

namespace pleat {
namespace {

constexpr int kBoxes = 255;        // Eight levels of a tree. More would hide the scene.
constexpr int kMaxItems = 20'000;  // Of the layers that are made here.

struct Item {
  Vec3d first, second;
  double size = 0;
};
using Items = std::vector<Item>;

Item flatten(const Item& item) { return item; }
Item flatten(const Inspection::Segment& segment) { return {segment[0], segment[1]}; }
Item flatten(const Inspection::Box& box) { return {box.low, box.high}; }
Item flatten(const Inspection::Arrow& arrow) { return {arrow.point, arrow.normal}; }

/// A method also numbers the obstacles' vertices, after the particles. Those are left out.
Vectors placesOf(std::span<const int> vertices, const Vectors& x) {
  Vectors places;
  for (const int vertex : vertices) {
    if (vertex < std::ssize(x)) places.push_back(x[vertex]);
  }
  return places;
}

Items arrowsOf(const std::vector<trace::TracedContact>& touches, const Vectors& x) {
  Items arrows;
  for (const auto& [vertices, weights, normal, strength] : touches) {
    Vec3d sum;
    double weight = 0;
    for (int i = 0; i < 4; ++i) {
      if (vertices[i] >= std::ssize(x)) continue;
      sum += x[vertices[i]] * std::abs(weights[i]);
      weight += std::abs(weights[i]);
    }
    if (weight > 0) arrows.push_back({sum / weight, normal, strength});
  }
  return arrows;
}

Items boxesOf(const std::vector<std::vector<int>>& zones, const Vectors& x) {
  Items boxes;
  for (const std::vector<int>& zone : zones) {
    const Vectors places = placesOf(zone, x);
    Bounds bounds;
    for (const Vec3d& place : places) bounds.add(place);
    if (!places.empty()) boxes.push_back({bounds.low, bounds.high});
  }
  return boxes;
}

/// From each cluster's middle to its vertices.
Items spokesOf(const std::vector<std::vector<int>>& clusters, const Vectors& x) {
  Items spokes;
  for (const std::vector<int>& cluster : clusters) {
    const Vectors places = placesOf(cluster, x);
    Vec3d middle;
    for (const Vec3d& place : places) middle += place / static_cast<double>(places.size());
    for (const Vec3d& place : places) spokes.push_back({middle, place});
  }
  return spokes;
}

/// The response's own if it has recorded any; otherwise elasticity, weight and air together.
Items forcesOf(const Sight& sight) {
  const Vectors& x = sight.current.positions;
  Vectors sums(x.size());
  for (const auto& [vertex, force] : sight.marks.forces) {
    if (vertex < std::ssize(x)) sums[vertex] += force;
  }
  if (sight.marks.forces.empty()) {
    Forces forces = makeForces(sight.model);
    const int frame = sight.current.frame;
    applyConditions(sight.model, conditionsAt(sight.model, frame), frame / sight.model.fps, forces);
    sums = forces.total(x, sight.current.velocities);
  }
  Items arrows;
  for (size_t i = 0; i < x.size(); ++i) {
    if (norm(sums[i]) > 0) arrows.push_back({x[i], unitOrZero(sums[i]), norm(sums[i])});
  }
  return arrows;
}

Items strainsOf(const Model& model, const Vectors& x) {
  Items edges;
  const auto add = [&](const Edge& ends, double rest) {
    if (rest > 0) edges.push_back({x[ends[0]], x[ends[1]], norm(x[ends[1]] - x[ends[0]]) / rest - 1});
  };
  for (const Body& body : model.bodies) {
    for (const Spring& spring : body.springs) add(spring.ends, spring.length);
    if (body.kind == BodyKind::Cloth) {
      for (const auto& [ends, length] : restEdgesOfTriangles(model, body)) add(ends, length);
    } else if (body.kind == BodyKind::Cable) {
      for (const Edge& ends : body.looseEdges)
        add(ends, norm(model.positions[ends[1]] - model.positions[ends[0]]));
    }
  }
  return edges;
}

}  // namespace

json writeOverlay(Inspector& inspector, const Sight& sight, const json& names, std::vector<float>& floats) {
  const auto wants = [&](const char* name) {
    return std::find(names.begin(), names.end(), name) != names.end();
  };
  const trace::TraceEvent& marks = sight.marks;
  const Vectors& x = sight.current.positions;
  const bool lacksContacts = wants("contacts") && marks.contacts.empty();
  Inspection seen =
      inspector.inspect(sight.previous, sight.current,
                        {wants("cells"), wants("boxes"), wants("pairs"), lacksContacts, wants("contours")});
  if (seen.boxes.items.size() > kBoxes) seen.boxes.items.resize(kBoxes);

  floats.clear();
  json layers = json::object();
  const auto put = [&](const char* name, const auto& items, size_t total) {
    if (!wants(name)) return;
    const size_t count = std::min<size_t>(items.size(), kMaxItems);
    layers[name] = {{"first", floats.size()}, {"count", 7 * count}, {"total", total}};
    for (size_t i = 0; i < count; ++i) {
      const auto [a, b, size] = flatten(items[1ULL * i * items.size() / count]);
      for (const double value : {a.x, a.y, a.z, b.x, b.y, b.z, size})
        floats.push_back(static_cast<float>(value));
    }
  };
  const auto putAll = [&](const char* name, const Items& items) { put(name, items, items.size()); };
  put("cells", seen.cells.items, seen.cells.total);
  put("boxes", seen.boxes.items, seen.boxes.total);
  put("pairs", seen.pairs.items, seen.pairs.total);
  put("contours", seen.contours.items, seen.contours.total);
  if (lacksContacts) {
    put("contacts", seen.contacts.items, seen.contacts.total);
  } else {
    putAll("contacts", arrowsOf(marks.contacts, x));
  }
  putAll("active", arrowsOf(marks.active, x));
  put("zones", boxesOf(marks.zones, x), marks.zones.size());
  put("clusters", spokesOf(marks.clusters, x), marks.clusters.size());
  if (wants("forces")) putAll("forces", forcesOf(sight));
  if (wants("strain")) putAll("strain", strainsOf(sight.model, x));
  return layers;
}

}  // namespace pleat
