// The guaranteed collision response (Raghupathi 2006, section 5.3, algorithm 3).
// Each contact is a spring inside the implicit step. It rests at the distance at which it was made, so it
// starts with no force and adds no energy. The step is tried; a pair that still collides has its spring's
// stiffness doubled, a new collision gets a spring, and the step is tried again until none is left.
//
// No step that crosses is ever accepted, but each doubling costs a solve and a detection, and the thesis's
// loop need not end. Here it stops at a cap, the step is not taken, and the frame counts as unresolved: see
// scenes/springs-cap.json. It has no friction.
#include <algorithm>
#include <cmath>
#include <map>

#include "base/trace.hpp"
#include "textbook/responses/collisions.hpp"
#include "textbook/step_chain.hpp"

namespace pleat {
namespace {

/// Of the thickness: continuous detection leaves the springs this much room to act (section 5.3.3.1).
constexpr double kDetectAt = 0.5;

struct CollisionSpring {
  Contact contact;
  double rest = 0;  // l₀
  int doublings = 0;
  bool taut = true;  // A slack one is left out of the step.
};

/// Near enough to count as the same place on the two features (section 5.3.4).
bool coincide(const Contact& a, const Contact& b) {
  constexpr double kSlide = 0.1;
  const auto isNear = [](double u, double v) { return std::abs(u - v) < kSlide; };
  return std::ranges::equal(a.weights, b.weights, isNear) && norm(a.normal - b.normal) < kSlide;
}

/// Of a typical edge, in N/m.
double materialStiffness(const Forces& forces, const Vectors& x) {
  constexpr double kWithoutEdges = 100;
  double sum = 0;
  int count = 0;
  for (const Element& element : forces.elements) {
    const auto* green = std::get_if<GreenStrain>(&element.quantity);
    if (!element.holdsLength() || (green != nullptr && green->component == GreenStrain::Component::Shear))
      continue;
    for (const Vec3d& gradient : measure(element, x).gradient)
      sum += element.stiffness * dot(gradient, gradient) / 2;
    ++count;
  }
  return sum > 0 ? sum / count : kWithoutEdges;
}

class StiffeningSprings final : public Coupling {
 public:
  explicit StiffeningSprings(const Options& options)
      : stiffness_(options.number("stiffness")),
        maxDoublings_(options.count("maxDoublings")),
        maxTrials_(options.count("maxTrials")) {}

  Correction advance(const Step& step, Detector& detector, Dynamics& dynamics, const Vectors& x,
                     const Vectors& v, Motion& motion) override {
    if (stiffness_ == 0) stiffness_ = materialStiffness(step.forces, x);
    Springs springs = proximitySprings(detector, x, addScaled(x, v, step.dt));
    Correction result{.resolved = false};
    bool capped = false;
    while (!result.resolved && !capped) {
      try {
        motion = dynamics.advance(x, v, termsOf(springs));
      } catch (const Diverged&) {
        if (result.iterations == 0) throw;
        break;  // Springs that cannot all be satisfied have torn a body, in a step that is not taken.
      }
      const std::vector<Contact> collisions = collisionsOf(detector, x, motion.x1, kDetectAt);
      result.resolved = collisions.empty();
      result.residual = 0;
      for (const Contact& c : collisions)
        result.residual = std::max(result.residual, kDetectAt * c.thickness - c.gap(motion.x1));
      trace::number("stiffness", std::ldexp(stiffness_, mostDoublings(springs)));
      trace::iteration("trials", motion.x1, result.residual);

      capped = ++result.iterations == maxTrials_;
      for (const Contact& collision : collisions) capped = !answer(collision, x, springs) || capped;
    }
    if (result.resolved) remember(springs);
    result.contacts = static_cast<int>(springs.size());
    result.counts = countByType(springs, step.mobility);
    result.counts.emplace_back("doublings", mostDoublings(springs));
    return result;
  }

  void archive(Archive& archive) override { archive(stiffness_, rests_); }

 private:
  using Springs = std::multimap<Contact::Key, CollisionSpring>;

  // The thesis's housekeeping, done at the start of the next step: a spring ends once its pair is no longer
  // near, returns to the first stiffness, and lengthens if l₀ < l. (Algorithm 3 prints that test reversed.)
  [[nodiscard]] Springs proximitySprings(Detector& detector, const Vectors& x,
                                         const Vectors& predicted) const {
    Springs springs;
    for (const Contact& contact : detector.proximities(x)) {
      const auto before = rests_.find(contact.key());
      const double rest = std::max(contact.gap(x), before == rests_.end() ? 0 : before->second);
      // A spring only pushes, which a linear step cannot know. So one that is about to lengthen is slack.
      springs.emplace(contact.key(), CollisionSpring{contact, rest, 0, contact.gap(predicted) <= rest});
    }
    return springs;
  }

  // Unlike the thesis, l₀ is cut to the thickness. A spring made far out would throw its pair back there.
  void remember(const Springs& springs) {
    rests_.clear();
    for (const auto& [key, spring] : springs)
      rests_[key] = std::max(rests_[key], std::min(spring.rest, spring.contact.thickness));
  }

  // The force is k (l₀ − l) n, with l signed; eq. 5.43 as printed attracts. The stiffness enters the matrix
  // even at l = l₀, or doubling it would do nothing.
  [[nodiscard]] Terms termsOf(const Springs& springs) const {
    Terms terms;
    for (const auto& [key, spring] : springs) {
      if (spring.taut)
        terms.elements.push_back(
            contactSpring(spring.contact, spring.rest, std::ldexp(stiffness_, spring.doublings)));
    }
    return terms;
  }

  /// Doubles the collision's spring, or adds one. (Algorithm 3 would add it once for every spring that does
  /// not match.) Returns false at the cap.
  bool answer(const Contact& collision, const Vectors& x, Springs& springs) const {
    // Eqs. 5.42 and 5.44. A pair that turns as it meets starts nearer along this normal than it really is,
    // and no stiffness would then keep it far enough out. Only there does a spring start with a force.
    const double rest =
        std::max(collision.gap(x), std::min(distanceAt(collision, x), 1.5 * kDetectAt * collision.thickness));
    int doublings = 0;
    const auto [first, last] = springs.equal_range(collision.key());
    for (auto item = first; item != last; ++item) {
      CollisionSpring& spring = item->second;
      doublings = std::max(doublings, spring.doublings);
      if (!coincide(spring.contact, collision)) continue;
      if (spring.taut && spring.doublings == maxDoublings_) return false;
      const double squeeze = spring.rest - spring.contact.gap(x);
      spring = {collision, std::max(rest, std::min(collision.gap(x) + squeeze, spring.rest)),
                spring.doublings + (spring.taut ? 1 : 0)};
      return true;
    }
    springs.emplace(collision.key(), CollisionSpring{collision, rest, doublings});
    return true;
  }

  static int mostDoublings(const Springs& springs) {
    int most = 0;
    for (const auto& [key, spring] : springs) most = std::max(most, spring.doublings);
    return most;
  }

  /// The four types of table 5.2. They need no code of their own, since what is held takes no force.
  static std::vector<std::pair<std::string_view, int>> countByType(const Springs& springs,
                                                                   const Mobility& mobility) {
    std::vector<std::pair<std::string_view, int>> counts{
        {"vertexTriangleSprings", 0}, {"vertexSprings", 0}, {"edgeEdgeSprings", 0}, {"edgeSprings", 0}};
    const auto isHeld = [&](int i) {
      return !mobility.isLinked(i) && mobility.freedom(i) == Mobility::kHeld;
    };
    for (const auto& [key, spring] : springs) {
      const auto& [features, vertices] = key;
      const bool oneIsFixed = std::ranges::all_of(std::span(vertices).first(firstCount(features)), isHeld) ||
                              std::ranges::all_of(std::span(vertices).subspan(firstCount(features)), isHeld);
      ++counts[(features == Features::EdgeEdge ? 2 : 0) + (oneIsFixed ? 1 : 0)].second;
    }
    return counts;
  }

  double stiffness_;
  int maxDoublings_;
  int maxTrials_;
  std::map<Contact::Key, double> rests_;  // Of the last step that was accepted.
};

}  // namespace

Method stiffeningSpringsMethod() {
  return {
      .id = "stiffening-springs",
      .source = "Raghupathi 2006, section 5.3",
      .summary = "Contact springs double in stiffness until the step is free of collisions. Never crosses.",
      .role =
          ResponseRole{.couple = construct<Coupling, StiffeningSprings, Model>, .needsBackwardEuler = true},
      .parameters = {{"stiffness", 0.0, "Of a new spring. At 0, that of the bodies' edges.", "N/m", 0, 1e12},
                     countParameter("maxDoublings", 30, 0, 100, "Of one spring, before the step is refused."),
                     countParameter("maxTrials", 200, 1, 100000, "Of one step, before it is refused.")},
      .claims = {Claim::NeverCrosses}};
}

}  // namespace pleat
