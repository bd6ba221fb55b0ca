// The roles of a response. A coupling acts round the integrator, and a corrector after it. An untangler
// works between steps.
#pragma once

#include <string_view>
#include <vector>

#include "textbook/detection/detector.hpp"
#include "textbook/dynamics/integrator.hpp"

namespace pleat {

/// What a method did in one step.
struct Correction {
  int contacts = 0;
  int iterations = 0;
  double residual = 0;   // m by which it missed the gap that it aimed for, at worst.
  bool resolved = true;  // False if it knows of a collision that it has left.
  std::string_view warning{};
  std::vector<std::pair<std::string_view, int>> counts{};  // Of its own stages; they add up over a run.
};

class Corrector {
 public:
  virtual ~Corrector() = default;

  /// Edits the end of `motion`.
  virtual Correction correct(const Step& step, Detector& detector, Motion& motion) = 0;

  /// For a method that remembers something from step to step; see Solver::archive.
  virtual void archive(Archive& /*archive*/) {}
};

/// Forces that last for one try at a step.
struct Terms {
  std::vector<Element> elements;
  Vectors forces{};  // N per vertex, or empty.
};

/// The rest of the step, as a coupling sees it.
class Dynamics {
 public:
  virtual ~Dynamics() = default;

  /// Runs the next coupling, or else the integrator and `finish`. It may be tried many times.
  virtual Motion advance(const Vectors& x, const Vectors& v, const Terms& terms) = 0;

  /// Restores rigid shapes, joins and strain limits.
  virtual void finish(Motion& motion) = 0;

  [[nodiscard]] virtual Stepping stepping() const = 0;
};

class Coupling {
 public:
  virtual ~Coupling() = default;

  /// Sets `motion` to the step from the positions `x` and velocities `v`.
  virtual Correction advance(const Step& step, Detector& detector, Dynamics& dynamics, const Vectors& x,
                             const Vectors& v, Motion& motion) = 0;

  /// As in Corrector.
  virtual void archive(Archive& /*archive*/) {}
};

class Untangler {
 public:
  virtual ~Untangler() = default;

  /// Moves `x` towards a state without intersections, and knows nothing of how it came about.
  virtual Correction untangle(const Mobility& mobility, Detector& detector, Vectors& x) = 0;
};

/// Whether the narrow phase finds features that go through each other, and not only near.
bool leavesCrossing(Detector& detector, const Motion& motion);

/// A spring that rests where the contact's gap is `rest`.
Element contactSpring(const Contact& contact, double rest, double stiffness, double damping = 0);

}  // namespace pleat
