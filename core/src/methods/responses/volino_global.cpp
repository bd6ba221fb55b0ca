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
// Nothing is looked at after the integrator, so what moves too far in one step can still cross.
#include <cmath>
#include <numeric>

#include "base/trace.hpp"
#include "pipeline/triple_correction.hpp"

namespace pleat {
namespace {

using Numbers = std::vector<double>;

double innerProduct(const Numbers& a, const Numbers& b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
}

/// Which way each X may still change: a row that is at a bound can only leave it.
class Freedom {
 public:
  explicit Freedom(size_t rows) : down_(rows), up_(rows) {}

  double operator()(size_t c, double change) const { return std::min(std::max(change, down_[c]), up_[c]); }

  /// Returns the largest residual that can still be corrected.
  double update(const std::vector<CorrectionRow>& rows, const Numbers& x, const Numbers& r) {
    constexpr double kFar = std::numeric_limits<double>::max();
    double worst = 0;
    for (size_t c = 0; c < x.size(); ++c) {
      down_[c] = -kFar * static_cast<double>(x[c] > rows[c].least);
      up_[c] = kFar * static_cast<double>(x[c] < rows[c].most);
      worst = std::max(worst, std::abs((*this)(c, r[c])));
    }
    return worst;
  }

 private:
  Numbers down_, up_;
};

class Global final : public CorrectionScheme {
 public:
  explicit Global(const Options& options)
      : maxIterations_(options.count("maxIterations")), regularisation_(options.number("regularisation")) {}

  // In the paper's letters: R is the residual, and T the direction of search.
  Convergence solve(const CorrectionSystem& system, Numbers& x) const override {
    const std::vector<CorrectionRow>& rows = system.rows;
    Numbers r = system.residuals(x);
    Numbers t(x.size());
    Numbers ht(x.size());
    double tht = 0;
    Freedom allowed(x.size());

    Convergence done{0, allowed.update(rows, x, r), false};
    while (done.iterations < maxIterations_ && !done.converged) {
      ++done.iterations;
      double overlap = 0;
      for (size_t c = 0; c < x.size(); ++c) overlap += allowed(c, r[c]) * ht[c];
      const double kept = tht > 0 ? -overlap / tht : 0;
      for (size_t c = 0; c < x.size(); ++c) t[c] = allowed(c, allowed(c, r[c]) + kept * t[c]);
      ht = times(system, t);      // Eq. 16a
      tht = innerProduct(t, ht);  // Eq. 16b
      if (tht <= 0) break;

      // A step that would not lower the cost is shortened, and the next one starts afresh.
      double length = innerProduct(r, t) / tht;
      for (int tries = 0; tries < kMaxTries && !descend(system, t, ht, length, x, r); ++tries) {
        length /= 4;
        tht = 0;
      }
      done.residual = allowed.update(rows, x, r);
      done.converged = done.residual <= system.tolerance;
      trace::iteration("conjugate gradients", {}, done.residual);
    }
    return done;
  }

 private:
  static constexpr int kMaxTries = 10;

  /// Moves X along T, cut back to its bounds, if that lowers ½ XᵀH X − XᵀY, which the solution makes least.
  bool descend(const CorrectionSystem& system, const Numbers& t, const Numbers& ht, double length, Numbers& x,
               Numbers& r) const {
    Numbers next(x.size());
    Numbers move(x.size());
    Numbers cut(x.size());
    for (size_t c = 0; c < x.size(); ++c) {
      const double unbounded = x[c] + length * t[c];
      next[c] = std::min(std::max(unbounded, system.rows[c].least), system.rows[c].most);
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
