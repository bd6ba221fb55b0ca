#include "runtime/edit.hpp"

#include <algorithm>
#include <utility>

#include "geometry/bounds.hpp"
#include "io/json_text.hpp"
#include "io/text.hpp"
#include "model/crossings.hpp"
#include "model/editing.hpp"
#include "runtime/clearance.hpp"
#include "runtime/names.hpp"
#include "scene/document.hpp"
#include "scene/format.hpp"
#include "scene/validate.hpp"
#include "textbook/registry.hpp"

namespace pleat {
namespace {

int bodyAt(const SurfacePoint& end, const Model& model) { return bodyOf(model, end.particles[0]); }

/// A joined ball collides as its faces, and a free one as a true sphere, which is a little larger. And the
/// faces at a join may cross. So a join that is removed lingers, too weak to matter, until there is room.
void cut(Join& join) {
  join.isCut = true;
  join.stiffness = kStiffness.least;
}

/// A `box` is in the present world, where a scene file's would be in that of the start.
void boxToVertices(nlohmann::json& pin, const Body& body, const State& state) {
  if (!pin.contains("box")) return;
  const Field box(&pin["box"], "box");
  const Bounds bounds = padded({box.item(0).vector(), box.item(1).vector()}, 1e-9);
  std::vector<int> vertices;
  for (int vertex = 0; vertex < std::ssize(body.particleOfVertex); ++vertex) {
    if (bounds.contains(state.positions[body.particleOfVertex[vertex]])) vertices.push_back(vertex);
  }
  if (vertices.empty()) return;  // It holds only inner nodes of a soft body.
  pin.erase("box");
  pin["vertices"] = vertices;
}

}  // namespace

Edit::Edit(const Scene& scene, State now, std::optional<Grab> held, const LoadOptions& options)
    : state(std::move(now)),
      grab(held),
      changes(scene.model.bodies.size() + scene.model.obstacles.size()),
      loading_{options, nullptr, {.model = scene.model, .uvMaps = scene.uvMaps}},
      document_(*scene.document),
      lastCohort_(kTeleported) {
  for (int part = 0; part < std::ssize(changes); ++part) changes[part].before = part;
}

Scene Edit::finish() {
  loading_.scene.document = std::make_shared<const nlohmann::json>(std::move(document_));
  return std::move(loading_.scene);
}

void Edit::isolate(int part) {
  changes[part].isAltered = true;
  changes[part].cohort = ++lastCohort_;
}

void Edit::countWhatIsThere(const Field& parts) {
  for (const Body& body : model().bodies) {
    loading_.bodyBudget.spend(parts, body.particleOfVertex.size(), body.faces.size());
    loading_.softCells += static_cast<double>(body.tetrahedra.size()) / 12;
  }
  for (const Obstacle& obstacle : model().obstacles)
    loading_.obstacleBudget.spend(parts, obstacle.mesh.positions.size(), obstacle.mesh.triangles.size());
  for (const auto& [key, count] :
       {std::pair{"bodies", model().bodies.size()}, {"obstacles", model().obstacles.size()}}) {
    if (count + parts[key].size() > limits::kBodies)
      parts[key].fail("a scene can have no more than " + std::to_string(limits::kBodies));
  }
}

AddedNames Edit::add(std::string_view partsJson, const Meshes& meshes) {
  nlohmann::json parts = parseJson(partsJson);
  if (!parts.is_object()) throw Fault(R"(it needs a JSON object with "bodies", "obstacles" or "joins")");
  const Field root(&parts, "", &sceneForm());
  root.allowOnly({"bodies", "obstacles", "joins"});
  Model& own = model();
  inlineMeshes(parts, meshes);
  nameNewParts(parts, own);
  countWhatIsThere(root);

  AddedNames names;
  for (const Field& field : root["obstacles"].items()) {
    addObstacle(field, loading_);
    delay(own.obstacles.back(), now());
    for (Event& event : own.events)
      event.conditions.obstacleFrictions.push_back(own.obstacles.back().friction);
    changes.emplace_back();
    isolate(static_cast<int>(changes.size()) - 1);
    names.obstacles.push_back(own.obstacles.back().name);
  }
  extendState(own, state);

  // Pins that follow an obstacle are bound to it where it now is.
  std::vector<Obstacle> obstacles = std::exchange(own.obstacles, obstaclesAsReached(own, state));
  const std::size_t firstPin = own.pins.size();
  for (const Field& field : root["bodies"].items()) inspectBody(field, loading_.bodyBudget);
  for (const Field& field : root["bodies"].items()) {
    const auto number = static_cast<int>(own.bodies.size());
    addBody(field, loading_);
    changes.emplace(changes.begin() + number);
    isolate(number);
    names.bodies.push_back(own.bodies.back().name);
  }
  own.obstacles = std::move(obstacles);
  for (Pin& pin : std::span(own.pins).subspan(firstPin)) delay(pin, now());
  finishUvMaps(loading_);

  for (const Field& field : root["joins"].items()) {
    addJoins(field, own);
    for (const SurfacePoint& end : own.joins.back().ends) changes[bodyAt(end, own)].isAltered = true;
    names.joins.push_back(own.joins.back().name);
  }
  std::ranges::move(validate(own), std::back_inserter(loading_.scene.warnings));
  if (isRealtime(own.solver)) checkResolution({nullptr, "contact.thickness"}, own);
  extendState(own, state);
  partNewBodies(own, state, changes);

  for (const std::string& key : root.keys()) {
    for (nlohmann::json& entry : parts[key]) document_[key].push_back(std::move(entry));
  }
  return names;
}

void Edit::remove(const Name& name) {
  Model& own = model();
  const auto [kind, number] = findNamed(name, own);
  switch (kind) {
    case Named::Kind::Body:
      return removeBody(number);
    case Named::Kind::Obstacle:
      return removeObstacle(number);
    case Named::Kind::Pin: {
      const int body = bodyOf(own, own.pins[number].particles.front());
      changes[body].isAltered = true;
      eraseEntries(document_["bodies"][body]["pins"], own.pins[number].name);
      return erasePin(number, own, state);
    }
    case Named::Kind::Join:
      eraseEntries(document_["joins"], own.joins[number].name);
      for (Join& join : own.joins) {
        if (join.name != own.joins[number].name) continue;
        cut(join);
        for (const SurfacePoint& end : join.ends) changes[bodyAt(end, own)].isAltered = true;
      }
  }
}

void Edit::removeBody(int number) {
  Model& own = model();
  for (Join& join : own.joins) {
    for (int side = 0; side < 2; ++side) {
      const int other = bodyAt(join.ends[1 - side], own);
      if (bodyAt(join.ends[side], own) != number) continue;
      changes[other].isAltered = true;
      if (const std::optional<RigidMass>& rigid = own.bodies[other].rigid; rigid && rigid->sphereRadius) {
        join.ends[side] = join.ends[1 - side];
        cut(join);
      }
    }
  }
  std::erase_if(own.joins, [&](const Join& join) {
    return bodyAt(join.ends[0], own) == number || bodyAt(join.ends[1], own) == number;
  });
  if (grab && bodyOf(own, grab->particle) == number) grab.reset();
  if (grab && bodyOf(own, grab->particle) > number) grab->particle -= own.bodies[number].particleCount;
  eraseBody(number, own, state);
  eraseBodyEntry(document_, number);
  changes.erase(changes.begin() + number);
  loading_.scene.uvMaps.erase(loading_.scene.uvMaps.begin() + number);
}

void Edit::removeObstacle(int number) {
  Model& own = model();
  for (const Pin& pin : own.pins) {
    if (pin.follow == own.obstacles[number].name) throw Fault("the pin " + quote(pin.name) + " follows it");
  }
  eraseObstacle(number, own, state);
  eraseObstacleEntry(document_, number);
  changes.erase(changes.begin() + std::ssize(own.bodies) + number);
}

void Edit::forgetJoins(const std::string& name) {
  const auto isMeant = [&](const Join& join) { return join.isCut && join.name == name; };
  for (const Join& join : model().joins) {
    if (!isMeant(join)) continue;
    for (const SurfacePoint& end : join.ends) isolate(bodyAt(end, model()));
  }
  std::erase_if(model().joins, isMeant);
}

std::string Edit::attach(const Name& body, std::string_view pinJson) {
  Model& own = model();
  const int number = findBody(body, own);
  nlohmann::json list = nlohmann::json::array({parseJson(pinJson)});
  nameNewPin(list[0], number, own);
  // No particle can be in two pins, so those that have let go of this body make way.
  for (int k = static_cast<int>(own.pins.size()) - 1; k >= 0; --k) {
    if (own.pins[k].until > now() || bodyOf(own, own.pins[k].particles.front()) != number) continue;
    eraseEntries(document_["bodies"][number]["pins"], own.pins[k].name);
    erasePin(k, own, state);
  }

  // The reader takes the scene as it now stands for its start.
  const std::size_t count = own.pins.size();
  std::vector<Obstacle> obstacles = std::exchange(own.obstacles, obstaclesAsReached(own, state));
  own.positions.swap(state.positions);
  addPins({&list, "pins", &pinsForm()}, own.bodies[number], loading_.scene);
  own.positions.swap(state.positions);
  own.obstacles = std::move(obstacles);
  if (own.pins.size() == count) throw Fault("other pins hold all these vertices");

  Pin& pin = own.pins.back();
  for (const int particle : pin.particles) pin.places.push_back(state.positions[particle]);
  delay(pin, now());
  extendState(own, state);
  std::ranges::move(validate(own), std::back_inserter(loading_.scene.warnings));
  changes[number].isAltered = true;
  boxToVertices(list[0], own.bodies[number], state);
  document_["bodies"][number]["pins"].push_back(std::move(list[0]));
  return pin.name;
}

void Edit::set(const std::string& path, const std::string& value) {
  if (path == "contact.restitution") {
    applyOverride(document_, path + "=" + value);
    model().restitution = Field(&document_, "", &sceneForm())["contact"]["restitution"].number();
    for (PartChange& change : changes) change.isAltered = true;
    return;
  }
  for (int number = 0; number < std::ssize(model().bodies); ++number) {
    const std::string body = "bodies." + std::to_string(number) + ".";
    if (!path.starts_with(body)) continue;
    const std::string key = path.substr(body.size(), path.find('.', body.size()) - body.size());
    if (key != "material" && key != "selfCollision" && key != "color") break;
    applyOverride(document_, path + "=" + value);
    changes[number].isAltered = key != "color";
    return rereadBody(number);
  }
  throw Fault(
      "a running scene can change gravity, wind, contact.friction, contact.restitution, "
      "obstacles.N.friction, and "
      "the material, selfCollision and color of bodies.N");
}

// Masses and springs come from the material in a way that only each kind's reader knows.
void Edit::rereadBody(int number) {
  Model& own = model();
  Body& body = own.bodies[number];
  nlohmann::json entry = document_["bodies"][number];
  entry.erase("pins");
  Loading again{loading_.options, nullptr, {.model = {.thickness = own.thickness, .solver = own.solver}}};
  Model& read = again.scene.model;
  // So that its particles get the numbers that they have.
  read.positions = read.velocities = std::vector<Vec3d>(body.firstParticle);
  read.masses = read.radii = std::vector<double>(body.firstParticle);
  for (std::size_t vertex = 0; vertex < body.unsewn.size(); ++vertex)
    again.sewn.push_back(own.positions[body.particleOfVertex[vertex]]);
  addBody({&entry, "bodies." + std::to_string(number), &bodyForm()}, again);
  Body& fresh = read.bodies.back();
  if (fresh.triangles != body.triangles || fresh.particleCount != body.particleCount)
    throw Fault("the body's mesh has changed since it was read");

  const bool startsToCollide = fresh.selfCollision && !body.selfCollision;
  body.material = fresh.material;
  body.color = fresh.color;
  body.selfCollision = fresh.selfCollision;
  body.grain = std::move(fresh.grain);
  body.springs = std::move(fresh.springs);
  body.strutCount = fresh.strutCount;
  std::copy(read.masses.begin() + body.firstParticle, read.masses.end(),
            own.masses.begin() + body.firstParticle);
  std::ranges::move(validate(own), std::back_inserter(loading_.scene.warnings));
  if (startsToCollide && CrossingTest(own).between(number, number, state).crossing > 0) {
    loading_.scene.warnings.push_back(
        body.name +
        ": was through itself when selfCollision began; crossings are ruled out only from a clean start");
  }
}

void Edit::setVelocity(const Name& body, const Vec3d& velocity) {
  const int number = findBody(body, model());
  const Body& own = model().bodies[number];
  for (int i = own.firstParticle; i < own.firstParticle + own.particleCount; ++i) {
    if (isUsed(i, own, model())) state.velocities[i] = velocity;
  }
  if (own.rigid) state.rigids[number] = {state.rigids[number].pose, velocity, {}};
  changes[number].isAltered = true;
}

void Edit::teleport(const Transform& move, std::span<const Name> names) {
  Model& own = model();
  const auto bodyCount = static_cast<int>(own.bodies.size());
  for (const Name& name : names) {
    const auto [kind, number] = findNamed(name, own);
    if (kind == Named::Kind::Pin || kind == Named::Kind::Join)
      throw Fault(describeName(name) + " goes with its body; name that instead");
    changes[number + (kind == Named::Kind::Body ? 0 : bodyCount)].cohort = kTeleported;
  }
  for (int part = 0; part < std::ssize(changes); ++part) {
    if (!names.empty() && changes[part].cohort != kTeleported) continue;
    changes[part] = {part, true, kTeleported};
    if (part < bodyCount) {
      teleportBody(part, move, own, state);
    } else {
      teleportObstacle(part - bodyCount, move, own, state);
    }
  }
  requireNothingTorn();
  if (grab && changes[bodyOf(own, grab->particle)].cohort == kTeleported)
    grab->target = move.apply(grab->target);
}

void Edit::requireNothingTorn() {
  const Model& own = model();
  const auto require = [&](int part, int other, const std::string& tie) {
    if (changes[part].cohort == changes[other].cohort) return;
    throw Fault(quote(nameOfPart(part, own)) + tie + quote(nameOfPart(other, own)) +
                "; move both or neither");
  };
  for (const Join& join : own.joins) {
    if (!join.isCut) require(bodyAt(join.ends[0], own), bodyAt(join.ends[1], own), " is joined to ");
  }
  for (const Pin& pin : own.pins) {
    const auto followed = std::ranges::find(own.obstacles, pin.follow, &Obstacle::name);
    if (followed == own.obstacles.end() || pin.until <= now()) continue;
    require(bodyOf(own, pin.particles.front()),
            static_cast<int>(std::ssize(own.bodies) + (followed - own.obstacles.begin())), " is pinned to ");
  }
}

}  // namespace pleat
