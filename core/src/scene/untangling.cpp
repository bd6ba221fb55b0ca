#include "scene/untangling.hpp"

#include <algorithm>
#include <cmath>

#include "geometry/bounds.hpp"
#include "io/text.hpp"
#include "model/editing.hpp"
#include "model/rest_shape.hpp"
#include "scene/fitting_room.hpp"
#include "textbook/drivers.hpp"
#include "textbook/registry.hpp"
#include "textbook/response.hpp"
#include "textbook/responses/collisions.hpp"

namespace pleat {
namespace {

/// Of the cloth's size: 4 cm of a suit. To move it further would be to guess at what its maker meant.
constexpr double kSlightMove = 1.0 / 30;
/// Crossings for each triangle. More are no slip of the modeller's, and would take long to try.
constexpr double kSlightTangle = 0.1;

double furthestMove(std::span<const Vec3d> from, std::span<const Vec3d> to) {
  double furthest = 0;
  for (size_t i = 0; i < from.size(); ++i) furthest = std::max(furthest, norm(to[i] - from[i]));
  return furthest;
}

/// Rigid bodies and pins stay where they are.
Mobility mobilityOf(const Model& model, size_t vertexCount) {
  Mobility mobility(model.masses, vertexCount);
  for (const Body& body : model.bodies) {
    for (const auto& [particle, nodes, weights] : body.skin) mobility.addSkin(particle, nodes, weights);
    for (int i = 0; i < body.particleCount && body.rigid; ++i)
      mobility.setFreedom(body.firstParticle + i, Mobility::kHeld);
  }
  for (const Pin& pin : model.pins) {
    for (const int particle : pin.particles) mobility.setFreedom(particle, Mobility::kHeld);
  }
  return mobility;
}

class Untangling {
 public:
  Untangling(const Model& model, const State& start, const PipelineMethods& methods)
      : mesh_(makeCollisionMesh(model, false)),
        mobility_(mobilityOf(model, mesh_.rest.size())),
        detector_(mesh_,
                  std::get<BroadPhaseRole>(methods.broadPhase->role)
                      .make(optionsOf(*methods.broadPhase, model), mesh_),
                  std::get<NarrowPhaseRole>(methods.narrowPhase->role)
                      .make(optionsOf(*methods.narrowPhase, model))),
        untangler_(
            std::get<UntangleRole>(methods.untangler->role).make(optionsOf(*methods.untangler, model))),
        best_(start.positions) {
    std::ranges::copy(obstaclesAt(model, mesh_, start), std::back_inserter(best_));
  }

  /// An untangler can also make matters worse, so the state with the fewest crossings is kept. It ends once
  /// a vertex is over `reach` metres from its start.
  Vectors run(double reach, FrameReport& report) {
    constexpr int kMaxRounds = 50;
    constexpr int kPatience = 4;  // Rounds without progress.
    Count& iterations = report.counts.emplace_back(Count{"untangleIterations"});
    std::string_view warning;
    const Vectors start = best_;
    Vectors x = start;
    long long fewest = crossingsAt(x);
    for (int round = 0, idle = 0; fewest > 0 && round < kMaxRounds && idle < kPatience; ++round, ++idle) {
      const Correction done = untangler_->untangle(mobility_, detector_, x);
      iterations.total += done.iterations;
      warning = done.warning;
      if (furthestMove(start, x) > reach) break;
      loosen(x);
      if (const long long left = crossingsAt(x); left < fewest) {
        fewest = left;
        best_ = x;
        idle = -1;
      }
    }
    report.unresolved = fewest > 0;
    if (fewest > 0) {
      if (!warning.empty()) report.warnings.emplace_back(warning);
      report.warnings.push_back("solver.untangle: " + counted(fewest, "crossing", "crossings") +
                                " could not be removed");
    }
    return best_;
  }

 private:
  long long crossingsAt(const Vectors& x) {
    const auto isBehindPlane = [&](const Contact& c) { return c.onPlane && c.gap(x) < 0; };
    return std::ssize(detector_.intersections(x, Intersection::Kind::EdgeTriangle)) +
           std::ranges::count_if(detector_.proximities(x), isBehindPlane);
  }

  /// What has just been untangled all but touches, and the solver needs some room. Nothing crosses on the
  /// way.
  void loosen(Vectors& x) {
    constexpr double kRoom = 0.3;  // Of the thickness.
    constexpr int kRounds = 8;
    for (int round = 0; round < kRounds; ++round) {
      Vectors wanted = x;
      for (const Contact& contact : movable(detector_.proximities(x, kRoom), mobility_)) {
        const double push =
            std::clamp(kRoom * contact.thickness - contact.gap(wanted), 0.0, contact.thickness);
        contact.apply(mobility_, contact.normal * (push / contact.inverseMass(mobility_, contact.normal)),
                      wanted);
      }
      for (Vectors before; before != wanted;) {
        before = wanted;
        for (const Contact& contact : collisionsOf(detector_, x, before, 0.1)) {
          for (const int particle : particlesOf(contact, mobility_)) wanted[particle] = x[particle];
        }
        mobility_.follow(wanted);
      }
      x = std::move(wanted);
    }
  }

  CollisionMesh mesh_;
  Mobility mobility_;
  Detector detector_;
  std::unique_ptr<Untangler> untangler_;
  Vectors best_;
};

/// m that the cloth may be moved, or 0 unless all crossings are between cloth and are few.
double reachFor(const Crossings& found, const Model& model) {
  double reach = 0;
  for (const auto& [body, other, otherIsObstacle, tally] : found.pairs) {
    if (tally.crossing == 0) continue;
    if (otherIsObstacle) return 0;
    for (const int k : {body, other}) {
      const Body& own = model.bodies[k];
      if (own.kind != BodyKind::Cloth ||
          static_cast<double>(tally.crossing) > kSlightTangle * static_cast<double>(own.triangles.size()))
        return 0;
      reach = std::max(reach, kSlightMove * sizeOf(model, own));
    }
  }
  return reach;
}

}  // namespace

std::vector<Vec3d> untangled(const Model& model, const State& start, const PipelineMethods& methods,
                             FrameReport& report) {
  Vectors x = Untangling(model, start, methods).run(Bounds::kFar, report);
  x.resize(model.positions.size());
  return x;
}

bool untangleCloth(const Crossings& found, Model& model, std::vector<std::string>& warnings) {
  const double reach = model.solver.untangle ? 0 : reachFor(found, model);
  if (reach == 0) return false;
  // Only cloth has a rest shape apart from its start, so nothing else may move.
  Model held = model;
  for (const Body& body : model.bodies) {
    if (body.kind == BodyKind::Cloth) continue;
    Pin& pin = held.pins.emplace_back();
    for (int i = 0; i < body.particleCount; ++i) pin.particles.push_back(body.firstParticle + i);
  }
  State state;
  extendState(model, state);
  FrameReport report;
  state.positions = Untangling(held, state, methodsOf({.untangle = "contour"})).run(reach, report);
  state.positions.resize(model.positions.size());
  if (report.unresolved || CrossingTest(model).count(state).total() > 0) return false;

  for (Body& body : model.bodies) {
    const auto own = [&](std::vector<Vec3d>& x) {
      return std::span(x).subspan(body.firstParticle, body.particleCount);
    };
    const double furthest = furthestMove(own(model.positions), own(state.positions));
    if (furthest == 0 || body.kind != BodyKind::Cloth) continue;
    body.restShapes = restShapesOf(body, model);
    std::ranges::copy(own(state.positions), own(model.positions).begin());
    warnings.push_back(body.name + ": moved by up to " + brief(std::ceil(furthest * 1000)) +
                       " mm, to work it free of the cloth that it started through");
  }
  return true;
}

}  // namespace pleat
