#include "realtime/contact/primitive_contacts.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "realtime/broad_phase/bvh.hpp"
#include "realtime/broad_phase/pair.hpp"
#include "realtime/support/scratch.hpp"

namespace pleat::realtime {
namespace {

constexpr int kGroupGrain = 64;  // Groups of four particles.

Lanes loadGroup(const Points& x, int first) {
  return toLanes(x[first], x[first + 1], x[first + 2], x[first + 3]);
}

Float4 loadFour(const std::vector<float>& values, int first) {
  return {values[first], values[first + 1], values[first + 2], values[first + 3]};
}

void storeGroup(const Lanes& group, Points& x, int first) {
  const std::array<Point, 4> points = toPoints(group);
  for (int lane = 0; lane < 4; ++lane) x[first + lane] = points[lane];
}

}  // namespace

/// The distance to one primitive.
class PrimitiveContacts::Field {
 public:
  struct Sample {
    Float4 distance;
    Lanes normal;
  };

  Field(Point start, Point end, float radius, Point planeNormal, float beyond)
      : start_(inEveryLane(start)),
        axis_(inEveryLane(end - start)),
        planeNormal_(inEveryLane(planeNormal)),
        perAxisSquared_(1 / (dot3(end - start, end - start) + kTiny)),
        radius_(radius),
        beyond_(beyond) {}

  [[nodiscard]] Sample at(const Lanes& p) const {
    const Lanes offset = p - start_;
    if (radius_ == 0) return {dot(offset, planeNormal_), planeNormal_};
    const Float4 along = dot(offset, axis_) * perAxisSquared_;
    const Lanes fromAxis = offset - axis_ * clampToUnit(along);
    const Float4 distance = sqrt(dot(fromAxis, fromAxis) + kTiny);
    const Lanes normal = fromAxis * (1.0F / distance);
    if (beyond_ > 0)
      return {select(along == clampToUnit(along), distance - radius_, max(distance - radius_, beyond_)),
              normal};
    return {distance - radius_, normal};
  }

  [[nodiscard]] Lanes keptOut(const Lanes& p, Float4 gap) const {
    const Sample sample = at(p);
    return p + sample.normal * max(gap - sample.distance, 0.0F);
  }

 private:
  Lanes start_, axis_, planeNormal_;
  Float4 perAxisSquared_;
  float radius_;
  float beyond_;  // m; the least distance past its ends, or zero if they are round.
};

PrimitiveContacts::PrimitiveContacts(const Model& model, const Particles& particles,
                                     const Obstacles& obstacles)
    : particles_(particles),
      obstacles_(obstacles),
      beyondSleeves_((1 + kTouch) * std::ranges::max(particles.radius) * 1.01F) {
  for (int i = 0; i < particles.firstObstacle; ++i) {
    gap_.push_back(particles.collides[i] != 0 && !particles.isRigid(i) ? particles.radius[i] : kAbsent);
  }
  for (int k = 0; k < countOf(model.obstacles); ++k) {
    const Shape shape = model.obstacles[k].shape;
    if (shape == Shape::Sphere || shape == Shape::Capsule) primitives_.push_back({k, false, 0, {}});
    if (shape == Shape::Cylinder) {
      const Part& prism = particles.obstacle(k);
      const float toCorner =
          length(particles.rest[prism.first] - particles.rest[prism.first + prism.count - 2]);
      primitives_.push_back({k, false, toCorner + particles.thickness / 40, {}});
    }
  }
  for (int k = 0; k < countOf(model.obstacles); ++k) {
    if (model.obstacles[k].shape == Shape::Plane) primitives_.push_back({k, true, 0, {}});
  }
}

PrimitiveContacts::Field PrimitiveContacts::fieldOf(const Primitive& primitive, const Points& x) const {
  const Part& part = particles_.obstacle(primitive.obstacle);
  const int last = part.first + part.count - 1;
  if (primitive.sleeve > 0) return {x[last - 1], x[last], primitive.sleeve, {}, beyondSleeves_};
  return {x[part.first], x[last], particles_.core[part.first],
          toPoint(obstacles_.planeNormal(primitive.obstacle)), 0};
}

void PrimitiveContacts::findNearby(const Points& x, const Points& expected) {
  // Cloth can pass its fastest particle's speed on to any other.
  float furthest = 0;
  for (int i = 0; i < countOf(x); ++i)
    furthest = std::max(furthest, dot3(expected[i] - x[i], expected[i] - x[i]));
  const float reach = 2 * std::sqrt(furthest) + particles_.thickness;

  for (Primitive& primitive : primitives_) {
    const Field field = fieldOf(primitive, x);
    const bool turningPlane = primitive.isPlane && obstacles_.isMoving(primitive.obstacle);
    primitive.nearby.clear();
    primitive.mayRebound.clear();
    for (int first = 0; first < particles_.firstObstacle; first += 4) {
      const Float4 distance = field.at(loadGroup(x, first)).distance;
      if (!turningPlane && !(distance < loadFour(gap_, first) + reach).any()) continue;
      primitive.nearby.push_back(first);
      if (particles_.restitution == 0) continue;
      const auto rebounds = [&](int lane) { return particles_.rebounds(first + lane); };
      primitive.mayRebound.push_back(select(distance > loadFour(gap_, first) * (1 + kTouch),
                                            Float4(rebounds(0), rebounds(1), rebounds(2), rebounds(3)),
                                            0.0F));
    }
    primitive.pushes.reserve(primitive.nearby.capacity());
    primitive.pushes.assign(primitive.nearby.size(), {});
    workDone += particles_.firstObstacle / 4 * cost::kPrimitiveGroup;
  }
}

void PrimitiveContacts::solve(Motion& motion, const Points& before, const ContactLaw& law,
                              const std::vector<float>& pinched) {
  Points& x = motion.x;
  for (Primitive& primitive : primitives_) {
    const Field field = fieldOf(primitive, x);
    const Part& part = particles_.obstacle(primitive.obstacle);
    // How far the primitive has carried a point since the last sweep: a shift, and a turn about its first
    // particle.
    const bool moving = obstacles_.isMoving(primitive.obstacle);
    const Lanes pivot = inEveryLane(x[part.first]);
    const Lanes shift = inEveryLane(x[part.first] - before[part.first]);
    std::array<Lanes, 3> turn;
    std::ranges::transform(obstacles_.lastTurn(primitive.obstacle), turn.begin(), inEveryLane);

    const auto solveChunk = [&](int from, int to) {
      Scratch<Field::Sample> samples(from);
      for (int k = from; k < to; ++k) samples.set(k, field.at(loadGroup(x, primitive.nearby[k])));
      for (int k = from; k < to; ++k) {
        const int first = primitive.nearby[k];
        const auto& [distance, normal] = samples[k];
        const Mask4 closed =
            (distance < loadFour(gap_, first)) & (loadFour(particles_.inverseMass, first) > 0.0F);
        if (!closed.any()) continue;
        const Lanes p = loadGroup(x, first);
        Lanes moved = p - loadGroup(before, first);
        if (moving) {
          const Lanes arm = p - pivot;
          moved -= shift + turn[0] * arm.x + turn[1] * arm.y + turn[2] * arm.z;
        }
        const Float4 parted = dot(moved, normal);
        Float4 depth = law.depth(distance - parted, distance, loadFour(gap_, first));
        if (law.restitution > 0) {
          Float4& mayRebound = primitive.mayRebound[k];
          depth = max(depth, law.rebound(distance - parted, distance, loadFour(gap_, first)) * mayRebound);
          mayRebound = select(closed, 0.0F, mayRebound);
        }
        depth = select(closed, depth, 0.0F);
        const Float4 load =
            select(closed & (loadFour(pinched, first) > 0.0F), loadFour(gap_, first) - distance, depth);
        const Lanes push = pushWithFriction(normal, depth, moved - normal * parted,
                                            loadFour(particles_.grip, first) * part.friction * load);
        const std::array<Point, 4> shifts = toPoints(push);
        for (int lane = 0; lane < 4; ++lane) {
          x[first + lane] += shifts[lane];
          motion.v[first + lane] += shifts[lane] * law.perSecond;
        }
        primitive.pushes[k] += push * Float4(law.perSecond);
      }
    };
    // Shared out by particle, as the fabric is, so that each thread finds its own in its cache.
    const auto firstFrom = [&](int i) {
      return static_cast<int>(std::ranges::lower_bound(primitive.nearby, i) - primitive.nearby.begin());
    };
    forEachShare(
        sharesFor(countOf(primitive.nearby), kGroupGrain), particles_.firstObstacle,
        [&](int /*share*/, int from, int to) { forEachChunk(firstFrom(from), firstFrom(to), solveChunk); });
    workDone += countOf(primitive.nearby) * cost::kPrimitiveGroup;
  }
}

void PrimitiveContacts::bear(Points& borne) const {
  for (const Primitive& primitive : primitives_) {
    Lanes sum;
    for (int k = 0; k < countOf(primitive.nearby); ++k)
      sum += primitive.pushes[k] * loadFour(particles_.mass, primitive.nearby[k]);
    borne[particles_.obstacle(primitive.obstacle).first] -=
        toPoint({sumOfLanes(sum.x), sumOfLanes(sum.y), sumOfLanes(sum.z)});
  }
}

Point PrimitiveContacts::keptOut(Point p, float gap, const Points& x) const {
  for (const Primitive& primitive : primitives_)
    p = inLane(fieldOf(primitive, x).keptOut(inEveryLane(p), gap), 0);
  return p;
}

void PrimitiveContacts::keepOut(Points& x) const {
  for (const Primitive& primitive : primitives_) {
    const Field field = fieldOf(primitive, x);
    for (const int first : primitive.nearby)
      storeGroup(field.keptOut(loadGroup(x, first), loadFour(gap_, first)), x, first);
  }
}

std::pair<int, float> PrimitiveContacts::finish(const Points& x, const Points& shortfall,
                                                std::vector<float>& penetrationRatio) const {
  float most = 0;
  int count = 0;
  for (const Primitive& primitive : primitives_) {
    const Field field = fieldOf(primitive, x);
    for (const int first : primitive.nearby) {
      const auto [distance, normal] = field.at(loadGroup(x, first));
      const Float4 perGap = 1.0F / (loadFour(gap_, first) + kTiny);
      const Float4 fraction = distance * perGap;
      const Float4 lost = min(dot(loadGroup(shortfall, first), normal) * perGap, 1.0F - fraction);
      forEachBit(((fraction < 1 + kTouch) & (loadFour(gap_, first) > 0.0F) &
                  (loadFour(particles_.inverseMass, first) > 0.0F))
                     .bits(),
                 [&](int lane) {
                   penetrationRatio[first + lane] =
                       std::max(penetrationRatio[first + lane], 1 - fraction[lane]);
                   most = std::max(most, lost[lane]);
                   ++count;
                 });
    }
  }
  return {count, most};
}

void PrimitiveContacts::listClosed(const Points& x, std::vector<ClosedContact>& contacts) const {
  for (const Primitive& primitive : primitives_) {
    const Field field = fieldOf(primitive, x);
    const int own = particles_.obstacle(primitive.obstacle).first;
    for (const int first : primitive.nearby) {
      const Field::Sample sample = field.at(loadGroup(x, first));
      forEachBit((sample.distance < loadFour(gap_, first) * (1 + kTouch)).bits(), [&](int lane) {
        contacts.push_back({{first + lane, own, own, own}, inLane(sample.normal, lane), gap_[first + lane]});
      });
    }
  }
}

}  // namespace pleat::realtime
