// What the untanglers share: the intersection contours as curves with two sides, and the loop that works on
// them.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "textbook/detection/contours.hpp"
#include "textbook/method.hpp"
#include "textbook/response.hpp"

namespace pleat {

/// One connected contour. Two stretches of surface meet along it, numbered 0 and 1.
struct Curve {
  struct Point : Contours::Point {
    int side = 0;  // That its edge is in. Its face is in the other.
  };
  std::vector<Point> points;
  bool closed = true;  // An open one ends at a border, or where a sheet folds through itself.
};

/// Σ wᵢxᵢ is to move by `move`.
struct Shift {
  int count = 0;
  PerParticle<int> vertices{};
  Weights weights{};
  Vec3d move;
};

class ContourUntangler : public Untangler {
 public:
  explicit ContourUntangler(const Options& options)
      : stride_(options.number("stride")), maxIterations_(options.count("maxIterations")) {}

  /// Its own, followed by `others`.
  static std::vector<Parameter> parametersWith(std::vector<Parameter> others);

  /// Its residual is the length of the contours that are left.
  Correction untangle(const Mobility& mobility, Detector& detector, Vectors& x) final;

 protected:
  /// Adds the shifts of one iteration, none longer than `stride`. Returns why it cannot, or nothing.
  virtual std::string_view plan(const Curve& curve, const CollisionMesh& mesh, const Vectors& x,
                                double stride, std::vector<Shift>& shifts) = 0;

 private:
  double stride_;
  int maxIterations_;
};

}  // namespace pleat
