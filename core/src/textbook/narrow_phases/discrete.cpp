// Discrete detection (Wang 2021, GAMES103 lecture 9; Raghupathi 2006, sections 4.2.1 and 4.2.5).
// Looks only at the end of the step: are the features nearer than their thickness? Whatever crosses that gap
// within one step tunnels through unseen, so of random crossings it catches min(1, gap / (speed · Δt)).
#include "textbook/detection/narrow_phase.hpp"
#include "textbook/method.hpp"

namespace pleat {
namespace {

class Discrete final : public NarrowPhase {
 public:
  [[nodiscard]] bool usesThickness() const override { return true; }

  std::optional<Impact> test(const Query& query) override {
    ++operations;
    const double rounding = 1e-12 * query.size();
    if (closest(query.features, query.end).distance > query.thickness + rounding) {
      return std::nullopt;
    }
    return impactAt(query, 1);
  }
};

}  // namespace

Method discreteMethod() {
  return {.id = "discrete",
          .source = "Raghupathi 2006, sections 4.2.1 and 4.2.5",
          .summary = "Distance at the end of the step. Fast things tunnel through.",
          .role = NarrowPhaseRole{construct<NarrowPhase, Discrete>}};
}

}  // namespace pleat
