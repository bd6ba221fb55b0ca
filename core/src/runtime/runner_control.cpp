// The members of Runner that change what the scene is made of, or take it to another moment.
#include <algorithm>
#include <new>
#include <set>

#include "geometry/quaternion.hpp"
#include "io/text.hpp"
#include "model/archive.hpp"
#include "runtime/clearance.hpp"
#include "runtime/edit.hpp"
#include "runtime/names.hpp"
#include "runtime/runner.hpp"
#include "runtime/saved_run.hpp"
#include "runtime/steering.hpp"

namespace pleat {
namespace {

/// The refusal, if `action` throws one. `what` follows "cannot".
std::optional<Error> attempt(const std::string& what, const std::function<void()>& action) {
  try {
    action();
    return std::nullopt;
  } catch (const Fault& fault) {
    return Error{"cannot " + what + ": " + fault.what()};
  } catch (const std::bad_alloc&) {
    return Error{"cannot " + what + ": there is not enough memory"};
  }
}

Vec3d checkedVector(const Vector3& numbers, const std::string& what) {
  if (!std::ranges::all_of(numbers, isInRange)) throw Fault(mustBeInRange(what));
  return {numbers[0], numbers[1], numbers[2]};
}

void archiveScene(Archive& archive, Scene& scene) {
  std::string document = archive.isReading() ? "" : documentText(scene);
  archive(scene.model, document);
  scene.uvMaps.resize(scene.model.bodies.size());
  for (UvMap& map : scene.uvMaps) archive(map.uvs, map.triangles);
  if (archive.isReading())
    scene.document = std::make_shared<const nlohmann::json>(nlohmann::json::parse(document));
}

}  // namespace

std::optional<Error> Runner::edit(const std::string& what, const std::function<void(Edit&)>& change) {
  return attempt(what, [&] {
    if (!divergence_.empty()) throw Fault("the run has diverged; reset it, or restore a state");
    keepLoaded();
    Edit draft(*scene_, state(), grab_, options_);
    change(draft);
    auto scene = std::make_unique<Scene>(draft.finish());
    const Model& next = scene->model;
    std::unique_ptr<Solver> solver;
    try {
      requireClearance(next, draft.state, draft.changes);
      solver = solver_->successor(next, draft.state, draft.changes);
    } catch (const Clash& clash) {
      const auto [stayer, comer] = std::ranges::minmax({clash.part, clash.other}, {},
                                                       [&](int part) { return draft.changes[part].cohort; });
      throw Fault(quote(nameOfPart(comer, next)) + " would be across " +
                  (comer == stayer ? "itself" : quote(nameOfPart(stayer, next))));
    }
    grab_ = draft.grab;
    adopt(std::move(scene), std::move(solver));
    addWarnings(scene_->warnings);
  });
}

std::optional<Error> Runner::grab(const Name& body, int vertex, const Vector3& target) {
  int first = 0;
  const std::optional<Error> error = attempt("grab " + describeName(body), [&] {
    const int number = findBody(body, model());
    const auto count = std::ssize(model().bodies[number].particleOfVertex);
    if (vertex < 0 || vertex >= count)
      throw Fault("it has " + counted(count, "vertex", "vertices") + ", and none of number " +
                  std::to_string(vertex));
    for (int k = 0; k < number; ++k) first += static_cast<int>(model().bodies[k].particleOfVertex.size());
  });
  return error ? error : takeHold({first + vertex, target});
}

Result<AddedNames> Runner::add(std::string_view partsJson, const Meshes& meshes) {
  AddedNames names;
  if (auto error = edit("add", [&](Edit& draft) { names = draft.add(partsJson, meshes); })) return *error;
  return names;
}

std::optional<Error> Runner::remove(const Name& name) {
  return edit("remove " + describeName(name), [&](Edit& draft) { draft.remove(name); });
}

Result<std::string> Runner::attach(const Name& body, std::string_view pinJson) {
  std::string name;
  const auto change = [&](Edit& draft) { name = draft.attach(body, pinJson); };
  if (auto error = edit("attach a pin to " + describeName(body), change)) return *error;
  return name;
}

std::optional<Error> Runner::set(const std::string& path, const std::string& value) {
  const std::string what = "set " + quote(path);
  std::string numbered;
  bool isDone = false;
  const std::optional<Error> error = attempt(what, [&] {
    numbered = numberedPath(path, model());
    keepLoaded();
    isDone = steerCondition(numbered, value, state().frame, *scene_);
  });
  return error || isDone ? error : edit(what, [&](Edit& draft) { draft.set(numbered, value); });
}

std::optional<Error> Runner::setVelocity(const Name& body, const Vector3& velocity) {
  return edit("set the velocity of " + describeName(body),
              [&](Edit& draft) { draft.setVelocity(body, checkedVector(velocity, "the velocity")); });
}

std::optional<Error> Runner::teleport(const RigidPose& move, std::span<const Name> names) {
  return edit("teleport", [&](Edit& draft) {
    const std::optional<Transform> turn = fromQuaternion(move.quaternion);
    if (!turn) throw Fault("the quaternion must be finite, and not zero");
    draft.teleport({turn->axes, checkedVector(move.position, "the translation")}, names);
  });
}

void Runner::forgetCutJoins() {
  constexpr double kPeriod = 0.25;  // s between attempts.
  if (state().frame % std::max(static_cast<int>(kPeriod * model().fps), 1) != 0) return;
  std::set<std::string> names;
  for (const Join& join : model().joins) {
    if (join.isCut) names.insert(join.name);
  }
  // A refusal means that there is no room yet.
  for (const std::string& name : names) edit("", [&](Edit& draft) { draft.forgetJoins(name); });
}

void Runner::keepLoaded() {
  if (!loaded_) loaded_ = std::make_unique<Scene>(*scene_);
}

void Runner::reset() {
  const Scene& start = loaded_ ? *loaded_ : *scene_;
  std::unique_ptr<Solver> solver = makeSolver_(start.model);
  warnings_ = start.warnings;
  grab_.reset();
  divergence_.clear();
  adopt(std::move(loaded_ ? loaded_ : scene_), std::move(solver));
}

std::uint64_t Runner::fingerprint() {
  if (!fingerprint_) {
    Archive archive;
    archiveScene(archive, loaded_ ? *loaded_ : *scene_);
    fingerprint_ = checksumOf(archive.written());
  }
  return *fingerprint_;
}

std::string Runner::save() {
  Archive archive = beginSavedRun(fingerprint());
  archiveScene(archive, *scene_);
  archive(grab_, warnings_, divergence_, *solver_);
  return endSavedRun(std::move(archive));
}

std::optional<Error> Runner::restore(std::string_view bytes) {
  return attempt("restore", [&] {
    Archive archive = openSavedRun(bytes, fingerprint());
    keepLoaded();
    auto scene = std::make_unique<Scene>(Scene{.model = {.solver = model().solver}});
    archiveScene(archive, *scene);
    std::unique_ptr<Solver> solver = makeSolver_(scene->model);
    std::optional<Grab> held;
    std::vector<std::string> warnings;
    std::string divergence;
    archive(held, warnings, divergence, *solver);
    grab_ = held;
    warnings_ = std::move(warnings);
    divergence_ = std::move(divergence);
    adopt(std::move(scene), std::move(solver));
  });
}

}  // namespace pleat
