// Global correction (Volino and Magnenat-Thalmann 2000, sections 3.2 and 3.3).
// Solves H X = Y for all contacts at once by conjugate gradients, and never builds H: a product with it
// spreads onto the particles and gathers again (eq. 16). No contact comes before another. An iteration
// carries a correction one layer further, so a stack of N needs N, where the paper speaks of a few.
//
// Two departures. The paper's equalities can pull, so a row whose X would turn negative is dropped as the
// iteration goes, and comes back if it is violated (Renouf and Alart 2005); while none is, this is the
// printed loop. And redundant contacts that disagree make that loop divide by zero, so H gets a little more
// diagonal, and no iterate may be worse than the one before.
//
// Nothing is looked at after the integrator, so what moves too far in one step can still cross, as
// scenes/falling-cloth.json does at one step a frame.
#include <cmath>
#include <numeric>

#include "base/trace.hpp"
#include "textbook/responses/volino/triple_correction.hpp"

namespace pleat {
namespace {

using Numbers = std::vector<double>;

double innerProduct(const Numbers& a, const Numbers& b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
}

/// The bounds on X, and which way each X may still change: a row that is at a bound can only leave it.
class Bounds {
 public:
  explicit Bounds(const std::vector<CorrectionRow>& rows)
      : least_(rows.size()), most_(rows.size()), down_(rows.size()), up_(rows.size()) {
    std::ranges::transform(rows, least_.begin(), &CorrectionRow::least);
    std::ranges::transform(rows, most_.begin(), &CorrectionRow::most);
  }

  [[nodiscard]] double within(size_t c, double x) const { return std::min(std::max(x, least_[c]), most_[c]); }
  [[nodiscard]] double allowed(size_t c, double change) const {
    return std::min(std::max(change, down_[c]), up_[c]);
  }

  /// Returns what can still be corrected of the residuals.
  Numbers update(const Numbers& x, Numbers r) {
    constexpr double kFar = std::numeric_limits<double>::max();
    // Loops this simple are vectorised.
    for (size_t c = 0; c < x.size(); ++c) down_[c] = x[c] > least_[c] ? -kFar : 0.0;
    for (size_t c = 0; c < x.size(); ++c) up_[c] = x[c] < most_[c] ? kFar : 0.0;
    for (size_t c = 0; c < x.size(); ++c) r[c] = allowed(c, r[c]);
    return r;
  }

 private:
  Numbers least_, most_, down_, up_;
};

double largest(const Numbers& values) {
  const auto size = [](double value) { return std::abs(value); };
  return std::transform_reduce(values.begin(), values.end(), 0.0, std::ranges::max, size);
}

class Global final : public CorrectionScheme {
 public:
  explicit Global(const Options& options)
      : maxIterations_(options.count("maxIterations")), regularisation_(options.number("regularisation")) {}

  // In the paper's letters: R is the residual, and T the direction of search.
  Convergence solve(const CorrectionSystem& system, Numbers& x) const override {
    Numbers r = system.residuals(x);
    Numbers t(x.size());
    Numbers ht(x.size());
    double tht = 0;
    Bounds bounds(system.rows);
    Numbers open = bounds.update(x, r);

    Convergence done{0, largest(open), false};
    while (done.iterations < maxIterations_ && !done.converged) {
      ++done.iterations;
      const double overlap = std::inner_product(open.begin(), open.end(), ht.begin(), 0.0);
      const double kept = tht > 0 ? -overlap / tht : 0;
      for (size_t c = 0; c < x.size(); ++c) t[c] = bounds.allowed(c, open[c] + kept * t[c]);
      ht = times(system, t);      // Eq. 16a
      tht = innerProduct(t, ht);  // Eq. 16b
      if (tht <= 0) break;

      // A step that would not lower the cost is shortened, and the next one starts afresh.
      double length = innerProduct(r, t) / tht;
      for (int tries = 0; tries < kMaxTries && !descend(system, bounds, t, ht, length, x, r); ++tries) {
        length /= 4;
        tht = 0;
      }
      open = bounds.update(x, r);
      done.residual = largest(open);
      done.converged = done.residual <= system.tolerance;
      trace::iteration("conjugate gradients", {}, done.residual);
    }
    return done;
  }

 private:
  static constexpr int kMaxTries = 10;

  /// Moves X along T, cut back to its bounds, if that lowers ½ XᵀH X − XᵀY, which the solution makes least.
  bool descend(const CorrectionSystem& system, const Bounds& bounds, const Numbers& t, const Numbers& ht,
               double length, Numbers& x, Numbers& r) const {
    Numbers next(x.size());
    Numbers move(x.size());
    Numbers cut(x.size());
    for (size_t c = 0; c < x.size(); ++c) {
      const double unbounded = x[c] + length * t[c];
      next[c] = bounds.within(c, unbounded);
      cut[c] = unbounded - next[c];
      move[c] = length * t[c] - cut[c];
    }
    Numbers effect = innerProduct(cut, cut) > 0 ? times(system, cut) : cut;  // H times the move.
    for (size_t c = 0; c < x.size(); ++c) effect[c] = length * ht[c] - effect[c];
    if (innerProduct(move, effect) / 2 > innerProduct(move, r)) return false;
    for (size_t c = 0; c < x.size(); ++c) r[c] -= effect[c];
    x = std::move(next);
    return true;
  }

  [[nodiscard]] Numbers times(const CorrectionSystem& system, const Numbers& t) const {
    const Vectors spread = system.change(t);
    Numbers product(t.size());
    for (size_t c = 0; c < t.size(); ++c)
      product[c] = system.rows[c].of(spread) + regularisation_ * system.rows[c].inverseMass * t[c];
    return product;
  }

  int maxIterations_;
  double regularisation_;
};

}  // namespace

Method volinoGlobalMethod() {
  return {.id = "volino-global",
          .source = "Volino and Magnenat-Thalmann 2000, section 3.2",
          .summary = "Corrects all contacts at once by conjugate gradients, so it holds deep stacks apart.",
          .role = tripleCorrectionBy<Global>(),
          .parameters = withTripleCorrectionParameters(
              {countParameter("maxIterations", 50, 1, 100000,
                              "Conjugate gradient iterations for each correction."),
               {"regularisation", 1e-6, "The share by which the diagonal is raised.", "", 0, 1}}),
          .claims = {Claim::KeepsMomentum, Claim::OrderIndependent, Claim::CoulombFriction}};
}

}  // namespace pleat
