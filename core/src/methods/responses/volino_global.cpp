// Global correction (Volino and Magnenat-Thalmann 2000, sections 3.2 and 3.3).
// Solves H X = Y for all contacts at once by conjugate gradients, and never builds H: a product with it
// spreads onto the particles and gathers again (eq. 16). No contact comes before another. An iteration
// carries a correction one layer further, so a stack of N needs N, where the paper speaks of a few.
//
// Two departures. The paper's equalities can pull, so rows that would are dropped and the rest solved again
// (the projected search of Moré and Toraldo 1991). And redundant contacts that disagree make the printed loop
// divide by zero, so H gets a little more diagonal, and only an X that is better than the last is kept.
//
// Nothing is looked at after the integrator, so what moves too far in one step can still cross.
#include <cmath>

#include "base/trace.hpp"
#include "pipeline/triple_correction.hpp"

namespace pleat {
namespace {

using Numbers = std::vector<double>;

class Global final : public CorrectionScheme {
 public:
  explicit Global(const Options& options)
      : maxIterations_(options.count("maxIterations")), regularisation_(options.number("regularisation")) {}

  Convergence solve(const CorrectionSystem& system, Numbers& amounts) const override {
    Convergence done{.converged = false};
    Numbers residuals = residualsAt(system, amounts);
    // The first solve takes in the contacts that are not yet violated but that the worst correction could
    // close. Otherwise a stack would gain only one layer with each solve.
    double slack = system.worst(amounts, residuals);
    while (done.iterations < maxIterations_ && !done.converged) {
      std::vector<size_t> active;
      for (size_t c = 0; c < amounts.size(); ++c) {
        const CorrectionRow& row = system.rows[c];
        if ((amounts[c] > row.least || residuals[c] > -slack) && (amounts[c] < row.most || residuals[c] < 0))
          active.push_back(c);
      }
      const Numbers step = conjugateGradients(system, active, amounts, residuals, done.iterations);
      const bool improved = takeWithinBounds(system, step, amounts, residuals);
      done.residual = system.worst(amounts, residuals);
      done.converged = done.residual <= system.tolerance;
      if (!improved && slack == 0) break;
      slack = 0;
    }
    return done;
  }

 private:
  [[nodiscard]] Numbers residualsAt(const CorrectionSystem& system, const Numbers& amounts) const {
    Numbers residuals = system.residuals(amounts);
    for (size_t c = 0; c < amounts.size(); ++c)
      residuals[c] -= regularisation_ * system.rows[c].inverseMass * amounts[c];
    return residuals;
  }

  /// The change of X that solves the active rows as equalities, in the paper's letters. It ends early once X
  /// is out of bounds and the iterations gain little.
  Numbers conjugateGradients(const CorrectionSystem& system, const std::vector<size_t>& active,
                             const Numbers& amounts, Numbers r, int& iterations) const {
    Numbers step(amounts.size());
    Numbers t(amounts.size());
    Numbers ht(amounts.size());
    double lastAlpha = 0;
    double bestGain = 0;
    while (iterations < maxIterations_) {
      double alpha = 0;
      for (const size_t c : active) alpha += r[c] * r[c];
      for (const size_t c : active) t[c] = r[c] + (lastAlpha > 0 ? alpha / lastAlpha * t[c] : 0);
      lastAlpha = alpha;

      const Vectors spread = system.change(t);
      double beta = 0;
      for (const size_t c : active) {
        ht[c] = system.rows[c].of(spread) + regularisation_ * system.rows[c].inverseMass * t[c];  // Eq. 16a
        beta += t[c] * ht[c];                                                                     // Eq. 16b
      }
      ++iterations;
      if (beta <= 0) break;

      double worst = 0;
      bool withinBounds = true;
      for (const size_t c : active) {
        step[c] += alpha / beta * t[c];
        r[c] -= alpha / beta * ht[c];
        worst = std::max(worst, std::abs(r[c]));
        withinBounds = withinBounds && system.rows[c].bounded(amounts[c] + step[c]) == amounts[c] + step[c];
      }
      trace::iteration("conjugate gradients", {}, worst);
      const double gain = alpha * alpha / beta;
      bestGain = std::max(bestGain, gain);
      if (worst <= system.tolerance || (!withinBounds && gain < 0.1 * bestGain)) break;
    }
    return step;
  }

  /// Halves the step until, cut back to the bounds, it lowers ½ XᵀH X − XᵀY. Returns false if it never does.
  bool takeWithinBounds(const CorrectionSystem& system, const Numbers& step, Numbers& amounts,
                        Numbers& residuals) const {
    constexpr int kMaxHalvings = 20;
    Numbers tried(amounts.size());
    for (int halvings = 0; halvings <= kMaxHalvings; ++halvings) {
      const double share = std::ldexp(1.0, -halvings);
      for (size_t c = 0; c < tried.size(); ++c)
        tried[c] = system.rows[c].bounded(amounts[c] + share * step[c]);
      Numbers left = residualsAt(system, tried);
      double gain = 0;
      for (size_t c = 0; c < tried.size(); ++c)
        gain += (tried[c] - amounts[c]) * (residuals[c] + left[c]) / 2;
      if (gain > 0) {
        amounts = std::move(tried);
        residuals = std::move(left);
        return true;
      }
    }
    return false;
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
              {countParameter("maxIterations", 100, 1, 100000,
                              "Conjugate gradient iterations for each correction."),
               {"regularisation", 1e-6, "The share by which the diagonal is raised.", "", 0, 1}}),
          .claims = {Claim::KeepsMomentum, Claim::OrderIndependent, Claim::CoulombFriction}};
}

}  // namespace pleat
