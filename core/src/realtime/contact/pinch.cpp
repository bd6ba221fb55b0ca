#include "realtime/contact/pinch.hpp"

#include <algorithm>
#include <tuple>

#include "realtime/support/constants.hpp"

namespace pleat::realtime {

void Pinches::listPresses(std::span<const ClosedContact> contacts, std::span<const float> penetrationRatio,
                          const Points& x) {
  clumps_.reset();
  for (const ClosedContact& contact : contacts) {
    for (const int i : contact.particles) {
      if (!particles_.isObstacle(i)) clumps_.unite(i, std::ranges::min(contact.particles));
    }
  }
  for (const ClosedContact& contact : contacts) {
    const auto [own, other] = std::ranges::minmax(contact.particles);
    if (!particles_.isObstacle(other) || particles_.deforms(other)) continue;  // A skin makes room by itself.
    float worst = 0;
    for (const int i : contact.particles)
      worst = std::max(worst, particles_.isObstacle(i) ? 0 : penetrationRatio[i]);
    const Point normal = particles_.isObstacle(contact.particles[0]) ? -contact.normal : contact.normal;

    presses_.push_back({clumps_.find(own),
                        countOf(presses_),
                        {particles_.obstacleOf(other), x[own], normal},
                        worst,
                        contact.gap});
  }
  std::ranges::sort(presses_, {},
                    [](const Press& p) { return std::tuple(p.clump, p.stop.obstacle, p.order); });
  for (const Press& press : presses_) {
    if (totals_.empty() || totals_.back().clump != press.clump ||
        totals_.back().stop.obstacle != press.stop.obstacle) {
      totals_.push_back(press);
    } else {
      totals_.back().stop.normal += press.stop.normal;
    }
  }
}

std::optional<int> Pinches::opponentOf(const Press& press) const {
  for (const Press& total : std::ranges::equal_range(totals_, press.clump, {}, &Press::clump)) {
    const Stop& other = total.stop;
    if (other.obstacle != press.stop.obstacle && dot3(other.normal, press.stop.normal) < 0 &&
        !obstacles_.moveAsOne(other.obstacle, press.stop.obstacle))
      return other.obstacle;
  }
  return std::nullopt;
}

Stop Pinches::stopFor(const Press& press, int opponent) const {
  Stop stop = press.stop;
  // It stops where any contact is too deep. But it backs off only where they are so on the whole, or a load
  // on the rim of a grip would prise it open.
  const auto [sum, count] = penetrations_[stop.obstacle];
  const float room = kAllowedPenetration - press.penetrationRatio;
  stop.allowance = (room > 0 ? room : std::min(kAllowedPenetration - sum / count, 0.0F)) * press.gap / 2;
  // Two obstacles that both move carry what they hold along, as a gripper does. Only their closing is
  // limited.
  if (!obstacles_.isMoving(opponent)) return stop;
  const Vec3d carried =
      (obstacles_.plannedMove(stop.obstacle, stop.point) + obstacles_.plannedMove(opponent, stop.point)) / 2;
  stop.allowance += dot3(toPoint(carried), stop.normal);
  return stop;
}

void Pinches::find(std::span<const ClosedContact> contacts, std::span<const float> penetrationRatio,
                   const Points& x) {
  presses_.clear();
  totals_.clear();
  stops_.clear();
  if (any()) std::ranges::fill(pinched_, 0.0F);
  penetrations_.assign(particles_.obstacleCount(), {});
  if (contacts.empty()) return;
  listPresses(contacts, penetrationRatio, x);
  for (Press& press : presses_) {
    press.opponent = opponentOf(press);
    if (press.penetrationRatio < kTouch || !press.opponent) continue;
    penetrations_[press.stop.obstacle].sum += press.penetrationRatio;
    ++penetrations_[press.stop.obstacle].count;
    pinched_[press.clump] = 1;
  }
  for (const Press& press : presses_) {
    const int k = press.stop.obstacle;
    if (!obstacles_.hasMoved(k) || (press.penetrationRatio < kAllowedPenetration && !obstacles_.isLagging(k)))
      continue;
    if (press.opponent) stops_.push_back(stopFor(press, *press.opponent));
  }
  if (!any()) return;
  // So far only each clump's lowest particle is marked, so that one comes last.
  for (int i = particles_.firstObstacle - 1; i >= 0; --i)
    pinched_[i] = penetrationRatio[i] < kTouch ? 0 : pinched_[clumps_.find(i)];
}

}  // namespace pleat::realtime
