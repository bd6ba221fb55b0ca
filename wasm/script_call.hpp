// One call to a method that is written in JavaScript. Everything crosses as a flat list of numbers, and
// `web/src/script/guest/roles.js` is the other side.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "linalg/mat3.hpp"

namespace pleat {

/// The first number of a call.
enum class ScriptRole : std::uint8_t { Forces, Advance, FindPairs, VertexFace, EdgeEdge, Correct };

/// The first number of a question that the script asks during a call.
enum class ScriptQuestion : std::uint8_t { Forces, ExternalForces, Proximities, Impacts, Iteration, Zone };

/// What is put is sent, and what is taken is the script's reply. A reply is not trusted: past its end there
/// are zeros, and an index is brought into range.
class ScriptCall {
 public:
  explicit ScriptCall(ScriptRole role) : out_{static_cast<double>(role)} {}

  void put(double number);
  void put(const Vec3d& vector);

  [[nodiscard]] bool hasMore() const { return taken_ < in_.size(); }
  double take();
  int takeIndex(size_t size);
  /// `values`, with the first `count` replaced.
  Vectors takeVectors(Vectors values, size_t count);

  /// Takes a question's arguments, and puts its answer.
  using Answerer = std::function<void(ScriptQuestion)>;

  /// Throws `Diverged` if the script fails. The page knows why, and at which line.
  void run(const Answerer& answerer = {});

  /// Room for the script's next message.
  double* receive(size_t count);
  /// Treats that message as a question, and hands the answer to the page.
  void answer();

 private:
  std::vector<double> out_, in_;
  size_t taken_ = 0;
  Answerer answerer_;
};

}  // namespace pleat
