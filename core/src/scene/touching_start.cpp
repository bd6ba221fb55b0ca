#include "scene/touching_start.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "geometry/bounds.hpp"
#include "model/crossings.hpp"
#include "model/obstacle_bounds.hpp"
#include "scene/wrapped_start.hpp"

namespace pleat {
namespace {

constexpr double kTouching = 4e-6;      // m; a little more than the solver cannot tell from no gap.
constexpr double kMinFraction = 0.125;  // Of the gap.
constexpr int kRounds = 4;              // Parting one pair can bring another into touch.
constexpr int kSweeps = 4000;           // Enough to lift a stack of fifty.
constexpr int kMaxHopeless = 100;  // Pairs. A scene with more is a tangle, and searching on would be slow.

/// A body must go `depth` along `direction`, relative to the other part, to be just clear of it.
struct WayOut {
  Vec3d direction;
  double depth = 0;
};

class Parting {
 public:
  Parting(const Model& model, int firstNew)
      : model_(model),
        bodyCount_(static_cast<int>(model.bodies.size())),
        firstNew_(firstNew),
        test_(model),
        state_{.positions = model.positions},
        groups_(joinedGroups(model)),
        pinned_(bodyCount_),
        shifts_(bodyCount_) {
    for (const Obstacle& obstacle : model.obstacles) state_.obstaclePoses.push_back(obstacle.keyframes.at(0));
    for (const Body& body : model.bodies)
      radii_.push_back(
          std::ranges::max(std::span(model.radii).subspan(body.firstParticle, body.particleCount)));
    radii_.resize(radii_.size() + model.obstacles.size());
    for (const Pin& pin : model.pins) {
      for (const int i : pin.particles) pinned_[groups_[bodyOf(model, i)]] = 1;
    }
  }

  /// Per body. None if nothing touches, or if no fewer pairs do afterwards.
  std::optional<std::vector<Vec3d>> shifts() {
    std::vector<Edge> pairs = left_ = touchingPairs();
    for (int round = 0; round < kRounds && findWaysOut(pairs); ++round) {
      // Where there is no room for the whole gap, an eighth of it will do.
      if (!solve(1)) solve(kMinFraction);
      pairs = touchingPairs();
    }
    if (pairs.size() >= left_.size()) return std::nullopt;
    left_ = pairs;
    std::vector<Vec3d> all;
    for (const int group : groups_) all.push_back(shifts_[group]);
    return all;
  }

  /// The pairs that still touch after those shifts.
  [[nodiscard]] const std::vector<Edge>& left() const { return left_; }

 private:
  [[nodiscard]] Vec3d shiftOf(int part) const { return part < bodyCount_ ? shifts_[groups_[part]] : Vec3d{}; }
  [[nodiscard]] bool isMovable(int part) const { return part < bodyCount_ && groups_[part] >= firstNew_; }
  [[nodiscard]] bool isFree(int part) const { return isMovable(part) && pinned_[groups_[part]] == 0; }
  [[nodiscard]] bool isObstacle(int part, Shape shape) const {
    return part >= bodyCount_ && model_.obstacles[part - bodyCount_].shape == shape;
  }

  void place(int number, const Vec3d& more) {
    const Body& body = model_.bodies[number];
    for (int i = body.firstParticle; i < body.firstParticle + body.particleCount; ++i)
      state_.positions[i] = model_.positions[i] + (shiftOf(number) + more);
  }

  bool isClear(const Edge& pair, const Vec3d& shift) {
    place(pair[0], shift);
    const exact::Tally tally = test_.between(pair[0], pair[1], state_);
    place(pair[0], {});
    return tally.crossing == 0 && tally.touching == 0;
  }

  bool touches(const Edge& pair) {
    // The solver keeps a pinned body off a plane by itself, and sees a cylinder as a prism round it.
    if (isObstacle(pair[1], Shape::Plane) && !isFree(pair[0])) return false;
    const double reach = isObstacle(pair[1], Shape::Cylinder) ? model_.thickness / 10 : kTouching;
    for (int k = 0; k < 6; ++k) {
      Vec3d shift;
      shift[k / 2] = k % 2 == 0 ? reach : -reach;
      if (!isClear(pair, shift)) return true;
    }
    return !isClear(pair, {});
  }

  std::vector<Edge> touchingPairs() {
    std::vector<Bounds> boxes(bodyCount_);
    for (int k = 0; k < bodyCount_; ++k) {
      place(k, {});
      const Body& body = model_.bodies[k];
      for (const Vec3d& p : std::span(state_.positions).subspan(body.firstParticle, body.particleCount)) {
        for (const double side : {-kTouching, kTouching}) boxes[k].add(p + Vec3d{side, side, side});
      }
    }
    for (const Obstacle& obstacle : model_.obstacles) {
      const Vec3d far{Bounds::kFar, Bounds::kFar, Bounds::kFar};
      boxes.push_back(obstacle.keyframes.at(0) == Pose{} ? startBoundsOf(obstacle) : Bounds{-far, far});
    }
    std::vector<Edge> pairs;
    for (int a = 0; a < bodyCount_; ++a) {
      for (int b = a + 1; b < bodyCount_ + std::ssize(model_.obstacles); ++b) {
        if (!boxes[a].overlaps(boxes[b]) || (b < bodyCount_ && groups_[a] == groups_[b])) continue;
        if ((isMovable(a) || isMovable(b)) && touches({a, b})) pairs.push_back({a, b});
      }
    }
    return pairs;
  }

  /// The mean of those of 26 directions in which a shift by `distance` parts the pair. It is zero if both
  /// sides are open; but what lies on an obstacle is taken to be above it.
  Vec3d openSide(const Edge& pair, double distance) {
    Vec3d sum;
    for (int k = 0; k < 27; ++k) {
      const auto step = [k](int stride) { return static_cast<double>(k / stride % 3 - 1); };
      const Vec3d direction{step(1), step(3), step(9)};
      if (direction != Vec3d{} && isClear(pair, direction * (distance / norm(direction))))
        sum += direction / norm(direction);
    }
    if (norm(sum) > 0.9) return sum / norm(sum);
    if (pair[1] < bodyCount_ || model_.gravity == Vec3d{}) return {};
    const Vec3d up = -model_.gravity / norm(model_.gravity);
    return isClear(pair, up * distance) && isClear(pair, up * -distance) ? up : Vec3d{};
  }

  std::optional<WayOut> wayOutOf(const Edge& pair) {
    for (const double thicknesses : {1.0 / 64, 0.25, 1.25}) {
      double clear = thicknesses * model_.thickness;
      const Vec3d direction = openSide(pair, clear);
      if (direction == Vec3d{} || !isClear(pair, direction * clear)) continue;
      double blocked = 0;
      for (int k = 0; k < 10; ++k) {
        const double middle = (blocked + clear) / 2;
        (isClear(pair, direction * middle) ? clear : blocked) = middle;
      }
      return WayOut{direction, clear + dot(direction, shiftOf(pair[0]) - shiftOf(pair[1]))};
    }
    return std::nullopt;
  }

  /// Returns whether any pair has a new one.
  bool findWaysOut(std::span<const Edge> pairs) {
    const std::size_t known = ways_.size();
    int hopeless = 0;
    for (const Edge& pair : pairs) {
      if (ways_.contains(pair)) continue;
      if (const std::optional<WayOut> way = wayOutOf(pair)) {
        ways_.emplace(pair, *way);
      } else if (++hopeless > kMaxHopeless) {
        return false;
      }
    }
    return ways_.size() > known;
  }

  /// Projects the shifts onto each pair's way out in turn, to `fraction` of the gap at which it rests.
  /// Returns whether all are met. A pinned body moves only if the other cannot, and no more than it must.
  bool solve(double fraction) {
    std::ranges::fill(shifts_, Vec3d{});
    for (int sweep = 0; sweep < kSweeps; ++sweep) {
      double worst = 0;
      for (const auto& [pair, way] : ways_) {
        const auto [a, b] = pair;
        const bool anyIsFree = isFree(a) || isFree(b);
        const double gap = (radii_[a] + radii_[b]) * (anyIsFree ? fraction : kMinFraction);
        const double lack = way.depth + gap - dot(way.direction, shiftOf(a) - shiftOf(b));
        if (lack <= 0) continue;
        worst = std::max(worst, lack / gap);
        const auto moves = [&](int part) { return anyIsFree ? isFree(part) : isMovable(part); };
        const Vec3d shift = way.direction * (moves(a) && moves(b) ? lack / 2 : lack);
        if (moves(a)) shifts_[groups_[a]] += shift;
        if (moves(b)) shifts_[groups_[b]] -= shift;
      }
      if (worst < 1e-3) return true;
    }
    return false;
  }

  const Model& model_;
  int bodyCount_;
  int firstNew_;
  CrossingTest test_;
  State state_;
  std::vector<int> groups_;  // Bodies that are joined move as the first of them does.
  std::vector<char> pinned_;
  std::vector<double> radii_;  // Per part.
  std::vector<Vec3d> shifts_;
  std::map<Edge, WayOut> ways_;  // By a body, and a later body or an obstacle.
  std::vector<Edge> left_;
};

}  // namespace

void partTouchingBodies(Model& model, int firstNew) {
  Parting parting(model, firstNew);
  const std::optional<std::vector<Vec3d>> shifts = parting.shifts();
  for (std::size_t k = 0; shifts && k < model.bodies.size(); ++k) {
    Body& body = model.bodies[k];
    for (Vec3d& p : std::span(model.positions).subspan(body.firstParticle, body.particleCount))
      p += (*shifts)[k];
    if (!body.rigid) continue;
    body.rigid->centre += (*shifts)[k];
    body.rigid->placement.translation += (*shifts)[k];
  }
  // More are a tangle.
  if (std::ssize(parting.left()) <= kMaxHopeless) letOutWrappedCloth(parting.left(), model, firstNew);
}

}  // namespace pleat
