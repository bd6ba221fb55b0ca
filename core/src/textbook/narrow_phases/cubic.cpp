// Continuous detection by coplanarity (Provot 1997; Raghupathi 2006, chapter 4).
// Features can touch only while their four points lie in one plane, which is a cubic equation in time. Each
// root is tried in turn, since the first may fall outside the triangle. If the points are always coplanar the
// cubic says nothing, and the same idea is used in two dimensions, and then in one.
//
// Every "is it zero?" here is a tolerance. A root that rounding has moved or removed is a missed collision:
// compare "conservative".
#include <algorithm>
#include <cmath>
#include <vector>

#include "base/trace.hpp"
#include "textbook/detection/narrow_phase.hpp"
#include "textbook/method.hpp"

namespace pleat {
namespace {

// As shares of the size of the query, to the power that fits.
constexpr double kZero = 1e-14;     // A coefficient or value that small is rounding.
constexpr double kTouching = 1e-9;  // Features that near, at a root, collide.

/// c₀ + c₁t + c₂t² + c₃t³
using Polynomial = std::array<double, 4>;

double evaluate(const Polynomial& c, double t) { return ((c[3] * t + c[2]) * t + c[1]) * t + c[0]; }

bool vanishes(const Polynomial& c, double zero) {
  return std::ranges::all_of(c, [&](double coefficient) { return std::abs(coefficient) <= zero; });
}

/// The roots from 0 to 1, rising. The thesis uses closed formulas, with a case for each degree. Between two
/// roots of its derivative a polynomial of any degree has at most one, which halving finds.
std::vector<double> roots(const Polynomial& c, double zero) {
  if (vanishes(c, zero)) {
    return {};
  }
  std::vector<double> ends = roots({c[1], 2 * c[2], 3 * c[3], 0}, 0);
  ends.push_back(1);
  std::vector<double> found;
  if (std::abs(c[0]) <= zero) {
    found.push_back(0);
  }
  double start = 0;
  for (const double end : ends) {
    const bool negative = evaluate(c, start) < 0;
    if (negative != (evaluate(c, end) < 0)) {
      double low = start;
      double high = end;
      for (int halving = 0; halving < 56; ++halving) {
        const double middle = (low + high) / 2;
        ((evaluate(c, middle) < 0) == negative ? low : high) = middle;
      }
      found.push_back(low);
    }
    if (std::abs(evaluate(c, end)) <= zero) {
      found.push_back(end);  // It touches zero without crossing.
    }
    start = end;
  }
  return found;
}

/// A moment at which the features may touch, and the normal then if it is not that of their plane.
struct Candidate {
  double time = 0;
  Vec3d normal{};
};

/// Point `i` against the edge from point `j` to point `k`, while all stay in one plane (section 4.2.9).
void addCoplanar(const Query& q, int i, int j, int k, std::vector<Candidate>& candidates) {
  const Vec3d edge = q.start[k] - q.start[j];
  const Vec3d edgeMotion = q.end[k] - q.end[j] - edge;
  const Vec3d point = q.start[i] - q.start[j];  // Eq. 4.19 forgets to subtract the start of the edge.
  const Vec3d pointMotion = q.end[i] - q.end[j] - point;
  // edge × point is along the normal of the plane, and zero when the point is on the line.
  const std::array area{cross(edge, point), cross(edge, pointMotion) + cross(edgeMotion, point),
                        cross(edgeMotion, pointMotion)};
  const Vec3d plane = unitOrZero(std::ranges::max(area, {}, [](const Vec3d& v) { return dot(v, v); }));
  const Polynomial quadratic{dot(area[0], plane), dot(area[1], plane), dot(area[2], plane), 0};
  const double zero = kZero * q.size() * q.size();
  for (const double t : roots(quadratic, zero)) {
    candidates.push_back({t, cross(plane, edge + edgeMotion * t)});  // Eq. 4.29
  }
  if (!vanishes(quadratic, zero)) {
    return;
  }
  // The point never leaves the line, so it can enter only at an end (section 4.2.10, table 4.2).
  for (const int end : {j, k}) {
    const Vec3d line = unitOrZero(q.start[i] - q.start[end]);
    const double before = dot(q.start[i] - q.start[end], line);
    for (const double t :
         roots({before, dot(q.end[i] - q.end[end], line) - before, 0, 0}, kZero * q.size())) {
      candidates.push_back({t, line});
    }
  }
}

std::vector<Candidate> degenerateCandidates(const Query& q) {
  std::vector<Candidate> candidates{{0}};  // They may overlap from the start.
  if (q.features == Features::EdgeEdge) {
    for (int i = 0; i < 4; ++i) {
      addCoplanar(q, i, i < 2 ? 2 : 0, i < 2 ? 3 : 1, candidates);
    }
  } else {  // The thesis treats only edges. A vertex enters a triangle through one of them.
    for (int j = 1; j < 4; ++j) {
      addCoplanar(q, 0, j, j % 3 + 1, candidates);
    }
  }
  std::ranges::stable_sort(candidates, {}, &Candidate::time);
  return candidates;
}

class Cubic final : public NarrowPhase {
 public:
  explicit Cubic(const Options& options) : fallbacks_(options.flag("fallbacks")) {}

  std::optional<Impact> test(const Query& query) override {
    const auto& [p, a, b, c] = query.start;
    const auto [b0, b1, b2, b3] = coplanarity(query.start, query.end);
    const Polynomial cubic{b0, 3 * (b1 - b0), 3 * (b2 - 2 * b1 + b0), b3 - 3 * b2 + 3 * b1 - b0};  // Eq. 4.18
    const double size = query.size();
    const double zero = kZero * size * size * size;

    // The cubic stays between these four numbers, so most queries have no root to look for.
    if (std::min({b0, b1, b2, b3}) > 2 * zero || std::max({b0, b1, b2, b3}) < -2 * zero) return std::nullopt;
    if (vanishes(cubic, zero)) {
      return fallbacks_ ? firstTouch(query, degenerateCandidates(query)) : std::nullopt;
    }
    if (query.features == Features::VertexFace && a == query.end[1] && b == query.end[2] &&
        c == query.end[3]) {
      ++operations;
      const std::optional<RayHit> hit = segmentThroughTriangle(p, query.end[0], a, b, c);  // Section 4.2.2
      return hit ? std::optional(impactAt(query, std::abs(hit->t), cross(b - a, c - a))) : std::nullopt;
    }
    std::vector<Candidate> candidates;
    for (const double t : roots(cubic, zero)) {
      const FourPoints x = query.at(t);
      const bool face = query.features == Features::VertexFace;
      candidates.push_back({t, face ? cross(x[2] - x[1], x[3] - x[1]) : cross(x[1] - x[0], x[3] - x[2])});
    }
    return firstTouch(query, candidates);
  }

 private:
  // The distance is measured in space even after a projection, since parallel edges stay coplanar while their
  // plane turns.
  std::optional<Impact> firstTouch(const Query& query, const std::vector<Candidate>& candidates) {
    for (const auto& [time, normal] : candidates) {
      ++operations;
      trace::tried(time);
      if (closest(query.features, query.relative().at(time)).distance <= kTouching * query.size()) {
        return impactAt(query, time, normal);
      }
    }
    return std::nullopt;
  }

  bool fallbacks_;
};

}  // namespace

Method cubicMethod() {
  return {.id = "cubic",
          .source = "Provot 1997; Raghupathi 2006, chapter 4",
          .summary = "Solves for the times at which four points are coplanar. Rounding can hide a contact.",
          .role = NarrowPhaseRole{construct<NarrowPhase, Cubic>},
          .parameters = {flagParameter("fallbacks", true,
                                       "Treat coplanar and collinear motion in two and one dimensions.")}};
}

}  // namespace pleat
