// Global correction (Volino and Magnenat-Thalmann 2000, sections 3.2 and 3.3).
// Solves H X = Y for all contacts at once by conjugate gradients, and never builds H: a product with it
// spreads onto the particles and gathers again (eq. 16). No contact comes before another. An iteration
// carries a correction one layer further, so a stack of N needs N, where the paper speaks of a few.
//
// Two departures. The paper's equalities can pull, so a row whose X would turn negative is dropped as the
// iteration goes, and comes back if it is violated (Renouf and Alart 2005); while none is, this is the
// printed loop. And redundant contacts that disagree make that loop divide by zero, so H gets a little more
// diagonal, and the best iterate is kept.
//
// Nothing is looked at after the integrator, so what moves too far in one step can still cross.
#include <numeric>

#include "base/trace.hpp"
#include "pipeline/triple_correction.hpp"

namespace pleat {
namespace {

using Numbers = std::vector<double>;

double innerProduct(const Numbers& a, const Numbers& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

class Global final : public CorrectionScheme {
 public:
  explicit Global(const Options& options)
      : maxIterations_(options.count("maxIterations")), regularisation_(options.number("regularisation")) {}

  // In the paper's letters: R is the residual, and T the direction of search.
  Convergence solve(const CorrectionSystem& system, Numbers& best) const override {
    const std::vector<CorrectionRow>& rows = system.rows;
    Numbers x = best;
    Numbers r = system.residuals(x);
    Numbers t(x.size());
    Numbers ht(x.size());
    double tht = 0;
    double leastCost = 0;
    const auto allowed = [&](size_t c, double change) {
      return (change > 0 ? x[c] < rows[c].most : x[c] > rows[c].least) ? change : 0;
    };

    Convergence done{0, system.worst(x, r), false};
    while (done.iterations < maxIterations_ && !done.converged) {
      ++done.iterations;
      double overlap = 0;
      for (size_t c = 0; c < x.size(); ++c) overlap += allowed(c, r[c]) * ht[c];
      const double kept = tht > 0 ? -overlap / tht : 0;
      for (size_t c = 0; c < x.size(); ++c) t[c] = allowed(c, r[c]) + allowed(c, kept * t[c]);
      ht = times(system, t);      // Eq. 16a
      tht = innerProduct(t, ht);  // Eq. 16b
      if (tht <= 0) break;

      const double length = innerProduct(r, t) / tht;
      Numbers cut(x.size());
      for (size_t c = 0; c < x.size(); ++c) {
        const double unbounded = x[c] + length * t[c];
        x[c] = rows[c].bounded(unbounded);
        cut[c] = unbounded - x[c];
      }
      if (innerProduct(cut, cut) > 0) cut = times(system, cut);
      double cost = 0;  // ½ XᵀH X − XᵀY, which the solution makes least.
      for (size_t c = 0; c < x.size(); ++c) {
        r[c] += cut[c] - length * ht[c];
        cost -= x[c] * (rows[c].wanted + r[c]) / 2;
      }
      const double worst = system.worst(x, r);
      trace::iteration("conjugate gradients", {}, worst);
      done.converged = worst <= system.tolerance;
      if (cost <= leastCost || done.converged) {
        best = x;
        leastCost = cost;
        done.residual = worst;
      }
    }
    return done;
  }

 private:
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
