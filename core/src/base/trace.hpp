// Lets the lab look inside a step. Methods call these functions, which do nothing unless a `Recording` lives
// on this thread, and never change a result. Guard an argument that takes work with `if (trace::on())`.
//
// `stage` and `iteration` each take an event. The other calls add to the event that is taken next.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "base/vec3.hpp"

namespace pleat::trace {

/// The stage with which a solver begins each of its steps.
constexpr std::string_view kStart = "start";
constexpr std::size_t kMaxPositions = 500'000;

/// Two features and the direction between them, as in a `Contact`.
struct TracedContact {
  std::array<int, 4> vertices{};
  std::array<double, 4> weights{};
  Vec3d normal;
  double strength = 0;  // A multiplier or an impulse, in the method's own unit.
};

struct TraceEvent {
  std::string_view stage;
  int iteration = 0;  // From 1 within the stage; 0 for the stage's result.
  std::optional<double> residual;
  std::vector<Vec3d> positions;  // Empty if the method gave none, or the recording is full.
  std::vector<TracedContact> contacts, active;
  std::vector<std::pair<int, Vec3d>> forces;
  std::vector<std::vector<int>> zones, clusters;
  std::vector<std::pair<std::string_view, double>> numbers;
};

class Recording {
 public:
  /// Iterations keep their positions until `maxPositions` are held, and stages until twice as many are.
  explicit Recording(std::size_t maxPositions = kMaxPositions);
  ~Recording();
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;

  void take(std::string_view stage, bool isIteration, std::span<const Vec3d> x,
            std::optional<double> residual);

  [[nodiscard]] bool keepsPositions() const { return maxPositions_ > 0; }

  std::vector<TraceEvent> events;
  TraceEvent next;
  std::vector<double> tried;  // Times, since detection last reported.
  bool full = false;          // Something has been left out.

 private:
  std::size_t maxPositions_;
  std::size_t held_ = 0;
};

inline thread_local Recording* recording = nullptr;

inline bool on() { return recording != nullptr; }
inline bool keepsPositions() { return on() && recording->keepsPositions(); }

/// A stage has ended, with the vertices bound for `x`. Names must be literals, or live as long.
inline void stage(std::string_view name, std::span<const Vec3d> x, std::optional<double> residual = {}) {
  if (on()) recording->take(name, false, x, residual);
}

/// One iteration of a stage has ended. `x` may be empty.
inline void iteration(std::string_view name, std::span<const Vec3d> x, std::optional<double> residual = {}) {
  if (on()) recording->take(name, true, x, residual);
}

/// Something that a lesson quotes or plots, such as a stiffness.
inline void number(std::string_view name, double value) {
  if (on()) recording->next.numbers.emplace_back(name, value);
}

/// A time at which a narrow phase looks whether two features touch.
inline void tried(double time) {
  if (on()) recording->tried.push_back(time);
}

/// A force or an impulse that a response puts on a vertex.
inline void force(int vertex, const Vec3d& push) {
  if (on()) recording->next.forces.emplace_back(vertex, push);
}

/// The vertices of one impact zone.
inline void zone(std::span<const int> vertices) {
  if (on()) recording->next.zones.emplace_back(vertices.begin(), vertices.end());
}

/// The vertices of one cluster, or of one region that a flood fill has coloured.
inline void cluster(std::span<const int> vertices) {
  if (on()) recording->next.clusters.emplace_back(vertices.begin(), vertices.end());
}

/// What detection has just found. Unless that is nothing, it replaces what was found before.
template <class Contact>
void contacts(const std::vector<Contact>& found) {
  if (!on()) return;
  recording->tried.clear();
  if (!found.empty()) recording->next.contacts.clear();
  for (const Contact& c : found) recording->next.contacts.push_back({c.vertices, c.weights, c.normal});
}

/// A contact of the active set, with its multiplier.
template <class Contact>
void active(const Contact& c, double multiplier) {
  if (on()) recording->next.active.push_back({c.vertices, c.weights, c.normal, multiplier});
}

}  // namespace pleat::trace
