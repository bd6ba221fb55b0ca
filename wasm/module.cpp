// The C interface that the page's worker calls; `web/src/engine/engine.ts` is its other side. It is not
// public.
//
// Text and files come in as an address and a size. A reply is JSON, `{"value": …}` or `{"error": "…"}`, and
// is good until the next call on that player.
#include <emscripten/emscripten.h>

#include <cstdint>
#include <map>
#include <new>
#include <optional>
#include <string>
#include <utility>

#include "control.hpp"
#include "drop_scene.hpp"
#include "exporter.hpp"
#include "json.hpp"
#include "layout.hpp"
#include "overlay.hpp"
#include "probes.hpp"
#include "runtime/measures.hpp"
#include "runtime/runner.hpp"
#include "script_methods.hpp"
#include "trace_events.hpp"

namespace pleat {

/// One scene, and the files from which it can start again.
struct Player {
  std::map<std::string, std::string> files;
  std::string sceneName;
  std::string sceneJson;
  std::vector<std::string> overrides;
  int threads = 1;
  std::optional<Runner> runner;
  std::optional<Inspector> inspector;  // Of the runner's model; made when first asked for.
  std::optional<Exporter> exporter;
  State previous;
  std::vector<trace::TraceEvent> events;  // Of the step from `previous`, if it was recorded.
  std::string reply;
  std::vector<float> frame;
  std::vector<float> overlay;
  std::vector<float> velocities;
  std::string saved;
  long long revision = 0;  // The runner's, which `inspector`, `previous` and `events` belong to.

  void close() {
    events.clear();
    exporter.reset();
    inspector.reset();
    runner.reset();
  }

  /// Drops what belongs to a model that the runner has replaced.
  void followRunner() {
    if (!runner || std::exchange(revision, runner->revision()) == runner->revision()) return;
    events.clear();
    inspector.reset();
    previous = runner->state();
  }
};

namespace {

/// Replies with what `action` returns. No exception gets out.
template <class Action>
const char* answer(Player& player, const Action& action) {
  json reply;
  try {
    Result<json> result = action();
    reply = result ? json{{"value", std::move(*result)}} : json{{"error", result.error().message}};
  } catch (const std::bad_alloc&) {
    player.close();
    reply = {{"error", "there is not enough memory for this scene"}};
  } catch (const std::exception& error) {
    reply = {{"error", error.what()}};
  }
  // An error may quote bytes of a file that are not UTF-8.
  player.reply = reply.dump(-1, ' ', false, json::error_handler_t::replace);
  return player.reply.c_str();
}

template <class Action>
const char* answerFromRunner(Player& player, const Action& action) {
  return answer(player, [&]() -> Result<json> {
    if (!player.runner) return Error{"no scene is open"};
    Result<json> result = action(*player.runner);
    player.followRunner();
    return result;
  });
}

/// Chosen files come without their folders, so failing its whole path a file is found by its name.
ReadFile filesOf(const Player& player) {
  return [&](const std::string& path) -> Result<std::string> {
    auto file = player.files.find(path);
    if (file == player.files.end()) file = player.files.find(path.substr(path.find_last_of("/\\") + 1));
    if (file == player.files.end()) return Error{path + ": not among the files; choose it with the others"};
    return file->second;
  };
}

Result<MeshFile> meshNamed(const Player& player, const std::string& path) {
  Result<std::string> bytes = filesOf(player)(path);
  if (!bytes) return bytes.error();
  return readMeshFile(*bytes, path, filesOf(player));
}

/// Gives the layout.
Result<json> start(Player& player) {
  LoadOptions options;
  options.fileName = player.sceneName;
  options.readFile = filesOf(player);
  options.overrides = player.overrides;
  player.close();
  Result<Runner> runner = Runner::load(player.sceneJson, options);
  if (!runner) return runner.error();
  runner->setThreads(player.threads);
  player.previous = runner->state();
  player.revision = runner->revision();
  return describeLayout(player.runner.emplace(std::move(*runner)).model());
}

json parse(const char* text, std::size_t size) { return json::parse(std::string_view(text, size)); }

/// Where the page finds these in the module's memory.
json placeOf(const auto& items) {
  return {{"address", reinterpret_cast<std::uintptr_t>(items.data())}, {"size", items.size()}};
}

json step(Player& player, Runner& runner) {
  player.previous = runner.state();
  player.events.clear();
  const FrameReport report = runner.step();
  json stages = json::object();
  for (const auto& [stage, ms] : report.stages) {
    if (!stage.empty()) stages[stage] = ms;
  }
  json counts = json::object();
  for (const auto& [name, total] : report.counts) counts[name] = total;
  return {{"contacts", report.contacts},
          {"substeps", report.substeps},
          {"divergence", report.divergence},
          {"unresolved", report.unresolved},
          {"stages", stages},
          {"counts", counts},
          {"residual", nullptr}};
}

/// What the step had marked by one of its events or, for a negative number, by its end.
trace::TraceEvent marksAt(const Player& player, int event) {
  const std::span<const trace::TraceEvent> events = player.events;
  return latestOf(event < 0 || event >= std::ssize(events) ? events : events.first(event + 1));
}

State stateAt(const Player& player, int event) {
  return event < 0 ? player.runner->state()
                   : stateAt(player.runner->model(), marksAt(player, event), player.previous);
}

}  // namespace

extern "C" {

EMSCRIPTEN_KEEPALIVE Player* pleat_create() { return new Player; }

EMSCRIPTEN_KEEPALIVE void pleat_destroy(Player* player) { delete player; }

EMSCRIPTEN_KEEPALIVE const char* pleat_add_file(Player* player, const char* name, std::size_t nameSize,
                                                const char* bytes, std::size_t size) {
  return answer(*player, [&] {
    player->files[{name, nameSize}].assign(bytes, size);
    return json();
  });
}

/// `PATH=VALUE`, as in `pleat run --set`, for the scene that is opened next.
EMSCRIPTEN_KEEPALIVE const char* pleat_set(Player* player, const char* assignment, std::size_t size) {
  return answer(*player, [&] {
    player->overrides.emplace_back(assignment, size);
    return json();
  });
}

EMSCRIPTEN_KEEPALIVE const char* pleat_catalogue(Player* player) {
  return answer(*player, [] { return json::parse(catalogueJson()); });
}

EMSCRIPTEN_KEEPALIVE const char* pleat_open_scene(Player* player, const char* name, std::size_t nameSize) {
  return answer(*player, [&] {
    player->sceneName.assign(name, nameSize);
    player->sceneJson = player->files.at(player->sceneName);
    return start(*player);
  });
}

/// `choices` is JSON, with any of the members of a Drop.
EMSCRIPTEN_KEEPALIVE const char* pleat_open_mesh(Player* player, const char* name, std::size_t nameSize,
                                                 const char* choices, std::size_t size) {
  return answer(*player, [&]() -> Result<json> {
    const json chosen = parse(choices, size);
    player->sceneName.assign(name, nameSize);
    const Drop drop{chosen.value("use", ""),        chosen.value("fit", true),
                    chosen.value("upright", false), chosen.value("pins", std::vector<int>()),
                    chosen.value("clip", 0),        chosen.value("garment", "")};
    Result<MeshFile> mesh = meshNamed(*player, player->sceneName);
    if (!mesh) return mesh.error();
    Result<DropScene> scene = dropScene(*mesh, player->sceneName, drop);
    if (!scene) return scene.error();
    player->sceneJson = std::move(scene->text);
    Result<json> layout = start(*player);
    if (!layout) return withoutScenePaths(layout.error(), player->sceneName);
    (*layout)["dropped"] = {{"use", scene->use}, {"seemsZUp", scene->seemsZUp}};
    return layout;
  });
}

/// One of the files, as the flat lists with which a scene holds a mesh.
EMSCRIPTEN_KEEPALIVE const char* pleat_inline_mesh(Player* player, const char* path, std::size_t size) {
  return answer(*player, [&]() -> Result<json> {
    Result<MeshFile> mesh = meshNamed(*player, {path, size});
    if (!mesh) return mesh.error();
    json lists = flatMesh(*mesh);
    if (!mesh->tetrahedra.empty()) lists["tetrahedra"] = flatList(mesh->tetrahedra);
    if (const auto& [uvs, triangles] = mesh->uvMap; !uvs.empty())
      lists["uvMap"] = {{"uvs", flatList(uvs)}, {"triangles", flatList(triangles)}};
    return json(lists.dump());
  });
}

EMSCRIPTEN_KEEPALIVE const char* pleat_begin_export(Player* player, const char* format, std::size_t size) {
  return answerFromRunner(*player, [&](Runner& runner) {
    const Exporter& exporter = player->exporter.emplace(runner, std::string(format, size));
    return json{{"frames", exporter.frames()}, {"every", exporter.every()}};
  });
}

EMSCRIPTEN_KEEPALIVE const char* pleat_next_export_part(Player* player) {
  return answer(*player, [&] { return placeOf(player->exporter.value().next()); });
}

/// Holds for every later start too. Replies with the number that the scene gets.
EMSCRIPTEN_KEEPALIVE const char* pleat_set_threads(Player* player, int threads) {
  player->threads = threads;
  return answerFromRunner(*player, [&](Runner& runner) { return json(runner.setThreads(threads)); });
}

/// Before the first step. See `makeScriptedPipeline`.
EMSCRIPTEN_KEEPALIVE const char* pleat_use_script(Player* player, const char* functions, std::size_t size) {
  return answerFromRunner(*player, [&](Runner& runner) -> Result<json> {
    if (isRealtime(runner.model().solver)) return Error{R"("realtime" has no parts that code can replace)"};
    runner.useSolver([names = std::string(functions, size)](const Model& model) {
      return makeScriptedPipeline(model, names);
    });
    return json();
  });
}

EMSCRIPTEN_KEEPALIVE const char* pleat_reset(Player* player) {
  return answer(*player, [&]() -> Result<json> {
    if (!player->runner) return start(*player);  // It ran out of memory.
    player->runner->reset();
    player->followRunner();
    return json();
  });
}

/// The bytes are good until the next save.
EMSCRIPTEN_KEEPALIVE const char* pleat_save(Player* player) {
  return answerFromRunner(*player, [&](Runner& runner) { return placeOf(player->saved = runner.save()); });
}

EMSCRIPTEN_KEEPALIVE const char* pleat_restore(Player* player, const char* state, std::size_t size) {
  return answerFromRunner(*player, [&](Runner& runner) { return replyFor(runner.restore({state, size})); });
}

/// `xyz` holds the bytes of floats; see SetVertices.
EMSCRIPTEN_KEEPALIVE const char* pleat_set_vertices(Player* player, const char* name, std::size_t nameSize,
                                                    const float* xyz, std::size_t size) {
  const std::size_t count = size / sizeof(float);
  return answerFromRunner(*player, [&](Runner& runner) {
    return replyFor(runner.apply(SetVertices{{name, nameSize}, {xyz, xyz + count}}));
  });
}

/// Takes `{bodies, obstacles}`, the arguments of `describeParts`.
EMSCRIPTEN_KEEPALIVE const char* pleat_parts(Player* player, const char* known, std::size_t size) {
  return answerFromRunner(*player, [&](Runner& runner) {
    const json counts = parse(known, size);
    return describeParts(runner.model(), counts.at("bodies"), counts.at("obstacles"));
  });
}

EMSCRIPTEN_KEEPALIVE const char* pleat_scene_document(Player* player) {
  return answerFromRunner(*player, [](Runner& runner) { return json(runner.sceneJson()); });
}

EMSCRIPTEN_KEEPALIVE const char* pleat_velocities(Player* player) {
  return answerFromRunner(*player, [&](Runner& runner) {
    const std::vector<double> velocities = runner.velocities();
    player->velocities.assign(velocities.begin(), velocities.end());
    return placeOf(player->velocities);
  });
}

EMSCRIPTEN_KEEPALIVE const char* pleat_forces(Player* player) {
  return answerFromRunner(*player, [](Runner& runner) {
    const SupportForces forces = runner.forces();
    return json{{"pins", forces.pins}, {"obstacles", forces.obstacles}};
  });
}

EMSCRIPTEN_KEEPALIVE const char* pleat_contacts(Player* player) {
  return answerFromRunner(*player, describeContacts);
}

EMSCRIPTEN_KEEPALIVE const char* pleat_apply(Player* player, const char* command, std::size_t size) {
  return answerFromRunner(*player, [&](Runner& runner) { return control(runner, parse(command, size)); });
}

EMSCRIPTEN_KEEPALIVE const char* pleat_step(Player* player) {
  return answerFromRunner(*player, [&](Runner& runner) { return step(*player, runner); });
}

/// `detail` is JSON, and says whether to keep positions and marks.
EMSCRIPTEN_KEEPALIVE const char* pleat_record(Player* player, const char* detail, std::size_t size) {
  return answerFromRunner(*player, [&](Runner& runner) {
    trace::Recording recording(parse(detail, size).get<bool>() ? trace::kMaxPositions : 0);
    json report = step(*player, runner);
    player->events = std::move(recording.events);
    for (const trace::TraceEvent& event : player->events) {
      if (event.residual) report["residual"] = *event.residual;
    }
    return report;
  });
}

EMSCRIPTEN_KEEPALIVE const char* pleat_events(Player* player, const char* whole, std::size_t size) {
  return answer(*player, [&] { return describeEvents(player->events, parse(whole, size).get<bool>()); });
}

EMSCRIPTEN_KEEPALIVE const char* pleat_measure(Player* player) {
  return answerFromRunner(*player, [](Runner& runner) {
    return json{{"energy", runner.energy()},
                {"momentum", momentumOf(runner.model(), runner.state())},
                {"hash", hashOf(runner.positions())}};
  });
}

EMSCRIPTEN_KEEPALIVE const char* pleat_state(Player* player) {
  return answerFromRunner(*player, [](Runner& runner) {
    return json{{"positions", runner.state().positions}, {"velocities", runner.state().velocities}};
  });
}

EMSCRIPTEN_KEEPALIVE const char* pleat_scene_text(Player* player) {
  return answer(*player, [&] { return json(player->sceneJson); });
}

EMSCRIPTEN_KEEPALIVE const char* pleat_probe(Player* player, const char* question, std::size_t size) {
  return answerFromRunner(
      *player, [&](Runner& runner) { return probe(runner.model(), runner.state(), parse(question, size)); });
}

EMSCRIPTEN_KEEPALIVE const char* pleat_count_crossings(Player* player) {
  return answerFromRunner(*player, [](Runner& runner) { return json(runner.countCrossings()); });
}

EMSCRIPTEN_KEEPALIVE const char* pleat_warnings(Player* player) {
  return answerFromRunner(*player, [](Runner& runner) { return json(runner.warnings()); });
}

/// Takes `{names, event}`. Gives the address of the floats that `writeOverlay` lays out, and what it returns.
EMSCRIPTEN_KEEPALIVE const char* pleat_inspect(Player* player, const char* question, std::size_t size) {
  return answerFromRunner(*player, [&](Runner& runner) {
    const json asked = parse(question, size);
    const int event = asked.at("event").is_null() ? -1 : asked.at("event").get<int>();
    if (!player->inspector) player->inspector.emplace(runner.model());
    trace::TraceEvent marks = marksAt(*player, event);
    // Between frames the layer shows proximities, whether or not another layer has had the step recorded.
    if (event < 0) marks.contacts.clear();
    json places =
        writeOverlay(*player->inspector, {runner.model(), player->previous, stateAt(*player, event), marks},
                     asked.at("names"), player->overlay);
    return json{{"address", reinterpret_cast<std::uintptr_t>(player->overlay.data())},
                {"layers", std::move(places)}};
  });
}

/// The floats that `writeFrame` lays out, at an event of the last step or, for a negative number, after it.
EMSCRIPTEN_KEEPALIVE const float* pleat_frame(Player* player, int event) {
  if (player->runner) writeFrame(player->runner->model(), stateAt(*player, event), player->frame);
  return player->frame.data();
}

}  // extern "C"
}  // namespace pleat
