#include "textbook/dynamics/length_limits.hpp"

#include <algorithm>

#include "model/rest_shape.hpp"
#include "textbook/dynamics/materials.hpp"

namespace pleat {
namespace {

constexpr double kTolerance = 1e-4;      // Of an edge's rest length.
constexpr double kJoinTolerance = 1e-6;  // m
constexpr double kClosingSpeed = 1;      // m/s: a join that starts open closes smoothly.
constexpr int kMaxIterations = 100;

std::vector<RestEdge> limitedEdges(const Model& model, const Body& body) {
  if (body.kind == BodyKind::Cloth) return restEdgesOfTriangles(model, body);
  std::vector<RestEdge> edges;
  const auto add = [&](const Edge& ends) {
    edges.push_back({ends, norm(model.positions[ends[1]] - model.positions[ends[0]])});
  };
  if (body.kind == BodyKind::Soft) {
    for (const Spring& spring : body.springs) add(spring.ends);
  } else {
    std::ranges::for_each(body.looseEdges, add);
  }
  return edges;
}

}  // namespace

double LengthLimits::Limit::violation(const Vectors& x) const {
  const double excess = measure(element, x).excess;
  return twoSided ? std::abs(excess) : std::max(excess, 0.0);
}

/// ½ Σ m |x − wanted|², and the penalty of each limit that is broken.
double LengthLimits::cost(const Mobility& mobility, const std::vector<Limit>& limits, const Vectors& wanted,
                          const Vectors& x) {
  double sum = 0;
  for (int i = 0; i < mobility.size(); ++i) sum += mobility.mass(i) * dot(x[i] - wanted[i], x[i] - wanted[i]);
  for (const Limit& limit : limits) {
    const double violation = limit.violation(x);
    sum += limit.element.stiffness * violation * violation;
  }
  return sum / 2;
}

LengthLimits::LengthLimits(const Model& model) {
  for (const Body& body : model.bodies) {
    if (!body.material.strainLimit) continue;
    for (const auto& [ends, rest] : limitedEdges(model, body)) {
      // Aiming short by the tolerance leaves the edge within its limit.
      const double strain = *body.material.strainLimit;
      const double tolerance = std::min(kTolerance, strain / 2) * rest;
      limits_.push_back({{Length{}, 2, {ends[0], ends[1]}, rest * (1 + strain) - tolerance}, tolerance});
    }
  }
  for (const Join& join : model.joins) {
    if (join.stiffness) continue;
    Element element = joinElement(join);
    element.rest = measure(element, model.positions).excess;
    limits_.push_back({element, kJoinTolerance, kClosingSpeed});
  }
}

void LengthLimits::resume(const Vectors& x, double time) {
  for (Limit& limit : limits_) {
    if (limit.closing > 0) limit.element.rest += measure(limit.element, x).excess + limit.closing * time;
  }
}

std::vector<Element> LengthLimits::strainLimits() const {
  std::vector<Element> elements;
  for (const Limit& limit : limits_) {
    if (limit.closing == 0) elements.push_back(limit.element);
  }
  return elements;
}

bool LengthLimits::enforce(const Step& step, double time, std::span<const Element> held, Motion& motion) {
  std::vector<Limit> limits = limits_;
  for (Limit& limit : limits) limit.element.rest = std::max(limit.element.rest - limit.closing * time, 0.0);
  for (const Element& element : held) limits.push_back({element, kJoinTolerance, 0, true});
  const auto holds = [&](const Vectors& x) {
    return std::ranges::all_of(limits,
                               [&](const Limit& limit) { return limit.violation(x) <= limit.tolerance; });
  };
  if (holds(motion.x1)) return true;

  const Mobility& mobility = step.mobility;
  const Vectors wanted = motion.x1;
  const Vectors still(wanted.size());
  Vectors& x = motion.x1;
  double stiffness = 0;  // In kilograms, since the cost has no time in it.
  for (int i = 0; i < mobility.size(); ++i) stiffness += mobility.mass(i);
  for (int iteration = 0; iteration < kMaxIterations && !holds(x); ++iteration) {
    // A soft penalty first finds which limits act. It then stiffens until they hold.
    if (iteration < 32) stiffness *= 2;
    Forces pull{.weights = still, .drag = std::vector<double>(x.size())};
    for (int i = 0; i < mobility.size(); ++i) pull.weights[i] = (wanted[i] - x[i]) * mobility.mass(i);
    for (Limit& limit : limits) {
      limit.element.stiffness = stiffness;
      if (limit.twoSided || limit.violation(x) > 0) pull.elements.push_back(limit.element);
    }
    // A backward Euler step of length 1 from rest is Newton's step.
    lineariseBackwardEuler({1, pull, mobility, still}, x, still, Derivative::Definite, system_);
    Vectors change(system_.rows.size());
    if (const Band band = findBand(system_); band.halfWidth <= 8) {
      solveBanded(system_, band, change);
    } else {
      solveByConjugateGradients(system_, {.tolerance = 1e-3}, change);
    }
    change = mobility.allowed(change);
    const double before = cost(mobility, limits, wanted, x);
    double share = 1;
    while (share > 1e-6 && cost(mobility, limits, wanted, addScaled(x, change, share)) > before) share /= 2;
    x = addScaled(x, change, share);
  }
  motion.v1 = addScaled(motion.v1, addScaled(x, wanted, -1), 1 / step.dt);
  return holds(x);
}

}  // namespace pleat
