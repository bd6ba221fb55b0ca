// The log-barrier interior point method (Wang, GAMES103, lecture 9).
// Minimises ½ |x − x¹|² − ρ Σ log d, starting from the safe state x⁰ and never leaving the safe side: a
// continuous test limits every move. So it may stop at any iteration, and nothing has crossed.
//
// It is slow: all vertices travel, and each only as far as the most endangered pair allows. If it runs out of
// iterations, the whole scene is held back: see scenes/barrier-lag.json. It has no friction, and cannot start
// from features that touch.
//
// The slides measure d between vertices, which lets triangles cross. Here it is between a vertex and a face,
// or two edges, and the norm is weighted by mass. Their logarithm has no cutoff; see LogBarrier for ours.
#include <algorithm>
#include <limits>
#include <map>

#include "base/trace.hpp"
#include "textbook/response.hpp"
#include "textbook/responses/barrier/log_barrier.hpp"
#include "textbook/responses/collisions.hpp"

namespace pleat {
namespace {

constexpr double kCaution = 0.8;   // Of the way to the first impact.
constexpr double kCrushed = 1e-3;  // Of the thickness. No move may bring a pair nearer.
constexpr double kArrived = 1e-9;  // m
constexpr double kMinMove = 1e-6;  // Of the way to the goal.

constexpr double kAnyCost = std::numeric_limits<double>::max();

struct Settings {
  double rho = 0;
  double reach = 0;
  double tolerance = 0;
  int maxIterations = 0;
  bool byGradient = false;
};

/// The minimisation of one step.
class Descent {
 public:
  Descent(const Settings& settings, const Mobility& mobility, Detector& detector, const Motion& predicted)
      : x(predicted.x0), settings_(settings), mobility_(mobility), detector_(detector), x1_(predicted.x1) {}

  Correction run() {
    Correction result;
    bool converged = false;
    while (true) {
      watch(detector_.proximities(x, settings_.reach));
      const Vectors goal = settings_.byGradient ? goalOfGradient() : goalOfLinearGaps();
      result.residual = farthestFrom(goal);
      const bool isShort = result.residual <= settings_.tolerance * thinnest_;
      // Even the slowest body must get all its way, or it would be damped.
      converged = isShort && behind_ < settings_.tolerance && !isDriving();
      if (converged || result.iterations == settings_.maxIterations) break;
      // Pins and obstacles on their way do work, and so may raise the cost. Rounding may, in a short move.
      const double share =
          shareBelow(isShort || isDriving() ? kAnyCost : cost(x), goal, shareWithoutCrossing(goal));
      if (share == 0) {
        converged = behind_ < settings_.tolerance;  // No lower cost can be found.
        break;
      }
      x = towards(goal, share);
      behind_ *= 1 - share;
      ++result.iterations;
      trace::iteration("descent", x, result.residual);
    }
    result.contacts = static_cast<int>(pairs_.size());
    result.resolved = !isDriving() && result.iterations > 0;
    if (!converged) result.warning = "solver.response: the barrier did not converge, and held bodies back";
    return result;
  }

  Vectors x;

 private:
  struct Watched {
    Contact contact;
    LogBarrier barrier;
    double distance = 0;
    double inverseMass = 0;
    double push = 0;  // kg·m
  };

  /// Adds pairs to the sum, and measures all of them at x.
  void watch(const std::vector<Contact>& contacts) {
    for (const Contact& contact : contacts) pairs_.try_emplace(contact.key(), contact);
    for (auto& [key, pair] : pairs_) {
      pair.distance = pair.contact.place(x);
      pair.inverseMass = pair.contact.inverseMass(mobility_, pair.contact.normal);
      thinnest_ = std::min(thinnest_, pair.contact.thickness);
      if (pair.barrier.rho > 0 || pair.inverseMass == 0) continue;
      const double cutoff = settings_.reach * pair.contact.thickness;
      pair.barrier = {settings_.rho > 0 ? settings_.rho : cutoff * cutoff / pair.inverseMass, cutoff};
    }
  }

  /// Where the slides' gradient step would lead at α = 1.
  Vectors goalOfGradient() {
    Vectors goal = x1_;
    for (auto& [key, pair] : pairs_) {
      pair.push = pair.barrier.force(std::max(pair.distance, kCrushed * pair.contact.thickness));
      pair.contact.apply(mobility_, pair.contact.normal * pair.push, goal);
    }
    return goal;
  }

  // Not in the slides, whose gradient steps must be tiny once any pair is near: the minimum of the same cost
  // if each distance were linear in x. Each pair in turn takes the force that balances it.
  Vectors goalOfLinearGaps() {
    constexpr int kMaxSweeps = 100;
    Vectors goal = x1_;
    std::vector<Watched*> pairs;
    for (auto& [key, pair] : pairs_) {
      if (pair.inverseMass == 0) continue;
      pairs.push_back(&pair);
      pair.contact.apply(mobility_, pair.contact.normal * pair.push, goal);
    }
    for (int sweep = 0; sweep < kMaxSweeps; ++sweep) {
      double change = 0;  // In thicknesses.
      for (Watched* pair : pairs) {
        auto& [contact, barrier, distance, inverseMass, push] = *pair;
        const double more = barrier.balance(contact.gap(goal) - push * inverseMass, inverseMass) - push;
        if (more == 0) continue;
        contact.apply(mobility_, contact.normal * more, goal);
        push += more;
        change = std::max(change, std::abs(more) * inverseMass / contact.thickness);
      }
      if (change < settings_.tolerance / 10) break;
    }
    return goal;
  }

  double shareWithoutCrossing(const Vectors& goal) {
    const std::vector<Contact> impacts = collisionsOf(detector_, x, goal, kCrushed);
    if (impacts.empty()) return 1;
    watch(impacts);
    return kCaution * std::ranges::min(impacts, {}, &Contact::time).time;
  }

  /// Halves `share` until the cost is no more than `most`.
  [[nodiscard]] double shareBelow(double most, const Vectors& goal, double share) const {
    while (share > kMinMove) {
      if (cost(towards(goal, share)) <= most) return share;
      share /= 2;
    }
    return 0;
  }

  [[nodiscard]] double cost(const Vectors& at) const {
    double sum = 0;
    for (int i = 0; i < mobility_.massiveEnd(); ++i)
      sum += mobility_.mass(i) * dot(at[i] - x1_[i], at[i] - x1_[i]) / 2;
    for (const auto& [key, pair] : pairs_) {
      const double least = kCrushed * pair.contact.thickness;
      const double d = distanceAt(pair.contact, at);
      if (d < std::min(least, pair.distance)) return std::numeric_limits<double>::infinity();
      // What starts behind a plane meets a constant force.
      sum += pair.barrier.energy(std::max(d, least)) + pair.barrier.force(least) * std::max(least - d, 0.0);
    }
    return sum;
  }

  /// Whether a pin or an obstacle has yet to reach its place.
  [[nodiscard]] bool isDriving() const {
    for (int i = 0; i < mobility_.size(); ++i) {
      const Vec3d left = x1_[i] - x[i];
      if (!mobility_.isLinked(i) && norm(left - mobility_.freedom(i) * left) > kArrived) return true;
    }
    return false;
  }

  [[nodiscard]] Vectors towards(const Vectors& goal, double share) const {
    return share == 1 ? goal : addScaled(x, addScaled(goal, x, -1), share);
  }

  [[nodiscard]] double farthestFrom(const Vectors& goal) const {
    double farthest = 0;
    for (size_t i = 0; i < x.size(); ++i) farthest = std::max(farthest, norm(goal[i] - x[i]));
    return farthest;
  }

  const Settings& settings_;
  const Mobility& mobility_;
  Detector& detector_;
  const Vectors& x1_;
  std::map<Contact::Key, Watched> pairs_;  // All that have been near, or in the way.
  double behind_ = 1;                      // The fraction of its way that a lone particle has left.
  double thinnest_ = 1;                    // m
};

class Barrier final : public Corrector {
 public:
  explicit Barrier(const Options& options)
      : settings_{options.number("rho"), options.number("reach"), options.number("tolerance"),
                  options.count("maxIterations"), options.choice("descent") == "gradient"} {}

  Correction correct(const Step& step, Detector& detector, Motion& motion) override {
    Descent descent(settings_, step.mobility, detector, motion);
    Correction result = descent.run();
    motion.setEnd(descent.x, step.dt);
    return result;
  }

 private:
  Settings settings_;
};

}  // namespace

Method barrierMethod() {
  return {
      .id = "barrier",
      .source = "Wang, GAMES103, lecture 9",
      .summary = "Descends from the safe state against a log barrier. Never crosses, and is slow.",
      .role = ResponseRole{construct<Corrector, Barrier, Model>},
      .parameters = {{"rho", 0.0, "The barrier's strength. At 0, each pair's mass times its cutoff squared.",
                      "kg·m²", 0, 1e6},
                     {"reach", 1.0, "The cutoff, in thicknesses. The logarithm holds up to half of it.", "",
                      1, 1000},
                     choiceParameter("descent", {"linear-gaps", "gradient"},
                                     "Towards the minimum for linear distances, or as in the slides."),
                     countParameter("maxIterations", 100, 1, 1000000, "Moves in one step."),
                     {"tolerance", 0.02, "The move at which to stop, in thicknesses.", "", 1e-12, 1}},
      .claims = {Claim::NeverCrosses}};
}

}  // namespace pleat
