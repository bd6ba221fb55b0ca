// The C interface that the page's worker calls; `web/src/sim/engine.ts` is its other side. It is not public.
//
// Text and files come in as an address and a size. A reply is JSON, `{"value": …}` or `{"error": "…"}`, and
// is good until the next call on that player.
#include <emscripten/emscripten.h>

#include <cstdint>
#include <map>
#include <new>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "app/runner.hpp"
#include "drop_scene.hpp"
#include "layout.hpp"
#include "overlay.hpp"

namespace pleat {

/// One scene, and the files from which it can start again.
struct Player {
  std::map<std::string, std::string> files;
  std::string sceneName;
  std::string sceneJson;
  std::vector<std::string> overrides;
  std::optional<Runner> runner;
  std::optional<Inspector> inspector;  // Of the runner's model; made when first asked for.
  State previous;
  std::string reply;
  std::vector<float> frame;
  std::vector<float> overlay;

  void close() {
    inspector.reset();
    runner.reset();
  }
};

namespace {

using nlohmann::json;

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
    return action(*player.runner);
  });
}

/// Gives the layout.
Result<json> start(Player& player) {
  LoadOptions options;
  options.fileName = player.sceneName;
  options.readFile = [&](const std::string& path) -> Result<std::string> {
    const auto file = player.files.find(path);
    if (file == player.files.end()) return Error{path + ": not among the files; choose it with the scene"};
    return file->second;
  };
  options.overrides = player.overrides;
  player.close();
  Result<Runner> runner = Runner::load(player.sceneJson, options);
  if (!runner) return runner.error();
  player.previous = runner->state();
  return describeLayout(player.runner.emplace(std::move(*runner)).model());
}

Command parseCommand(const json& command) {
  if (command.at("type") == "release") return ReleaseGrab{};
  return GrabVertex{command.at("vertex").get<int>(), command.at("target").get<std::array<double, 3>>()};
}

}  // namespace

extern "C" {

/// A player lasts as long as the module: the page gives each scene a worker of its own.
EMSCRIPTEN_KEEPALIVE Player* pleat_create() { return new Player; }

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

EMSCRIPTEN_KEEPALIVE const char* pleat_open_mesh(Player* player, const char* name, std::size_t nameSize) {
  return answer(*player, [&]() -> Result<json> {
    player->sceneName.assign(name, nameSize);
    Result<std::string> scene = dropScene(player->files.at(player->sceneName), player->sceneName);
    if (!scene) return scene.error();
    player->sceneJson = std::move(*scene);
    return start(*player);
  });
}

EMSCRIPTEN_KEEPALIVE const char* pleat_reset(Player* player) {
  return answer(*player, [&] { return start(*player); });
}

EMSCRIPTEN_KEEPALIVE const char* pleat_apply(Player* player, const char* command, std::size_t size) {
  return answerFromRunner(*player, [&](Runner& runner) -> Result<json> {
    if (auto error = runner.apply(parseCommand(json::parse(std::string_view(command, size))))) return *error;
    return json();
  });
}

EMSCRIPTEN_KEEPALIVE const char* pleat_step(Player* player) {
  return answerFromRunner(*player, [&](Runner& runner) {
    player->previous = runner.state();
    const FrameReport report = runner.step();
    return json{
        {"contacts", report.contacts}, {"substeps", report.substeps}, {"divergence", report.divergence}};
  });
}

EMSCRIPTEN_KEEPALIVE const char* pleat_count_crossings(Player* player) {
  return answerFromRunner(*player, [](Runner& runner) { return json(runner.countCrossings()); });
}

EMSCRIPTEN_KEEPALIVE const char* pleat_warnings(Player* player) {
  return answerFromRunner(*player, [](Runner& runner) { return json(runner.warnings()); });
}

/// Gives the address of the floats that `writeOverlay` lays out, and what it returns.
EMSCRIPTEN_KEEPALIVE const char* pleat_inspect(Player* player, const char* layers, std::size_t size) {
  return answerFromRunner(*player, [&](Runner& runner) {
    if (!player->inspector) player->inspector.emplace(runner.model());
    json places = writeOverlay(*player->inspector, player->previous, runner.state(),
                               json::parse(std::string_view(layers, size)), player->overlay);
    return json{{"address", reinterpret_cast<std::uintptr_t>(player->overlay.data())},
                {"layers", std::move(places)}};
  });
}

/// The floats that `writeFrame` lays out.
EMSCRIPTEN_KEEPALIVE const float* pleat_frame(Player* player) {
  if (const std::optional<Runner>& runner = player->runner) {
    writeFrame(runner->model(), runner->state(), runner->positions(), player->frame);
  }
  return player->frame.data();
}

}  // extern "C"
}  // namespace pleat
