// One contact of a rigid body, or of the cloth beneath one.
#pragma once

#include "realtime/attachments/handle.hpp"
#include "realtime/broad_phase/pair.hpp"

namespace pleat::realtime {

/// kg·m: an impulse times the substep, along the normal and across it.
struct Push {
  double pressing = 0;
  Vec3d tangential;
};

struct RigidContact {
  Pair pair;
  Handle first, second;
  Vec3d offset;  // Added to the handles' difference, it gives the separation of the closest points.
  Vec3d normal;
  Vec3d linearisedAt, anchor;  // As in Contacts.
  double gap = 0, softGap = 0, friction = 0;
  bool onBorder = false;
  bool mayRebound = false;
  bool isActive = true;  // In the latest substep. If not, its anchor misses what that has pushed.
  double slideSquared = 0;
  int group = 0;  // The same for contacts that may repeat one another.

  // Of the current substep.
  Vec3d unpushed;       // Its separation before any push,
  double distance = 0;  // and that along the normal, m.
  double target = 0;    // m, from where the last substep truly left it,
  double held = 0;      // and from its anchor.
  double sunk = 0;      // m, from its anchor to there.
  double mobility = 0;  // 1/kg
  bool rebounds = false;
  double given = 0;  // kg·m of pressing, besides `push`, that the sweeps cannot take back.
  Push push;
  bool sticks = false;
  const RigidContact* previousOfGroup = nullptr;  // Among the active ones.

  [[nodiscard]] Vec3d separation(const Motion& motion) const {
    return first.position(motion) - second.position(motion) + offset;
  }
  /// m: how far it has moved across its normal since `anchor`, if it is now at `separation`.
  [[nodiscard]] Vec3d slipAt(const Vec3d& separation) const {
    const Vec3d since = separation - anchor;
    return since - normal * dot(since, normal);
  }
};

}  // namespace pleat::realtime
