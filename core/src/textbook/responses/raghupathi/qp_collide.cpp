// QP-Collide (Raghupathi 2006, section 5.2).
// The backward Euler step K Δv = b is the minimum of ½ ΔvᵀKΔv − bᵀΔv. Contacts, pins and strain limits are
// rows of J Δv ≤ c on that minimum, so dynamics and contact are solved together: the whole cable feels a
// contact in the step in which it happens, and a contact lets go as soon as it would have to pull.
//
// It detects once in a step, so it misses the collisions that its own answer causes, and its cost grows
// quickly with the contacts. Cloth crosses under it in scenes/falling-cloth.json, at one step a frame. It has
// no friction.
#include <algorithm>
#include <map>

#include "base/trace.hpp"
#include "linalg/quadratic_programme.hpp"
#include "textbook/dynamics/length_limits.hpp"
#include "textbook/method.hpp"
#include "textbook/response.hpp"
#include "textbook/responses/strain_sweeps.hpp"

namespace pleat {
namespace {

/// Of the thickness. Rows for features that are not yet touching cost little, and catch most new contacts.
constexpr double kReach = 1.5;

constexpr int kMaxLinearisations = 10;

/// A length that an edge may not pass. It is the edge's `rest`.
struct LengthBound {
  Element edge;
  double sign = 1;  // 1 for its greatest length, and −1 for its least.

  [[nodiscard]] bool isBroken(const Vectors& x) const {
    constexpr double kTolerance = 1e-5;
    return sign * measure(edge, x).excess > kTolerance * edge.rest;
  }
};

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

  // Eq. 5.33, linearised about the change `guess`. Its l_max is a length, not a strain. The row for l_min is
  // its negative.
  void addBound(const LengthBound& bound, const Vectors& guess, const Vectors& end, double regularisation) {
    const auto& [edge, sign] = bound;
    Strain strain = measure(edge, end);
    for (Vec3d& part : strain.gradient) part = part * sign;
    add(mobility.loads(std::span(edge.particles).first(edge.count), strain.gradient),
        rate(edge, strain, guess) - sign * strain.excess / dt, regularisation);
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
        compression_(options.number("compression")),
        strainRate_(options.number("strainRate")),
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
    const std::vector<LengthBound> bounds = boundsFrom(detector.mesh(), x);
    const auto isBroken = [&](const LengthBound& bound) { return bound.isBroken(motion.x1); };
    for (int pass = 0; pass < kMaxLinearisations && std::ranges::any_of(bounds, isBroken); ++pass) {
      builder.rows.resize(lasting);
      const Vectors guess = addScaled(motion.v1, v, -1);
      for (const LengthBound& bound : bounds) {
        // Squared, so that a limit gives far less than a contact.
        if (inverseMass(bound.edge, measure(bound.edge, motion.x1), step.mobility) > 0)
          builder.addBound(bound, guess, motion.x1, regularisation_ * regularisation_);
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

  void archive(Archive& archive) override { archive(pushed_); }

 private:
  static std::vector<Contact> findContacts(const Step& step, Detector& detector, const Motion& motion) {
    return movable(merged(detector.proximities(motion.x0, kReach), detector.impacts(motion.x0, motion.x1, 1)),
                   step.mobility);
  }

  // Section 5.2.3.5, for a step that starts at `x`. The thesis names rows for the strain rate in section
  // 3.3.5, and gives no formula. Here they bound an edge's length on either side of its present one.
  std::vector<LengthBound> boundsFrom(const CollisionMesh& mesh, const Vectors& x) {
    if (edges_.empty() && (compression_ < 1 || strainRate_ > 0)) edges_ = bodyEdges(mesh);
    std::vector<LengthBound> bounds;
    for (const Element& limit : limits_) bounds.push_back({limit});
    for (const Element& edge : edges_) {
      const auto bound = [&](double length, double sign) {
        bounds.emplace_back(LengthBound{edge, sign}).edge.rest = length;
      };
      const double now = edge.rest + measure(edge, x).excess;
      const double least =
          std::max((1 - compression_) * edge.rest, strainRate_ > 0 ? now - strainRate_ * edge.rest : 0);
      if (least > 0) bound(least, -1);
      if (strainRate_ > 0) bound(now + strainRate_ * edge.rest, 1);
    }
    return bounds;
  }

  SaddlePointSolver::Kind kind_;
  ActiveSetSettings settings_;
  double tolerance_;
  double regularisation_;
  double compression_, strainRate_;
  std::vector<Element> limits_;  // The materials' own.
  std::vector<Element> edges_;   // Empty unless compression or the strain rate is limited.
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
           {"compression", 1.0, "The fraction of its rest length by which an edge may shorten.", "", 0, 1},
           {"strainRate", 0.0, "The change of strain that an edge may have in a step; 0 is no limit.", "", 0,
            100},
           {"tolerance", 1e-8, "The relative residual at which the solver stops.", "", 1e-15, 1},
           countParameter("maxIterations", 300, 1, 1000000, "Active sets tried for one programme."),
           countParameter("maxToggles", 20, 0, 1000000, "A row that changes sets more often is dropped.")},
      .claims = {Claim::KeepsMomentum}};
}

}  // namespace pleat
