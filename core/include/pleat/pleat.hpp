// Pleat's public interface. Metres, seconds and kilograms; y is up.
#pragma once

#include <array>
#include <functional>
#include <map>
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

using Vector3 = std::array<double, 3>;

/// The name of a body, an obstacle, a pin or a join; or the number of a body.
using Name = std::variant<int, std::string>;

/// A mesh that a program holds, as flat lists.
struct MeshArrays {
  std::vector<double> positions;  // xyz
  std::vector<int> triangles;     // Three vertices each.
  std::vector<double> uvs{};      // Two for each vertex of cloth, or none.
  std::vector<int> tetrahedra{};  // Four vertices each for a soft body, or none.
};

/// By the text that a scene has for them in place of a mesh's path.
using Meshes = std::map<std::string, MeshArrays>;

struct LoadOptions {
  /// What errors call the scene.
  std::string fileName = "scene";
  /// Returns the bytes of a mesh, given its path as the scene spells it. The library reads no file itself.
  /// It is kept, and called again by `add`, and by `set` for the material of a body that came from a file.
  std::function<Result<std::string>(const std::string& path)> readFile;
  /// Each is `PATH=VALUE`, as in `pleat run --set`.
  std::vector<std::string> overrides;
  Meshes meshes{};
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

/// Gives a mesh obstacle that has `"deforms": true` the shape that it is to reach during the next frame.
struct SetVertices {
  std::string name;
  std::vector<double> positions;  // xyz of each vertex of its mesh, before its scale and placement.
};

/// These two hold from now on, whatever the scene's events say.
struct SetWind {
  std::array<double, 3> velocity{};
  double gust = 0;
};
struct SetFriction {
  double friction = 0;
};

using Command = std::variant<GrabVertex, ReleaseGrab, SetPose, SetWind, SetFriction, SetVertices>;

struct StepReport {
  int frame = 0;  // Frames done so far.
  double substeps = 0;
  int contacts = 0;
  bool unresolved = false;  // The response failed somewhere in this frame, and something was held back.
  std::string divergence;   // Why the run cannot go on; empty if it can.
};

/// Of the parts that `add` has added, in the order given. Those that had no name have been given one.
struct AddedNames {
  std::vector<std::string> bodies, obstacles, joins;
};

/// A turn about the origin, and then a move to `position`.
struct RigidPose {
  Vector3 position{};
  std::array<double, 4> quaternion{0, 0, 0, 1};  // x, y, z, w
};

struct BodyShape {
  std::string name;
  int firstVertex = 0;  // In `positions` and `velocities`.
  int vertexCount = 0;
  std::vector<std::array<int, 3>> triangles;  // Of its own vertices, counted from 0.
  std::vector<std::array<int, 2>> segments;   // Likewise. A cable's are in order.
};

/// Where a body rests on a body, perhaps itself, or on an obstacle.
struct ContactPoint {
  int body = 0;
  int other = 0;  // The number of a body, or of an obstacle.
  bool otherIsObstacle = false;
  Vector3 position{};
  Vector3 normal{};  // From `other` to `body`.
};

/// N, by name: what the bodies have put on each pin and obstacle. Those that share a name are summed.
using ForceByName = std::map<std::string, Vector3>;

/// Every method with its role, source and parameters, as `pleat list --json` prints it.
std::string catalogueJson();

/// One running scene. Call from one thread at a time.
///
/// A change takes effect at the next step, and one that is refused changes nothing.
class Simulation {
 public:
  static Result<Simulation> load(std::string_view sceneJson, const LoadOptions& options = {});

  Simulation(Simulation&& other) noexcept;
  Simulation& operator=(Simulation&& other) noexcept;
  ~Simulation();

  /// Advances one frame. Divergence keeps the last finite state.
  StepReport step();

  std::optional<Error> apply(const Command& command);

  /// GrabVertex, with the body's own vertex numbers.
  std::optional<Error> grab(const Name& body, int vertex, const Vector3& target);
  void release();

  /// Appends the `bodies`, `obstacles` and `joins` of a JSON object, written as in a scene. Times in them
  /// count from now. It refuses a name that is in use, and anything that would be across something else.
  Result<AddedNames> add(std::string_view partsJson, const Meshes& meshes = {});
  /// A body's pins and joins go with it. Later bodies move down by one number, and keep their names.
  std::optional<Error> remove(const Name& name);
  /// Adds a pin, written as in a scene, that holds its vertices where they now are. Returns its name.
  Result<std::string> attach(const Name& body, std::string_view pinJson);
  /// Changes gravity, wind, a friction or a material. `path` and `value` are as in `pleat run --set`.
  std::optional<Error> set(const std::string& path, const std::string& value);
  /// Of all its vertices.
  std::optional<Error> setVelocity(const Name& body, const Vector3& velocity);
  /// Moves these bodies and obstacles, or everything, at once and with no sweep. Velocities, pins and
  /// keyframes are carried along.
  std::optional<Error> teleport(const RigidPose& move, const std::vector<Name>& names = {});

  /// Back to the scene as it was loaded.
  void reset();
  /// Bytes from which `restore` goes on with the same bits, in any Simulation of this scene and release.
  [[nodiscard]] std::string save() const;
  std::optional<Error> restore(std::string_view state);

  /// Lets the real-time solver use up to 16 threads, the caller's included, and returns how many it has.
  /// Results are the same with any number.
  int setThreads(int threads);

  /// xyz of every input vertex, body after body. Valid until the next non-const call.
  [[nodiscard]] std::span<const double> positions() const;

  /// m/s, laid out as `positions` are.
  [[nodiscard]] std::vector<double> velocities() const;
  [[nodiscard]] std::vector<BodyShape> bodies() const;
  /// Where the scene's `position` and `rotation` of a rigid body have got to.
  [[nodiscard]] Result<RigidPose> rigidPose(const Name& body) const;
  [[nodiscard]] std::vector<ContactPoint> contacts() const;
  /// The mean over the last frame. It is zero before the first, and may be from a change until the next.
  [[nodiscard]] ForceByName forces() const;
  [[nodiscard]] double frameSeconds() const;

  /// A scene with all that has been added, removed, attached and set, each part where it started.
  [[nodiscard]] std::string sceneJson() const;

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
