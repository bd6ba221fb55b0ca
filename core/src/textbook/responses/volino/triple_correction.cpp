#include "textbook/responses/volino/triple_correction.hpp"

#include <cmath>

#include "base/trace.hpp"
#include "textbook/detection/nearest_contacts.hpp"

namespace pleat {
namespace {

/// Eq. 19 is Δ₀P″ = (P₀ − P) / Δt² − b P′ / Δt − P″. This is the b that settles in two steps. The paper's 1.5
/// is for x += v Δt + ½ a Δt²; with symplectic Euler it jitters for ever.
double settlingFactor(Stepping stepping) {
  if (stepping == Stepping::OldVelocity) return 2;
  return stepping == Stepping::NewVelocity ? 1 : 1.5;
}

/// The paper shortens its step until proximity alone finds every collision. The scene fixes the step here, so
/// the narrow phase adds what the present velocities would bring together within it.
std::vector<Contact> findContacts(Detector& detector, const Vectors& x, const Vectors& v, double dt,
                                  double reach) {
  const Vectors predicted = addScaled(x, v, dt);
  detector.expect(x, predicted, reach);
  std::vector<Contact> coming = nearestOnly(detector.impacts(x, predicted, 0.5));
  for (Contact& contact : coming) contact.thickness = std::min(contact.thickness, contact.gap(x));
  std::erase_if(coming, [](const Contact& contact) { return contact.thickness <= 0; });
  return merged(nearestOnly(detector.proximities(x, reach)), coming);
}

/// One step's contacts, and the corrections that are made along and across them.
class Corrections {
 public:
  Corrections(const CorrectionScheme& scheme, const Mobility& mobility, const std::vector<Contact>& contacts,
              const Vectors& x)
      : normals{mobility}, scheme_(scheme) {
    for (const Contact& contact : contacts) {
      // The paper adds a small constant where the inverse mass is zero. Leaving the row out is its limit.
      if (const double w = contact.inverseMass(mobility, contact.normal); w > 0) {
        normals.rows.emplace_back(CorrectionRow{&contact, contact.normal, w}).distance = contact.gap(x);
      }
    }
  }

  /// The ΔQ that changes each contact's normal Q by `wanted(contact)`. `metres` is what a unit of Q moves.
  template <class Wanted>
  Vectors push(const Wanted& wanted, double metres, double tolerance, bool pull) {
    for (CorrectionRow& row : normals.rows) {
      row.wanted = wanted(*row.contact);
      row.least = pull ? -row.most : 0;
    }
    normals.tolerance = tolerance / metres;
    residual = std::max(residual, solve(normals, pushes).residual * metres);
    for (size_t c = 0; trace::on() && c < pushes.size(); ++c) {
      if (pushes[c] != 0) trace::active(*normals.rows[c].contact, pushes[c]);
    }
    return normals.change(pushes);
  }

  /// Sᵀ X for the friction that cancels what it can of the sliding in `q`, within μ times the last push. The
  /// paper bounds it by the contact's own desired correction, which is zero between the layers of a pile.
  [[nodiscard]] Vectors rub(const Vectors& q) {
    CorrectionSystem across{normals.mobility, {}, normals.tolerance};
    for (size_t c = 0; c < pushes.size(); ++c) {
      const Contact& contact = *normals.rows[c].contact;
      const double most = contact.friction * pushes[c];
      if (most <= 0) continue;
      for (const Vec3d& tangent : tangents(contact.normal, contact.sliding(q))) {
        if (const double w = contact.inverseMass(across.mobility, tangent); w > 0) {
          across.rows.push_back({&contact, tangent, w, -dot(tangent, contact.relative(q)), -most, most,
                                 normals.rows[c].distance});
        }
      }
    }
    std::vector<double> amounts;
    solve(across, amounts);
    Vectors loads(q.size());
    for (size_t c = 0; c < amounts.size(); ++c) {
      // Two rows bound a square, which is cut back to Coulomb's circle.
      const CorrectionRow& row = across.rows[c];
      const size_t other = c > 0 && across.rows[c - 1].contact == row.contact ? c - 1 : c + 1;
      const bool paired = other < amounts.size() && across.rows[other].contact == row.contact;
      const double size = std::hypot(amounts[c], paired ? amounts[other] : 0);
      row.contact->spread(row.direction * (amounts[c] * row.most / std::max(size, row.most)), loads);
    }
    return loads;
  }

  CorrectionSystem normals;
  std::vector<double> pushes;  // The X of the last `push`.
  int iterations = 0;
  double residual = 0;  // m

 private:
  /// The first is along the sliding, if there is any.
  static std::array<Vec3d, 2> tangents(const Vec3d& normal, const Vec3d& sliding) {
    Vec3d side = cross(normal, sliding);
    if (dot(side, side) < 1e-24)
      side = cross(normal, std::abs(normal.x) < 0.6 ? Vec3d{1, 0, 0} : Vec3d{0, 1, 0});
    side = unitOrZero(side);
    return {cross(side, normal), side};
  }

  Convergence solve(const CorrectionSystem& system, std::vector<double>& amounts) {
    amounts.assign(system.rows.size(), 0);
    std::vector<double> wanted;
    for (const CorrectionRow& row : system.rows) wanted.push_back(row.wanted);
    if (system.worst(amounts, wanted) == 0) return {};
    const Convergence done = scheme_.solve(system, amounts);
    iterations += done.iterations;
    return done;
  }

  const CorrectionScheme& scheme_;
};

class TripleCorrection final : public Coupling {
 public:
  TripleCorrection(const Options& options, std::unique_ptr<CorrectionScheme> scheme)
      : scheme_(std::move(scheme)),
        positionGap_(options.number("positionGap")),
        speedGap_(options.number("speedGap")),
        accelerationGap_(options.number("accelerationGap")),
        reach_(options.number("reach")),
        tolerance_(options.number("tolerance")),
        pull_(options.flag("pull")),
        asPrinted_(options.flag("asPrinted")),
        implicitTerm_(options.flag("implicitTerm")) {}

  // Each stage reads the state that the one before has corrected, or an overlap would be removed twice.
  Correction advance(const Step& step, Detector& detector, Dynamics& dynamics, const Vectors& start,
                     const Vectors& startVelocity, Motion& motion) override {
    const double dt = step.dt;
    Vectors x = start;
    Vectors v = startVelocity;
    const std::vector<Contact> contacts = findContacts(detector, x, v, dt, reach_);
    trace::contacts(contacts);
    Corrections corrections(*scheme_, step.mobility, contacts, x);

    if (positionGap_ > 0) {
      const auto wanted = [&](const Contact& c) { return positionGap_ * c.thickness - c.gap(x); };  // Eq. 17
      x = addScaled(x, corrections.push(wanted, 1, tolerance_, pulls(positionGap_)), 1);
      trace::stage("position correction", x);
    }
    if (speedGap_ > 0) {
      const auto wanted = [&](const Contact& c) {
        return (speedGap_ * c.thickness - c.gap(x)) / dt - c.gap(v);  // Eq. 18
      };
      v = addScaled(v, corrections.push(wanted, dt, tolerance_, pulls(speedGap_)), 1);
      v = addScaled(v, step.mobility.respond(corrections.rub(v)), 1);
      if (trace::on()) trace::stage("speed correction", addScaled(x, v, dt));
    }
    const bool accelerates = accelerationGap_ > 0 && !contacts.empty();
    motion = dynamics.advance(
        x, v, accelerates ? contactForces(step, dynamics.stepping(), x, v, corrections) : Terms{});
    motion.x0 = start;
    return {.contacts = static_cast<int>(contacts.size()),
            .iterations = corrections.iterations,
            .residual = corrections.residual,
            .resolved = !leavesCrossing(detector, motion)};
  }

 private:
  /// Equalities for three different gaps would fight each other, so only the widest may pull.
  [[nodiscard]] bool pulls(double gap) const {
    return pull_ && gap == std::max({positionGap_, speedGap_, accelerationGap_});
  }

  Terms contactForces(const Step& step, Stepping stepping, const Vectors& x, const Vectors& v,
                      Corrections& corrections) const {
    const double dt = step.dt;
    const double b = asPrinted_ ? 1.5 : settlingFactor(stepping);
    Vectors a = step.acceleration(x, v);
    const auto wanted = [&](const Contact& c) {
      return (accelerationGap_ * c.thickness - c.gap(x)) / (dt * dt) - b * c.gap(v) / dt -
             c.gap(a);  // Eq. 19
    };
    a = addScaled(a, corrections.push(wanted, dt * dt, tolerance_, pulls(accelerationGap_)), 1);

    Terms terms{.forces = corrections.rub(addScaled(a, v, 1 / dt))};
    for (size_t c = 0; c < corrections.pushes.size(); ++c) {
      const CorrectionRow& row = corrections.normals.rows[c];
      double force = corrections.pushes[c];  // Eq. 22
      if (force == 0) continue;
      if (implicitTerm_ && isImplicit(stepping)) {
        // This spring has the derivatives of eq. 24, so it puts 2.5 M_c into the matrix (eq. 25), though only
        // along the normal, where the paper's scalar would also resist sliding. Its own force is taken off.
        const double damping = b / (row.inverseMass * dt);
        terms.elements.push_back(
            contactSpring(*row.contact, row.of(x), 1 / (row.inverseMass * dt * dt), damping));
        force += damping * row.of(v);
      }
      row.contact->spread(row.direction * force, terms.forces);
    }
    if (trace::on()) trace::stage("acceleration correction", addScaled(x, addScaled(v, a, dt), dt));
    return terms;
  }

  std::unique_ptr<CorrectionScheme> scheme_;
  double positionGap_, speedGap_, accelerationGap_;  // Shares of the thickness. The paper gives none.
  double reach_;
  double tolerance_;  // m
  bool pull_, asPrinted_, implicitTerm_;
};

}  // namespace

std::vector<Parameter> withTripleCorrectionParameters(std::vector<Parameter> own) {
  own.insert(
      own.end(),
      {{"tolerance", 1e-6, "The error in a gap at which iteration stops.", "m", 0, 1},
       {"positionGap", 0.5, "The fraction of the thickness that positions aim for; 0 is off.", "", 0, 1},
       {"speedGap", 0.75, "The share that speeds aim for; 0 is off.", "", 0, 1},
       {"accelerationGap", 1.0, "The share that accelerations aim for; 0 is off.", "", 0, 1},
       {"reach", 1.5, "Features within this many thicknesses are contacts.", "", 1, 100},
       flagParameter("pull", false, "Keep the paper's equalities, so that contacts also pull."),
       flagParameter("asPrinted", false, "Use the factors of eq. 19 whatever the integrator."),
       flagParameter("implicitTerm", true, "Give an implicit integrator the contacts' derivatives.")});
  return own;
}

std::unique_ptr<Coupling> makeTripleCorrection(const Options& options,
                                               std::unique_ptr<CorrectionScheme> scheme) {
  return std::make_unique<TripleCorrection>(options, std::move(scheme));
}

}  // namespace pleat
