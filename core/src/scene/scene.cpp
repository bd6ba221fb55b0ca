#include "scene/scene.hpp"

#include <algorithm>
#include <cmath>
#include <new>
#include <nlohmann/json.hpp>
#include <ranges>
#include <set>

#include "base/capacity.hpp"
#include "geometry/bounds.hpp"
#include "io/json_text.hpp"
#include "io/text.hpp"
#include "model/crossings.hpp"
#include "model/rest_shape.hpp"
#include "scene/document.hpp"
#include "scene/format.hpp"
#include "scene/parts.hpp"
#include "scene/touching_start.hpp"
#include "scene/untangling.hpp"
#include "scene/validate.hpp"
#include "scene/working_free.hpp"
#include "textbook/registry.hpp"

namespace pleat {
namespace {

/// Gathers the faults of parts that can be read apart, so that one attempt shows the user several.
class Faults {
 public:
  template <class Read>
  void attempt(const Read& read) {
    if (count_ >= limits::kFaults) return;
    try {
      read();
    } catch (const Fault& fault) {
      lines_ += (count_++ == 0 ? "" : "\n") + std::string(fault.what());
    }
  }

  void throwIfAny() const {
    if (count_ > 0) throw Fault(lines_);
  }

 private:
  std::string lines_;
  int count_ = 0;
};

void readWorld(const Field& root, Model& model) {
  model.name = root["name"].textOr("");
  model.description = root["description"].textOr("");
  model.gravity = root["gravity"].vectorOr(model.gravity);
  model.fps = root["fps"].numberOr(model.fps);
  model.duration = root["duration"].numberOr(model.duration);
  const double frames = std::round(model.duration * model.fps);
  if (frames > limits::kFrames) {
    root["duration"].fail("at " + brief(model.fps) + " fps this makes " + brief(frames) +
                          " frames; the limit is " + std::to_string(limits::kFrames));
  }
}

void readContact(const Field& field, Model& model) {
  field.refuseUnknownKeys();
  model.thickness = field["thickness"].numberOr(model.thickness);
  model.friction = field["friction"].numberOr(model.friction);
  model.restitution = field["restitution"].numberOr(model.restitution);
}

BodyKind readKind(const Field& body) { return static_cast<BodyKind>(body.typeIndex()); }

}  // namespace

void addBody(const Field& field, Loading& loading) {
  constexpr std::array kReaders{addCloth, addCable, addSprings, addSoft, addRigid};
  kReaders[static_cast<size_t>(readKind(field))](field, loading);
}

void inspectBody(const Field& field, MeshBudget& budget) {
  if (readKind(field) == BodyKind::Cloth && field["grid"])
    budget.spend(field["grid"], readGrid(field["grid"]).vertexCount(), 0);
}

void checkResolution(const Field& thickness, const Model& model) {
  double size = 0;
  for (const Body& body : model.bodies) size = std::max(size, sizeOf(model, body));
  const double least = size * limits::kThicknessPerExtent;
  if (model.thickness >= least * (1 - 1e-5)) return;  // The figure that the message prints must pass.
  thickness.fail(brief(model.thickness) + " m is too thin for floats to resolve in a body " + brief(size) +
                 " m across; use at least " + brief(least) +
                 R"(, or give a "scale" if a mesh is not in metres)");
}

namespace {

/// By their vertex numbers, since a face's own number changes when polygons are split or faces dropped.
std::string nameFaces(const Body& body, const std::vector<Edge>& crossing, bool withItself) {
  constexpr size_t kMaxNamed = 8;
  std::set<int> faces;
  for (const auto& [ours, theirs] : crossing) faces.insert({ours, withItself ? theirs : ours});
  faces.erase(faces.lower_bound(static_cast<int>(body.faces.size())), faces.end());
  std::string text;
  for (const int face : faces | std::views::take(kMaxNamed)) {
    const auto [a, b, c] = body.faces[face];
    text += (text.empty() ? " at the faces with vertices " : ", ") + std::to_string(a) + "-" +
            std::to_string(b) + "-" + std::to_string(c);
  }
  return faces.size() > kMaxNamed ? text + " and " + std::to_string(faces.size() - kMaxNamed) + " more"
                                  : text;
}

Crossings crossingsAtStart(const Model& model) {
  State start{.positions = model.positions};
  for (const Obstacle& obstacle : model.obstacles) start.obstaclePoses.push_back(obstacle.keyframes.at(0));
  return CrossingTest(model).count(start);
}

void warnOfUncleanStart(const Crossings& found, Scene& scene) {
  const Model& model = scene.model;
  constexpr size_t kMaxListed = 10;
  for (const auto& [body, other, otherIsObstacle, tally] : found.pairs | std::views::take(kMaxListed)) {
    const std::string whom = otherIsObstacle ? model.obstacles[other].name
                             : other == body ? "itself"
                                             : model.bodies[other].name;
    const std::string how = tally.crossing == 0
                                ? "touching " + whom + " with no gap"
                                : (otherIsObstacle ? "inside or through " : "through ") + whom + " (" +
                                      counted(tally.crossing, "crossing", "crossings") + ")";
    scene.warnings.push_back(
        model.bodies[body].name + ": starts " + how +
        nameFaces(model.bodies[body], tally.elements, !otherIsObstacle && other == body) +
        "; crossings are ruled out only from a clean start" +
        (tally.elements.empty() || model.solver.untangle ? "" : ", but solver.untangle may remove them"));
  }
  if (found.pairs.size() > kMaxListed)
    scene.warnings.push_back(counted(std::ssize(found.pairs) - static_cast<long long>(kMaxListed),
                                     "more pair starts", "more pairs start") +
                             " touching or crossed");
}

Scene readScene(const Field& root, const LoadOptions& options, std::vector<std::string>* hints) {
  Loading loading{options, hints};
  Model& model = loading.scene.model;
  // Another version may have other keys, so nothing else is worth reporting.
  if (root["version"]) static_cast<void>(root["version"].integer());

  Faults faults;
  faults.attempt([&] { root.refuseUnknownKeys(); });
  faults.attempt([&] { static_cast<void>(root["version"].integer()); });
  faults.attempt([&] { readWorld(root, model); });
  faults.attempt([&] { readContact(root["contact"], model); });
  faults.attempt([&] { readSolver(root["solver"], model); });
  faults.attempt([&] {
    for (const Field& obstacle : root["obstacles"].items(limits::kBodies)) {
      faults.attempt([&] { addObstacle(obstacle, loading); });
    }
  });
  faults.attempt([&] {
    const std::vector<Field> bodies = root["bodies"].items(limits::kBodies);
    if (bodies.empty()) root["bodies"].fail("must list at least one body");
    for (const Field& body : bodies) inspectBody(body, loading.bodyBudget);
    for (const Field& body : bodies) faults.attempt([&] { addBody(body, loading); });
  });
  faults.attempt([&] {
    if (root["wind"]) model.wind = readWind(root["wind"]);
  });
  faults.throwIfAny();
  shrinkToFit(model.positions, model.velocities, model.masses, model.radii);

  // These refer to what was read above.
  for (const Field& join : root["joins"].items()) addJoins(join, model);
  readEvents(root["events"], model);
  std::ranges::move(validate(model), std::back_inserter(loading.scene.warnings));
  if (isRealtime(model.solver)) {
    checkResolution(root["contact"]["thickness"], model);
    partTouchingBodies(model, 0);
  }
  Crossings found = crossingsAtStart(model);
  if (isRealtime(model.solver) && workClothFree(found, model, loading.scene.warnings))
    found = crossingsAtStart(model);
  if (isRealtime(model.solver) && untangleCloth(found, model, loading.scene.warnings))
    found = crossingsAtStart(model);
  bindPinsAnew(model);
  warnOfUncleanStart(found, loading.scene);
  finishUvMaps(loading);
  return std::move(loading.scene);
}

Error inFile(const std::string& fileName, const Fault& fault) {
  const std::string prefix = fileName + ": ";
  std::string message = prefix;
  for (const char c : std::string_view(fault.what())) {
    message += c;
    if (c == '\n') message += prefix;
  }
  return {message};
}

}  // namespace

Result<Scene> loadScene(std::string_view json, const LoadOptions& options, std::vector<std::string>* hints) {
  try {
    nlohmann::json root = parseJson(json);
    if (!root.is_object()) throw Fault(R"(a scene must be a JSON object with "version" and "bodies")");
    for (const std::string& assignment : options.overrides) applyOverride(root, assignment);
    inlineMeshes(root, options.meshes);
    Scene scene = readScene({&root, "", &sceneForm()}, options, hints);
    nameParts(root);
    scene.document = std::make_shared<const nlohmann::json>(std::move(root));
    return scene;
  } catch (const Fault& fault) {
    return inFile(options.fileName, fault);
  } catch (const std::bad_alloc&) {
    return Error{options.fileName + ": there is not enough memory for this scene"};
  }
}

std::string documentText(const Scene& scene) {
  // An override may hold bytes that are not UTF-8.
  return scene.document->dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

int frameCount(const Model& model) { return static_cast<int>(std::round(model.duration * model.fps)); }

}  // namespace pleat
