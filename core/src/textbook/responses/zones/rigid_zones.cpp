// Rigid impact zones (Provot 1997; Bridson, Fedkiw and Anderson 2002).
// A zone moves through the step as one rigid body with the linear and angular momentum of its particles. It
// keeps its distances, so it cannot collide with itself.
//
// Cloth that has collided cannot slide on itself, and turns as a stiff lump: see scenes/sticking-zones.json.
// It is meant as a last resort, as in "cascade".
#include "textbook/responses/zones/impact_zones.hpp"

namespace pleat {
namespace {

/// The source has no obstacles. Here each held vertex outweighs the zone by this much, so that the zone
/// follows it, or swings about it.
constexpr double kHeldWeight = 1e9;

struct Member {
  double mass = 0;
  Vec3d from, to;
};

/// About `turn` by very nearly its length in radians, and exactly a rotation (Cayley).
Mat3 rotationBy(const Vec3d& turn) {
  const Mat3 half = crossing(turn / 2);
  return Mat3::diagonal(1) + (half + half * half) * (2 / (1 + dot(turn, turn) / 4));
}

// Provot turns by ω Δt, with ω = I⁻¹ L, which keeps L only to first order, since particles move along chords.
// That is the first iteration here. The others turn by whatever of L is still missing.
Mat3 rotationKeepingMomentum(const std::vector<Member>& members) {
  constexpr int kMaxIterations = 30;
  constexpr double kSettled = 1e-14;  // rad
  Mat3 inertia;
  for (const Member& m : members) inertia += inertiaOf(m.from) * m.mass;
  const double size = inertia.rows[0].x + inertia.rows[1].y + inertia.rows[2].z;
  Mat3 rotation = Mat3::diagonal(1);
  if (size == 0) return rotation;
  // Particles in one line have no inertia about it.
  const Mat3 inverse = (inertia * (1 / size) + Mat3::diagonal(1e-7)).inverse() * (1 / size);
  for (int iteration = 0; iteration < kMaxIterations; ++iteration) {
    Vec3d missing;
    for (const Member& m : members) missing += cross(m.from, m.to - rotation * m.from) * m.mass;
    const Vec3d turn = inverse * missing;
    if (norm(turn) < kSettled) break;
    rotation = rotationBy(turn) * rotation;
  }
  return rotation;
}

void moveRigidly(const ImpactZone& zone, const Mobility& mobility, const Motion& predicted, Vectors& x) {
  std::vector<Member> members;
  double mass = 0;
  for (const int i : zone.particles) {
    members.push_back({mobility.mass(i), predicted.x0[i], predicted.x1[i]});
    mass += mobility.mass(i);
  }
  if (members.empty()) return;
  for (const int i : zone.held) members.push_back({kHeldWeight * mass, predicted.x0[i], predicted.x1[i]});

  Member whole;
  for (const Member& m : members)
    whole = {whole.mass + m.mass, whole.from + m.from * m.mass, whole.to + m.to * m.mass};
  const Vec3d from = whole.from / whole.mass;
  const Vec3d to = whole.to / whole.mass;
  for (Member& m : members) m = {m.mass, m.from - from, m.to - to};
  const Mat3 rotation = rotationKeepingMomentum(members);
  for (const int i : zone.particles) x[i] = to + rotation * (predicted.x0[i] - from);
}

}  // namespace

Method rigidZonesMethod() {
  return {.id = "rigid-zones",
          .source = "Provot 1997",
          .summary = "Colliding particles move as one rigid body. Keeps both momenta, and sticks.",
          .role = ResponseRole{makeImpactZones<moveRigidly>},
          .parameters = {marginParameter()},
          .claims = {Claim::KeepsMomentum, Claim::OrderIndependent}};
}

}  // namespace pleat
