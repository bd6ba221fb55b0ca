#include "realtime/attachments/colliding_copy.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/deformation.hpp"

#include "realtime/support/constants.hpp"

namespace pleat::realtime {
namespace {

double longest(std::span<const Vec3d> vectors) {
  double square = 0;
  for (const Vec3d& v : vectors) square = std::max(square, dot(v, v));
  return std::sqrt(square);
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
  const double furthest = longest(next.lag);
  if (furthest <= kPoseCatchUp / fps) next.lag.clear();
  for (size_t i = 0; i < next.lag.size(); ++i) {
    next.lag[i] = next.lag[i] * (1 - kPoseCatchUp / fps / furthest);
    next.eased[i] += next.lag[i];
  }
  return next;
}

}  // namespace

void CollidingCopy::beginFrame(const Obstacle& obstacle, const DeformedShape& now, int frame, double fps,
                               Work& work) {
  frameStart_ = frame / fps;
  fps_ = fps;
  ahead_ = eased(now, worldShapeAt(obstacle, (frame + 1) / fps), fps);
  from_.resize(part_.count);
  to_.resize(part_.count);
  for (int vertex = 0; vertex < part_.count; ++vertex) {
    from_[vertex] = particles_.fromWorld(now.eased[vertex]);
    to_[vertex] = particles_.fromWorld(ahead_.eased[vertex]);
  }
  work += part_.count * cost::kPosedVertex;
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
          static_cast<float>(kLagTime / (kLagTime + (to - from)))};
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

void CollidingCopy::place(double time, Points& x, Points& left, Work& work) {
  const Move move = moveBetween(std::exchange(placed_, time), time);
  for (const int vertex : touched_) {
    left[part_.first + vertex] = x[part_.first + vertex];
    advance(vertex, move, x);
  }
  work += countOf(touched_) * cost::kObstacleVertex;
}

void CollidingCopy::finish(Points& x, Work& work) const {
  const Move move = moveBetween(start_, end_);
  for (int vertex = 0; vertex < part_.count; ++vertex) {
    if (isTouched_[vertex] == 0) advance(vertex, move, x);
  }
  work += part_.count * cost::kObstacleVertex;
}

bool CollidingCopy::isGivingWay(const Points& x) const {
  for (int vertex = 0; vertex < part_.count; ++vertex) {
    if (length(x[part_.first + vertex] - to_[vertex]) > particles_.thickness) return true;
  }
  return false;
}

}  // namespace pleat::realtime
