// Summed corrections: the naive scheme that Volino and Magnenat-Thalmann 2000 reject in section 3.
// Each contact is corrected as if it were alone, and the corrections are added up.
//
// Contacts that push the same particles the same way overshoot: two equal ones give twice the correction, and
// two sheets that meet over an area fly apart. In a stack they cancel, and the layers sink into each other.
// Compare with "volino-global" on scenes/small-pile.json.
#include "base/trace.hpp"
#include "textbook/responses/volino/triple_correction.hpp"

namespace pleat {
namespace {

class Summed final : public CorrectionScheme {
 public:
  explicit Summed(const Options& options) : sweeps_(options.count("sweeps")) {}

  Convergence solve(const CorrectionSystem& system, std::vector<double>& amounts) const override {
    Convergence done{.converged = false};
    std::vector<double> residuals = system.residuals(amounts);
    while (done.iterations < sweeps_ && !done.converged) {
      for (size_t c = 0; c < amounts.size(); ++c) {
        const CorrectionRow& row = system.rows[c];
        amounts[c] = row.bounded(amounts[c] + residuals[c] / row.inverseMass);  // Eq. 8
      }
      residuals = system.residuals(amounts);
      const double worst = system.worst(amounts, residuals);
      done = {done.iterations + 1, worst, worst <= system.tolerance};
      trace::iteration("summed sweeps", {}, worst);
    }
    return done;
  }

 private:
  int sweeps_;
};

}  // namespace

Method volinoSummedMethod() {
  return {.id = "volino-summed",
          .source = "Volino and Magnenat-Thalmann 2000, section 3",
          .summary = "Adds up each contact's own correction. Overshoots side by side, and fails in stacks.",
          .role = tripleCorrectionBy<Summed>(),
          .parameters = withTripleCorrectionParameters(
              {countParameter("sweeps", 1, 1, 100000, "Passes over the contacts for each correction.")}),
          .claims = {Claim::KeepsMomentum, Claim::OrderIndependent, Claim::CoulombFriction}};
}

}  // namespace pleat
