#include "runtime/inspect.hpp"

#include <algorithm>

#include "textbook/detection/contours.hpp"
#include "textbook/drivers.hpp"
#include "textbook/readings.hpp"
#include "textbook/registry.hpp"

namespace pleat {
namespace {

template <class Item>
Layer<Item> evenSample(const std::vector<Item>& all, int limit) {
  Layer<Item> layer{.total = static_cast<int>(all.size())};
  const long long kept = std::clamp(limit, 0, layer.total);
  for (long long i = 0; i < kept; ++i) layer.items.push_back(all[i * layer.total / kept]);
  return layer;
}

std::vector<Inspection::Box> boxesOf(const std::vector<Region>& regions) {
  std::vector<Inspection::Box> boxes;
  for (const auto& [bounds, level] : regions) {
    const auto& [x, y, z] = bounds.intervals;
    boxes.push_back({{x.low, y.low, z.low}, {x.high, y.high, z.high}, level});
  }
  return boxes;
}

Layer<Inspection::Box> topLevels(std::vector<Inspection::Box> boxes, int limit) {
  const int total = static_cast<int>(boxes.size());
  std::ranges::stable_sort(boxes, {}, &Inspection::Box::level);
  boxes.resize(std::clamp(limit, 0, total));
  return {std::move(boxes), total};
}

Vec3d middleOf(const Primitive& primitive, const Vectors& x) {
  Vec3d sum;
  for (const int corner : primitive.corners()) sum += x[corner];
  return sum / primitive.count;
}

}  // namespace

struct Inspector::Parts {
  const Model& model;
  CollisionMesh mesh = makeCollisionMesh(model);
  std::string broadId = model.solver.broadPhase.value_or(std::string(defaultId("broadPhase")));
  std::unique_ptr<BroadPhase> cells =
      broadPhase(broadId == "octree" || broadId == "sorted-cells" ? broadId : "spatial-hash");
  std::unique_ptr<BroadPhase> boxes = broadPhase(broadId == "bvh-kdop" ? broadId : "bvh");
  Detector detector{mesh, broadPhase(broadId), narrowPhase()};

  [[nodiscard]] std::unique_ptr<BroadPhase> broadPhase(const std::string& id) const {
    const Method& method = *findMethod(id);
    return std::get<BroadPhaseRole>(method.role).make(optionsOf(method, model), mesh);
  }

  [[nodiscard]] std::unique_ptr<NarrowPhase> narrowPhase() const {
    const Method& method = *findMethod(defaultId("narrowPhase"));
    return std::get<NarrowPhaseRole>(method.role).make(optionsOf(method, model));
  }

  [[nodiscard]] Vectors verticesIn(const State& state) const {
    Vectors x = state.positions;
    std::ranges::copy(obstaclesAt(model, mesh, state), std::back_inserter(x));
    return x;
  }

  std::vector<Inspection::Segment> pairs(const Sweep& sweep) {
    std::vector<Inspection::Segment> segments;
    for (const auto& [a, b] : detector.candidates(sweep)) {
      segments.push_back({middleOf(mesh.primitives[a], sweep.x1), middleOf(mesh.primitives[b], sweep.x1)});
    }
    return segments;
  }

  // A frame is many steps, so the straight motion over it meets things that the solver's never did. Only the
  // end of it is sure.
  std::vector<Inspection::Arrow> contacts(const Vectors& x) {
    std::vector<Inspection::Arrow> arrows;
    for (const Contact& contact : detector.proximities(x, kRestingReach))
      arrows.push_back({midpointOf(contact, x), contact.normal});
    return arrows;
  }

  std::vector<Inspection::Segment> contours(const Vectors& x) {
    std::vector<Inspection::Segment> segments;
    const Contours found = traceContours(mesh, detector.intersections(x), x);
    for (const auto& [a, b] : found.segments)
      segments.push_back({found.points[a].place, found.points[b].place});
    return segments;
  }
};

Inspector::Inspector(const Model& model) : parts_(new Parts{model}) {}
Inspector::~Inspector() = default;

Inspection Inspector::inspect(const State& previous, const State& current, const Layers& layers) {
  const Vectors x0 = parts_->verticesIn(previous);
  const Vectors x1 = parts_->verticesIn(current);
  const Sweep sweep{parts_->mesh, x0, x1};
  if (layers.pairs || layers.contacts || layers.contours) parts_->detector.beginStep(x1);
  Inspection seen;
  if (layers.cells) seen.cells = evenSample(boxesOf(parts_->cells->regions(sweep)), layers.limit);
  if (layers.boxes) seen.boxes = topLevels(boxesOf(parts_->boxes->regions(sweep)), layers.limit);
  if (layers.pairs) seen.pairs = evenSample(parts_->pairs(sweep), layers.limit);
  if (layers.contacts) seen.contacts = evenSample(parts_->contacts(x1), layers.limit);
  if (layers.contours) seen.contours = evenSample(parts_->contours(x1), layers.limit);
  return seen;
}

}  // namespace pleat
