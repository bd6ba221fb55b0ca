#include "realtime/attachments/colliding_copy.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "base/trig.hpp"
#include "geometry/bounds.hpp"
#include "geometry/closest.hpp"
#include "geometry/quaternion.hpp"
#include "model/deformation.hpp"

#include "realtime/support/constants.hpp"

namespace pleat::realtime {
namespace {

double longest(std::span<const Vec3d> vectors) {
  double square = 0;
  for (const Vec3d& v : vectors) square = std::max(square, dot(v, v));
  return std::sqrt(square);
}

Vec3d meanOf(std::span<const Vec3d> points) {
  Vec3d sum;
  for (const Vec3d& p : points) sum += p;
  return sum / static_cast<double>(points.size());
}

/// The rotation that best takes one shape to another, about their centres (Müller and others 2016).
Transform bestTurn(std::span<const Vec3d> from, std::span<const Vec3d> to) {
  constexpr int kIterations = 60;
  const Vec3d fromCentre = meanOf(from);
  const Vec3d toCentre = meanOf(to);
  std::array<Vec3d, 3> moments{};
  for (size_t i = 0; i < from.size(); ++i) {
    for (int k = 0; k < 3; ++k) moments[k] += (to[i] - toCentre) * (from[i] - fromCentre)[k];
  }
  const double scale = 2 * (norm(moments[0]) + norm(moments[1]) + norm(moments[2])) + kTiny;
  Transform turn;
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    Vec3d half;
    for (int k = 0; k < 3; ++k) half += cross(turn.axes[k], moments[k]) / scale;
    turn = fromQuaternion({half.x, half.y, half.z, 1}).value_or(Transform()) * turn;
  }
  return turn;
}

/// How each vertex sets out from one shape for another, as if at a pace that takes it all the way. The shape
/// turns as a whole, since on straight paths a figure that stands up from its head would shrink through
/// itself.
std::vector<Vec3d> waysBetween(std::span<const Vec3d> from, std::span<const Vec3d> to) {
  const Transform turn = bestTurn(from, to);
  const auto [x, y, z, w] = quaternionOf(turn);
  const Vec3d axis = Vec3d{x, y, z} * (w < 0 ? -1 : 1);
  const Vec3d spin = unitOrZero(axis) * (atan2Degrees(norm(axis), std::abs(w)) * std::numbers::pi / 90);
  const Vec3d fromCentre = meanOf(from);
  const Vec3d toCentre = meanOf(to);
  std::vector<Vec3d> ways;
  for (size_t i = 0; i < from.size(); ++i) {
    const Vec3d arm = from[i] - fromCentre;
    ways.push_back(toCentre - fromCentre + cross(spin, arm) + turn.turnBack(to[i] - toCentre) - arm);
  }
  return ways;
}

/// A jump is left out of the motion, and made up for in the frames that follow, by all vertices together.
DeformedShape eased(const DeformedShape& now, std::vector<Vec3d> animated, double fps) {
  std::vector<Vec3d> moves(animated.size());
  for (size_t i = 0; i < moves.size(); ++i)
    moves[i] = animated[i] - (now.lag.empty() ? now.eased[i] : now.eased[i] - now.lag[i]);
  const double speed = longest(moves) * fps;
  DeformedShape next{std::move(animated), {}, now.lag, std::min(speed, now.topSpeed + kPoseJumpSpeed)};
  if (speed > next.topSpeed) {
    next.lag.resize(moves.size());
    for (size_t i = 0; i < moves.size(); ++i) next.lag[i] -= moves[i] * (1 - now.topSpeed / speed);
  }
  if (longest(next.lag) <= kMaxCatchUpSpeed / fps) {
    next.lag.clear();
    return next;
  }
  std::vector<Vec3d> behind = next.eased;
  for (size_t i = 0; i < behind.size(); ++i) behind[i] += next.lag[i];
  const std::vector<Vec3d> ways = waysBetween(behind, next.eased);
  const double fraction = std::min(kMaxCatchUpSpeed / fps / longest(ways), 1.0);
  for (size_t i = 0; i < ways.size(); ++i) {
    next.lag[i] += ways[i] * fraction;
    next.eased[i] += next.lag[i];
  }
  return next;
}

}  // namespace

void CollidingCopy::beginFrame(const Obstacle& obstacle, const DeformedShape& now, int frame, double fps) {
  frameStart_ = frame / fps;
  fps_ = fps;
  ahead_ = eased(now, worldShapeAt(obstacle, (frame + 1) / fps), fps);
  from_.resize(part_.count);
  to_.resize(part_.count);
  for (int vertex = 0; vertex < part_.count; ++vertex) {
    from_[vertex] = particles_.fromWorld(now.eased[vertex]);
    to_[vertex] = particles_.fromWorld(ahead_.eased[vertex]);
  }
  workDone += part_.count * cost::kPosedVertex;
}

DeformedShape CollidingCopy::reached(const Points& x) const {
  DeformedShape shape = ahead_;
  for (const Point& p : std::span(x).subspan(part_.first, part_.count))
    shape.colliding.push_back(toVec3d(p) + particles_.origin);
  return shape;
}

void CollidingCopy::plan(double start, double end) {
  placed_ = start_ = start;
  end_ = end;
  touched_.clear();
  isTouched_.assign(part_.count, 0);
}

// The decay is one step of backward Euler.
CollidingCopy::Move CollidingCopy::moveBetween(double from, double to) const {
  return {static_cast<float>((from - frameStart_) * fps_), static_cast<float>((to - frameStart_) * fps_),
          static_cast<float>(kCatchUpTime / (kCatchUpTime + (to - from)))};
}

void CollidingCopy::advance(int vertex, const Move& move, Points& x) const {
  Point& p = x[part_.first + vertex];
  const Point lag = (p - target(vertex, move.from)) * move.kept;
  // A lag that faded for ever would become denormal.
  p = target(vertex, move.to) + select(abs(lag) > 1e-4F * particles_.thickness, lag, 0.0F);
}

void CollidingCopy::setGrip(const Points& x, std::vector<float>& grip) const {
  const float fraction = moveBetween(start_, end_).from;
  for (int vertex = 0; vertex < part_.count; ++vertex) {
    const Point lag = x[part_.first + vertex] - target(vertex, fraction);
    grip[part_.first + vertex] =
        std::max(1 - dot3(lag, lag) / (particles_.thickness * particles_.thickness), 0.0F);
  }
}

void CollidingCopy::predict(Points& x) const {
  const Move move = moveBetween(start_, end_);
  for (int vertex = 0; vertex < part_.count; ++vertex) advance(vertex, move, x);
}

void CollidingCopy::touch(const Quad& pair) {
  for (const int i : pair) {
    const int vertex = i - part_.first;
    if (vertex >= 0 && vertex < part_.count && std::exchange(isTouched_[vertex], 1) == 0)
      touched_.push_back(vertex);
  }
}

void CollidingCopy::place(double time, Points& x, Points& left) {
  const Move move = moveBetween(std::exchange(placed_, time), time);
  for (const int vertex : touched_) {
    left[part_.first + vertex] = x[part_.first + vertex];
    advance(vertex, move, x);
  }
  workDone += countOf(touched_) * cost::kObstacleVertex;
}

void CollidingCopy::finish(Points& x) const {
  const Move move = moveBetween(start_, end_);
  for (int vertex = 0; vertex < part_.count; ++vertex) {
    if (isTouched_[vertex] == 0) advance(vertex, move, x);
  }
  workDone += part_.count * cost::kObstacleVertex;
}

bool CollidingCopy::isGivingWay(const Points& x) const {
  Bounds bounds;
  float furthest = 0;
  for (int vertex = 0; vertex < part_.count; ++vertex) {
    bounds.add(ahead_.eased[vertex]);
    furthest = std::max(furthest, length(x[part_.first + vertex] - to_[vertex]));
  }
  return furthest > std::max<double>(bounds.longestSide() / 40, particles_.thickness);
}

}  // namespace pleat::realtime
