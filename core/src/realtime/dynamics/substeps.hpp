// Chooses the substeps by their error, as an adaptive integrator does. Substeps are checked as they are
// taken. If they turn out much too long they are thrown away and taken again, shorter; otherwise the next
// ones follow the need.
#pragma once

#include <algorithm>
#include <array>

#include "model/model.hpp"
#include "realtime/dynamics/viscoelastic.hpp"

namespace pleat::realtime {

/// How many times a second each part of the solver has to run.
struct Rates {
  double stretch = 0;
  double bending = 0;
  double constraints = 0;  // Strain limits, and cables that are taut or dented.
  double contacts = 0;

  friend Rates max(const Rates& a, const Rates& b) {
    return {std::max(a.stretch, b.stretch), std::max(a.bending, b.bending),
            std::max(a.constraints, b.constraints), std::max(a.contacts, b.contacts)};
  }
};

/// The substeps of one collision step. Bending and contacts are slower than stretch, and may skip some.
struct Substeps {
  int count = 0;
  int perBending = 1, perContacts = 1;
  StepSize step, bending;
};

class SubstepControl {
 public:
  /// `trueRates` are those beyond which no material gains.
  SubstepControl(const Model& model, const Rates& trueRates, double typicalBendingRate);

  /// For a collision step of `seconds` that must have at least `leastCount` substeps. It is `pinched` if
  /// cloth lies between two obstacles that press on it.
  [[nodiscard]] Substeps plan(double seconds, int leastCount, bool pinched) const;

  /// Whether substeps that `needed` these rates must be taken again. If so, the next plan has shorter ones.
  bool reject(const Rates& needed);
  /// The same for substeps so long that they blew up, and left no error to estimate.
  bool refine() { return reject({4 * materialRate(), 4 * rates_.bending, 4 * materialRate(), 0}); }
  /// After a collision step of `seconds` that stands.
  void accept(const Rates& needed, double seconds);

  /// Whether contacts are solved as often as they ever will be.
  [[nodiscard]] bool contactsAreAtLimit() const { return rates_.contacts >= stepLimitForContacts(); }
  /// Whether there is only cloth, and its contacts bear far more than its weight.
  [[nodiscard]] bool clothIsPressedHard() const {
    return !hasHeavyBodies_ && rates_.contacts > 2 * least_.contacts;
  }

  [[nodiscard]] const Rates& rates() const { return rates_; }
  void resume(const Rates& rates) { rates_ = max(rates_, rates); }

  void archive(auto& archive) { archive(rates_, peaks_, peakAge_); }

 private:
  [[nodiscard]] Rates bounded(const Rates& rates) const;
  [[nodiscard]] double materialRate() const;
  [[nodiscard]] int longestHold(double bendingRate, double step) const;
  [[nodiscard]] double stepLimitForContacts() const {
    return hasHeavyBodies_ ? most_.contacts : materialRate();
  }

  bool fixed_;           // By `solver.substeps`.
  bool hasHeavyBodies_;  // That can put much weight on a few light particles.
  bool rebounds_;        // The scene has a restitution.
  double typicalBendingRate_;
  Rates least_, most_;
  Rates rates_;
  /// The most that stretching has needed in each of the last few spans of time, the newest first.
  static constexpr int kPeaks = 7;
  std::array<double, kPeaks> peaks_{};
  double peakAge_ = 0;  // s, of the newest span.
};

}  // namespace pleat::realtime
