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

  /// Sets `open` to what can still be corrected of the residuals `r`.
  void update(const Numbers& x, const Numbers& r, Numbers& open) {
    constexpr double kFar = std::numeric_limits<double>::max();
    // Loops this simple are vectorised.
    for (size_t c = 0; c < x.size(); ++c) down_[c] = x[c] > least_[c] ? -kFar : 0.0;
    for (size_t c = 0; c < x.size(); ++c) up_[c] = x[c] < most_[c] ? kFar : 0.0;
    for (size_t c = 0; c < x.size(); ++c) open[c] = allowed(c, r[c]);
  }

 private:
  Numbers least_, most_, down_, up_;
};

double largest(const Numbers& values) {
  const auto size = [](double value) { return std::abs(value); };
  return std::transform_reduce(values.begin(), values.end(), 0.0, std::ranges::max, size);
}

/// Products with H, in two halves (eq. 16a): `spread` gives ΔQ = M⁻¹ Sᵀ X, and `gather` S ΔQ. The first
/// visits only the rows that push, so it is the cheaper.
class Products {
 public:
  Products(const CorrectionSystem& system, double regularisation)
      : system_(system), pushing_(system.rows.size()) {
    rows_.reserve(system.rows.size());
    for (const CorrectionRow& row : system.rows)
      rows_.push_back(
          {row.contact->vertices, row.contact->weights, row.direction, regularisation * row.inverseMass});
  }

  struct Spread {
    Vectors change;     // ΔQ
    double square = 0;  // Xᵀ H X
  };
  Spread spread(const Numbers& x) {
    size_t count = 0;
    for (size_t c = 0; c < x.size(); ++c) {
      pushing_[count] = c;
      count += x[c] != 0 ? 1 : 0;
    }
    Vectors loads(system_.mobility.size());
    double square = 0;
    for (const size_t c : std::span(pushing_).first(count)) {
      const auto& [vertices, weights, direction, extra] = rows_[c];
      const Vec3d push = direction * x[c];
      for (int i = 0; i < 4; ++i) loads[vertices[i]] += push * weights[i];
      square += extra * x[c] * x[c];
    }
    Vectors change = system_.mobility.respond(loads);
    for (size_t i = 0; i < loads.size(); ++i) square += dot(loads[i], change[i]);
    return {std::move(change), square};
  }

  /// H X, from the ΔQ of X.
  void gather(const Numbers& x, const Vectors& change, Numbers& product) const {
    for (size_t c = 0; c < x.size(); ++c) {
      const auto& [vertices, weights, direction, extra] = rows_[c];
      product[c] = dot(direction, combine(weights, pointsOf(vertices, change))) + extra * x[c];
    }
  }

 private:
  struct Row {
    std::array<int, 4> vertices;
    std::array<double, 4> weights;
    Vec3d direction;
    double extra;  // On the diagonal.
  };

  const CorrectionSystem& system_;
  std::vector<Row> rows_;
  std::vector<size_t> pushing_;
};

class Global final : public CorrectionScheme {
 public:
  explicit Global(const Options& options)
      : maxIterations_(options.count("maxIterations")), regularisation_(options.number("regularisation")) {}

  // In the paper's letters: R is the residual, and T the direction of search.
  Convergence solve(const CorrectionSystem& system, Numbers& x) const override {
    Numbers r = system.residuals(x);
    Numbers t(x.size());
    Numbers open(x.size());
    Numbers next(x.size());
    Numbers cut(x.size());
    Numbers move(x.size());    // The last step,
    Numbers effect(x.size());  // H times it,
    double curvature = 0;      // and their product.
    Products products(system, regularisation_);
    Bounds bounds(system.rows);
    bounds.update(x, r, open);

    Convergence done{0, largest(open), false};
    while (done.iterations < maxIterations_ && !done.converged) {
      ++done.iterations;
      const double kept = curvature > 0 ? -innerProduct(open, effect) / curvature : 0;
      for (size_t c = 0; c < x.size(); ++c) t[c] = bounds.allowed(c, open[c] + kept * move[c]);
      const auto [alongT, tht] = products.spread(t);  // Eq. 16b
      if (tht <= 0) break;

      // A step must lower ½ XᵀH X − XᵀY, which the solution makes least. One that its bounds have cut so that
      // it would not is shortened, and the next starts afresh.
      double length = innerProduct(r, t) / tht;
      for (int tries = 0; tries < kMaxTries; ++tries, length /= 4) {
        for (size_t c = 0; c < x.size(); ++c) {
          const double unbounded = x[c] + length * t[c];
          next[c] = bounds.within(c, unbounded);
          cut[c] = next[c] - unbounded;
          move[c] = length * t[c] + cut[c];
        }
        products.gather(move, addScaled(products.spread(cut).change, alongT, length), effect);
        const double square = innerProduct(move, effect);
        curvature = tries == 0 ? square : 0;
        if (square / 2 > innerProduct(move, r)) continue;
        for (size_t c = 0; c < x.size(); ++c) r[c] -= effect[c];
        x.swap(next);
        break;
      }
      bounds.update(x, r, open);
      done.residual = largest(open);
      done.converged = done.residual <= system.tolerance;
      trace::iteration("conjugate gradients", {}, done.residual);
    }
    return done;
  }

 private:
  static constexpr int kMaxTries = 10;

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
