// Pleat's public interface. Metres, seconds and kilograms; y is up.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace pleat {

/// Bad input: the file, the place in it (a line or a JSON path) and the cause, one fault per line.
struct Error {
  std::string message;
};

/// A value, or the reason why there is none.
template <class T>
class [[nodiscard]] Result {
 public:
  Result(T value) : content_(std::move(value)) {}
  Result(Error error) : content_(std::move(error)) {}

  explicit operator bool() const { return std::holds_alternative<T>(content_); }
  T& operator*() { return std::get<T>(content_); }
  T* operator->() { return &std::get<T>(content_); }
  [[nodiscard]] const Error& error() const { return std::get<Error>(content_); }

 private:
  std::variant<T, Error> content_;
};

struct LoadOptions {
  /// What errors call the scene.
  std::string fileName = "scene";
  /// Returns the bytes of a mesh, given its path as the scene spells it. The library reads no file itself.
  std::function<Result<std::string>(const std::string& path)> readFile;
  /// Each is `PATH=VALUE`, as in `pleat run --set`.
  std::vector<std::string> overrides;
};

/// Pulls a vertex towards `target` with a spring of limited force. Send it again to move the target.
struct GrabVertex {
  int vertex = 0;  // Counted through all bodies, as in `positions`.
  std::array<double, 3> target{};
};
struct ReleaseGrab {};

/// Moves the pin or obstacle of this name during the next frame, in place of its keyframes.
struct SetPose {
  std::string name;
  std::array<double, 3> position{};  // In world space: of an obstacle's origin, or of a pin's pivot.
  std::array<double, 4> quaternion{0, 0, 0, 1};  // x, y, z, w. A pin starts unturned.
};

/// These two hold from now on, whatever the scene's events say.
struct SetWind {
  std::array<double, 3> velocity{};
  double gust = 0;
};
struct SetFriction {
  double friction = 0;
};

using Command = std::variant<GrabVertex, ReleaseGrab, SetPose, SetWind, SetFriction>;

struct StepReport {
  int frame = 0;  // Frames done so far.
  double substeps = 0;
  int contacts = 0;
  bool unresolved = false;  // The response failed somewhere in this frame, and something was held back.
  std::string divergence;   // Why the run cannot go on; empty if it can.
};

/// Every method with its role, source and parameters, as `pleat list --json` prints it.
std::string catalogueJson();

/// One running scene. Call from one thread at a time.
class Simulation {
 public:
  static Result<Simulation> load(std::string_view sceneJson, const LoadOptions& options = {});

  Simulation(Simulation&& other) noexcept;
  Simulation& operator=(Simulation&& other) noexcept;
  ~Simulation();

  /// Advances one frame. Divergence keeps the last finite state.
  StepReport step();

  /// Takes effect at the next step.
  std::optional<Error> apply(const Command& command);

  /// Lets the real-time solver use up to 16 threads, the caller's included, and returns how many it has.
  /// Results are the same with any number.
  int setThreads(int threads);

  /// xyz of every input vertex, body after body. Valid until the next non-const call.
  [[nodiscard]] std::span<const double> positions() const;

  /// Edges through triangles, by an exact test that shares nothing with the solver.
  [[nodiscard]] int countCrossings() const;

  /// Repairs to the input and whatever has given way so far, each once.
  [[nodiscard]] const std::vector<std::string>& warnings() const;

 private:
  struct Parts;
  explicit Simulation(std::unique_ptr<Parts> parts);
  std::unique_ptr<Parts> parts_;
};

}  // namespace pleat
