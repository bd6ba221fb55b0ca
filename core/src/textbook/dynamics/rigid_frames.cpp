#include "textbook/dynamics/rigid_frames.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <utility>

#include "geometry/closest.hpp"
#include "geometry/moments.hpp"

namespace pleat {
namespace {

/// Mass i stands at the centre plus the three axes, with these signs.
constexpr std::array<Vec3d, 4> kSigns{{{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}}};

/// At right angles in a frame that has its shape, and the shortest first.
using Axes = std::array<Vec3d, 3>;

Vec3d armOf(int i, const Axes& axes) { return Transform{axes}.turn(kSigns[i]); }

Axes axesOf(int first, const Vectors& x) {
  Axes axes{};
  for (int k = 0; k < 3; ++k) {
    for (int i = 1; i < 4; ++i) axes[k] += (x[first + i] - x[first]) * (kSigns[i][k] / 4);
  }
  return axes;
}

/// Along the principal axes, and as long as the mass's standard deviation along each.
Axes principalAxes(const RigidMass& rigid) {
  Eigen::Matrix3d inertia;
  for (int k = 0; k < 9; ++k) inertia(k / 3, k % 3) = rigid.inertia[k / 3][k % 3] / rigid.mass;
  const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> spread(
      Eigen::Matrix3d::Identity() * (inertia.trace() / 2) - inertia);
  Axes axes;
  for (int k = 0; k < 3; ++k) {
    const auto direction = spread.eigenvectors().col(k);
    const double variance = std::max(spread.eigenvalues()[k], 1e-12 * spread.eigenvalues()[2]);
    axes[k] = Vec3d{direction[0], direction[1], direction[2]} * std::sqrt(variance);
  }
  return axes;
}

/// Mends `axes` by forces within the body as it stood at `before`, which have no torque.
bool shake(const Axes& before, const Vec3d& lengths, Axes& axes) {
  constexpr int kMaxIterations = 200;
  for (int iteration = 0; iteration < kMaxIterations; ++iteration) {
    const Axes now = axes;
    bool fits = true;
    for (int j = 0; j < 3; ++j) {
      for (int k = 0; k < 3; ++k) {
        const double error = dot(now[j], now[k]) - (j == k ? lengths[j] * lengths[j] : 0);
        fits = fits && std::abs(error) < 1e-12 * lengths[j] * lengths[k];
        axes[j] -= before[k] * (error / (lengths[j] * lengths[j] + lengths[k] * lengths[k]));
      }
    }
    if (fits) return true;
  }
  return false;
}

/// Keeps the direction of the longest axis, and the plane of the next.
Axes squared(const Axes& axes, const Axes& before, const Vec3d& lengths) {
  const Vec3d longest = unitOrZero(axes[2]);
  const Vec3d shortest = unitOrZero(cross(axes[1], axes[2]));
  const double hand = dot(before[0], cross(before[1], before[2])) < 0 ? -1 : 1;
  return {shortest * (hand * lengths[0]), cross(longest, shortest) * lengths[1], longest * lengths[2]};
}

void addFrame(Body& body, Model& model) {
  const RigidMass& rigid = *body.rigid;
  const Axes axes = principalAxes(rigid);
  const int first = static_cast<int>(model.positions.size());
  for (int i = 0; i < 4; ++i) {
    model.positions.push_back(rigid.centre + armOf(i, axes));
    model.velocities.push_back(rigid.velocity + cross(rigid.spin, armOf(i, axes)));
    model.masses.push_back(rigid.mass / 4);
    model.radii.push_back(0);
  }
  for (int p = body.firstParticle; p < body.firstParticle + body.particleCount; ++p) {
    if (std::exchange(model.masses[p], 0) == 0) continue;
    Vec3d along;
    for (int k = 0; k < 3; ++k)
      along[k] = dot(model.positions[p] - rigid.centre, axes[k]) / dot(axes[k], axes[k]);
    SkinPoint& skin = body.skin.emplace_back(SkinPoint{p, {first, first + 1, first + 2, first + 3}});
    for (int i = 0; i < 4; ++i) skin.weights[i] = (1 + dot(kSigns[i], along)) / 4;
  }
}

}  // namespace

Model withRigidFrames(Model model) {
  std::vector<Body> frames;
  for (Body& body : model.bodies) {
    if (!body.rigid) continue;
    frames.push_back({.name = body.name,
                      .kind = BodyKind::Rigid,
                      .material = body.material,
                      .firstParticle = static_cast<int>(model.positions.size()),
                      .particleCount = 4});
    addFrame(body, model);
  }
  model.bodies.insert(model.bodies.end(), frames.begin(), frames.end());
  return model;
}

void readFrames(const Model& model, const Vectors& x, const Vectors& v, std::span<RigidState> rigids) {
  for (std::size_t k = 0; k < rigids.size(); ++k) {
    const Body& body = model.bodies[k];
    if (!body.rigid) continue;
    const int first = body.skin.front().nodes[0];
    const Axes start = axesOf(first, model.positions);
    const Transform now{axesOf(first, x)};
    RigidState rigid;
    for (Vec3d& axis : rigid.pose.axes) {
      Vec3d along;
      for (int j = 0; j < 3; ++j) along[j] = dot(axis, start[j]) / dot(start[j], start[j]);
      axis = now.turn(along);
    }
    for (int i = 0; i < 4; ++i) {
      rigid.pose.translation += x[first + i] / 4;
      rigid.velocity += v[first + i] / 4;
      rigid.angularMomentum += cross(armOf(i, now.axes), v[first + i]) * model.masses[first + i];
    }
    rigids[k] = rigid;
  }
}

void writeFrames(const Model& model, std::span<const RigidState> rigids, Vectors& x, Vectors& v) {
  for (std::size_t k = 0; k < rigids.size(); ++k) {
    const Body& body = model.bodies[k];
    if (!body.rigid) continue;
    const auto& [pose, velocity, angularMomentum] = rigids[k];
    const Vec3d spin = pose.turn(solve(body.rigid->inertia, pose.turnBack(angularMomentum)));
    for (const int i : body.skin.front().nodes) {
      const Vec3d arm = pose.turn(model.positions[i] - body.rigid->centre);
      x[i] = pose.translation + arm;
      v[i] = velocity + cross(spin, arm);
    }
  }
}

RigidFrames::RigidFrames(const Model& model) {
  for (const Body& body : model.bodies) {
    if (body.kind != BodyKind::Rigid || body.rigid) continue;
    const Axes axes = axesOf(body.firstParticle, model.positions);
    frames_.push_back({body.firstParticle, {norm(axes[0]), norm(axes[1]), norm(axes[2])}});
  }
}

void RigidFrames::place(const Vectors& x, Mobility& mobility) const {
  for (const Frame& frame : frames_) mobility.setRigid(frame.first, x);
}

bool RigidFrames::restore(const Step& step, Motion& motion) const {
  bool kept = true;
  for (const auto& [first, lengths] : frames_) {
    const Axes before = axesOf(first, motion.x0);
    const Axes loose = axesOf(first, motion.x1);
    Axes axes = loose;
    if (!shake(before, lengths, axes)) {
      axes = squared(loose, before, lengths);
      kept = false;
    }
    for (int i = 0; i < 4; ++i) {
      const Vec3d shift = armOf(i, axes) - armOf(i, loose);
      motion.x1[first + i] += shift;
      motion.v1[first + i] += shift / step.dt;
    }
  }
  step.mobility.follow(motion.x1);
  step.mobility.follow(motion.v1);
  return kept;
}

Mobility makeMobility(const Model& model, size_t vertexCount) {
  Mobility mobility(model.masses, vertexCount);
  for (const Body& body : model.bodies) {
    for (const auto& [particle, nodes, weights] : body.skin) mobility.addSkin(particle, nodes, weights);
  }
  RigidFrames(model).place(model.positions, mobility);
  return mobility;
}

}  // namespace pleat
