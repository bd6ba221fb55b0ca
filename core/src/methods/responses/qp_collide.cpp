// QP-Collide (Raghupathi 2006, section 5.2).
// The backward Euler step K Δv = b is the minimum of ½ ΔvᵀKΔv − bᵀΔv. Contacts, pins and strain limits are
// rows of J Δv ≤ c on that minimum, so dynamics and contact are solved together: the whole cable feels a
// contact in the step in which it happens, and a contact lets go as soon as it would have to pull.
//
// It detects once in a step, so it misses the collisions that its own answer causes, and its cost grows
// quickly with the contacts. Both hurt on cloth: run scenes/falling-cloth.json with it. It has no friction.
#include <algorithm>
#include <map>

#include "base/trace.hpp"
#include "linalg/quadratic_programme.hpp"
#include "pipeline/length_limits.hpp"
#include "pipeline/method.hpp"
#include "pipeline/response.hpp"

namespace pleat {
namespace {

/// Of the thickness. Rows for features that are not yet touching cost little, and catch most new contacts.
constexpr double kReach = 1.5;

constexpr int kMaxLinearisations = 10;

/// The rows of one step.
struct RowBuilder {
  const Mobility& mobility;
  const Vectors& x;
  const Vectors& v;
  double dt;
  std::vector<ConstraintRow> rows{};

  // The thesis gives each row the same L, near 1e-3, for masses near 1. Here it scales with the row's mass.
  ConstraintRow& add(Mobility::Loads entries, double bound, double regularisation) {
    double inverseMass = 0;
    for (const auto& [i, entry] : entries) inverseMass += dot(entry, entry) / mobility.mass(i);
    return rows.emplace_back(ConstraintRow{std::move(entries), bound, regularisation * inverseMass});
  }

  // Eqs. 5.26 and 5.28. The thesis has the wrong sign on the velocity in c, and on the vertex's entry in J.
  void addContact(const Contact& contact, double regularisation) {
    FourPoints entries;
    for (int i = 0; i < 4; ++i) entries[i] = contact.normal * -contact.weights[i];
    add(mobility.loads(contact.vertices, entries), (contact.gap(x) - contact.thickness) / dt + contact.gap(v),
        regularisation);
  }

  // Section 5.2.3.4: an equality for each direction in which the particle is held, so it may pull.
  void addPin(int particle, const Mat3& freedom) {
    Mat3 held = Mobility::kFree - freedom;
    for (int k = 0; k < 3; ++k) {
      const Vec3d direction = std::ranges::max(held.rows, {}, [](const Vec3d& row) { return norm(row); });
      if (norm(direction) < 0.5) return;
      add({{particle, unitOrZero(direction)}}, 0, 0).isEquality = true;
      held = held - Mat3::outer(unitOrZero(direction), unitOrZero(direction));
    }
  }

  // Eq. 5.33, linearised about the change `guess`. Its l_max is a length, not a strain.
  void addStrainLimit(const Element& limit, const Vectors& guess, const Vectors& end, double regularisation) {
    const Strain strain = measure(limit, end);
    add(mobility.loads(std::span(limit.particles).first(limit.count), strain.gradient),
        rate(limit, strain, guess) - strain.excess / dt, regularisation);
  }
};

class QpCollide final : public Coupling {
 public:
  QpCollide(const Options& options, const Model& model)
      : kind_(options.choice("solver") == "schur" ? SaddlePointSolver::Kind::Schur
              : options.choice("solver") == "cg"  ? SaddlePointSolver::Kind::ConjugateGradients
                                                  : SaddlePointSolver::Kind::BiconjugateGradients),
        settings_{options.choice("swap") == "one"   ? ActiveSetSettings::Swap::One
                  : options.choice("swap") == "all" ? ActiveSetSettings::Swap::All
                                                    : ActiveSetSettings::Swap::AllWhileItHelps,
                  options.count("maxIterations"), options.count("maxToggles")},
        tolerance_(options.number("tolerance")),
        regularisation_(options.number("regularisation")),
        limits_(LengthLimits(model).strainLimits()) {}

  Correction advance(const Step& step, Detector& detector, Dynamics& dynamics, const Vectors& x,
                     const Vectors& v, Motion& motion) override {
    // Pins are rows here, so K must be that of free particles.
    Mobility unpinned = step.mobility;
    RowBuilder builder{unpinned, x, v, step.dt};
    for (int i = 0; i < unpinned.massiveEnd(); ++i) {
      if (unpinned.mass(i) == 0 || unpinned.freedom(i) == Mobility::kFree) continue;
      builder.addPin(i, unpinned.freedom(i));
      unpinned.setFreedom(i, Mobility::kFree);
    }
    const int pinRows = static_cast<int>(builder.rows.size());
    lineariseBackwardEuler({step.dt, step.forces, unpinned, step.previousChange}, x, v, Derivative::Definite,
                           system_);
    const SaddlePointSolver solver(system_, kind_, tolerance_);

    Correction result;
    Vectors change(system_.rows.size());
    int solverIterations = 0;
    const auto solve = [&] {
      ActiveSetResult solved = solveByActiveSet(solver, builder.rows, settings_, change);
      result.iterations += solved.iterations;
      solverIterations += solved.solverIterations;
      motion = moveWith(x, addScaled(v, step.mobility.allowed(change), 1), step.dt);
      return solved;
    };
    ActiveSetResult solved = solve();
    trace::stage("without contacts", motion.x1);

    const std::vector<Contact> contacts = findContacts(step, detector, motion);
    for (const Contact& contact : contacts) {
      builder.addContact(contact, regularisation_);
      if (const auto before = pushed_.find(contact.key()); before != pushed_.end())
        builder.rows.back().guess = before->second;
    }
    if (!contacts.empty()) solved = solve();

    // The thesis linearises the lengths once, which overshoots when the correction is sideways.
    const size_t lasting = builder.rows.size();
    for (int pass = 0; pass < kMaxLinearisations && isOverstretched(motion.x1); ++pass) {
      builder.rows.resize(lasting);
      const Vectors guess = addScaled(motion.v1, v, -1);
      for (const Element& limit : limits_) {
        // Squared, so that a limit gives far less than a contact.
        if (inverseMass(limit, measure(limit, motion.x1), step.mobility) > 0)
          builder.addStrainLimit(limit, guess, motion.x1, regularisation_ * regularisation_);
      }
      solved = solve();
    }
    pushed_.clear();
    for (size_t c = 0; c < contacts.size(); ++c) {
      const double multiplier = solved.multipliers[pinRows + c];
      if (multiplier <= 0) continue;
      pushed_.emplace(contacts[c].key(), multiplier);
      trace::active(contacts[c], multiplier);
    }
    for (size_t r = lasting; r < builder.rows.size(); ++r)
      trace::number("strain force", solved.multipliers[r] / step.dt);
    trace::stage("programme", motion.x1);
    dynamics.finish(motion);

    result.contacts = static_cast<int>(contacts.size());
    for (const Contact& c : contacts)
      result.residual = std::max(result.residual, c.thickness - c.gap(motion.x1));
    result.resolved = !leavesCrossing(detector, motion);
    if (!solved.converged) result.warning = "solver.response: the quadratic programme did not converge";
    if (solved.dropped > 0) result.warning = "solver.response: rows that kept toggling were dropped";
    result.counts = {{"rows", static_cast<int>(builder.rows.size())},
                     {"pinRows", pinRows},
                     {"activeRows", solved.active},
                     {"droppedRows", solved.dropped},
                     {"solverIterations", solverIterations}};
    return result;
  }

 private:
  static std::vector<Contact> findContacts(const Step& step, Detector& detector, const Motion& motion) {
    return movable(merged(detector.proximities(motion.x0, kReach), detector.impacts(motion.x0, motion.x1, 1)),
                   step.mobility);
  }

  [[nodiscard]] bool isOverstretched(const Vectors& x) const {
    constexpr double kTolerance = 1e-5;
    return std::ranges::any_of(
        limits_, [&](const Element& limit) { return measure(limit, x).excess > kTolerance * limit.rest; });
  }

  SaddlePointSolver::Kind kind_;
  ActiveSetSettings settings_;
  double tolerance_;
  double regularisation_;
  std::vector<Element> limits_;
  LinearSystem system_;
  /// The last step's active contacts, with their multipliers. Unlike the thesis, the search starts from them.
  std::map<Contact::Key, double> pushed_;
};

}  // namespace

Method qpCollideMethod() {
  return {
      .id = "qp-collide",
      .source = "Raghupathi 2006, section 5.2",
      .summary = "Dynamics, contacts, pins and strain limits as one quadratic programme. It detects once.",
      .role = ResponseRole{.couple = construct<Coupling, QpCollide, Model>,
                           .needsBackwardEuler = true,
                           .replacesIntegrator = true},
      .parameters =
          {choiceParameter("solver", {"schur", "cg", "bicg"},
                           "For the multipliers alone, or for the whole system, which is indefinite."),
           choiceParameter("swap", {"all-then-one", "one", "all"},
                           "Which wrong rows change sets. \"all\", as printed, can cycle."),
           {"regularisation", 1e-3, "Lets dependent rows be solved. A row gives by this share.", "", 0, 1},
           {"tolerance", 1e-8, "The relative residual at which the solver stops.", "", 1e-15, 1},
           countParameter("maxIterations", 300, 1, 1000000, "Active sets tried for one programme."),
           countParameter("maxToggles", 20, 0, 1000000, "A row that changes sets more often is dropped.")},
      .claims = {Claim::KeepsMomentum}};
}

}  // namespace pleat
