// How each particle answers a force: an inverse mass that is a matrix, so that a pinned particle is one
// more case and needs no code in any method (Volino and Magnenat-Thalmann 2000, section 2.2).
#pragma once

#include <utility>
#include <vector>

#include "linalg/mat3.hpp"

namespace pleat {

class Mobility {
 public:
  /// Particles beyond `masses`, up to `count`, have none. A particle without mass is never free.
  Mobility(std::vector<double> masses, size_t count) : masses_(std::move(masses)), freedom_(count) {
    masses_.resize(count);
    for (int i = 0; i < size(); ++i) {
      setFreedom(i, kFree);
    }
  }

  static constexpr Mat3 kFree = Mat3::diagonal(1);
  static constexpr Mat3 kHeld{};

  /// `freedom` projects onto the directions in which forces can move the particle.
  void setFreedom(int i, const Mat3& freedom) { freedom_[i] = masses_[i] > 0 ? freedom : kHeld; }

  [[nodiscard]] int size() const { return static_cast<int>(masses_.size()); }
  [[nodiscard]] double mass(int i) const { return masses_[i]; }
  [[nodiscard]] const Mat3& freedom(int i) const { return freedom_[i]; }

  /// The acceleration that a force gives, or the change of velocity that an impulse gives.
  [[nodiscard]] Vec3d respond(int i, const Vec3d& force) const {
    return masses_[i] > 0 ? freedom_[i] * force / masses_[i] : Vec3d{};
  }

  [[nodiscard]] Vectors respond(Vectors forces) const {
    for (int i = 0; i < size(); ++i) {
      forces[i] = respond(i, forces[i]);
    }
    return forces;
  }

 private:
  std::vector<double> masses_;
  std::vector<Mat3> freedom_;
};

}  // namespace pleat
