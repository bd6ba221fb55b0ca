// Successive correction (Volino and Magnenat-Thalmann 1997; their paper of 2000, section 3.1).
// Corrects one contact at a time, the nearest first, on the state that the earlier ones have left. So
// contacts side by side do not overshoot.
//
// In a stack each correction undoes its neighbour's, and N layers need some N² sweeps. The result depends on
// the order. Compare with "volino-global" on scenes/small-pile.json.
#include <cmath>
#include <numeric>

#include "base/trace.hpp"
#include "textbook/responses/volino/triple_correction.hpp"

namespace pleat {
namespace {

class Sequential final : public CorrectionScheme {
 public:
  explicit Sequential(const Options& options) : sweeps_(options.count("sweeps")) {}

  Convergence solve(const CorrectionSystem& system, std::vector<double>& amounts) const override {
    std::vector<size_t> order(amounts.size());
    std::iota(order.begin(), order.end(), 0);
    // To the nanometre, so that rounding does not order contacts that are equally near.
    std::ranges::stable_sort(order, {}, [&](size_t c) { return std::round(system.rows[c].distance * 1e9); });

    Convergence done{.converged = false};
    Vectors change(system.mobility.size());
    std::vector<double> residuals(amounts.size());
    while (done.iterations < sweeps_ && !done.converged) {
      for (const size_t c : order) {
        const CorrectionRow& row = system.rows[c];
        const double amount = row.bounded(amounts[c] + (row.wanted - row.of(change)) / row.inverseMass);
        if (amount != amounts[c])
          row.contact->apply(system.mobility, row.direction * (amount - amounts[c]), change);
        amounts[c] = amount;
      }
      for (const size_t c : order) residuals[c] = system.rows[c].wanted - system.rows[c].of(change);
      const double worst = system.worst(amounts, residuals);
      done = {done.iterations + 1, worst, worst <= system.tolerance};
      trace::iteration("sequential sweeps", {}, worst);
    }
    return done;
  }

 private:
  int sweeps_;
};

}  // namespace

Method volinoSequentialMethod() {
  return {.id = "volino-sequential",
          .source = "Volino and Magnenat-Thalmann 2000, section 3.1",
          .summary = "Corrects one contact after another, nearest first. Stacks need very many sweeps.",
          .role = tripleCorrectionBy<Sequential>(),
          .parameters = withTripleCorrectionParameters(
              {countParameter("sweeps", 5, 1, 100000, "Passes over the contacts for each correction.")}),
          .claims = {Claim::KeepsMomentum, Claim::CoulombFriction}};
}

}  // namespace pleat
