// How the particles answer forces: an inverse mass that is a matrix, so that pins, rigid bodies and skins
// need no code in any method (after Volino and Magnenat-Thalmann 2000, section 2.2).
//
// Only particles with mass move by themselves. Every vertex's change of velocity is T times theirs, so the
// inverse mass is T M⁻¹ Tᵀ. For a free particle T is 1, for a pinned one it projects onto the pin's line or
// plane, for the four masses of a rigid body onto rigid motions, and for skin it holds barycentric weights.
#pragma once

#include <array>
#include <span>
#include <utility>
#include <vector>

#include "linalg/mat3.hpp"

namespace pleat {

class Mobility {
 public:
  /// Vertices beyond `masses`, up to `count`, have none. A vertex without mass is held unless it is skin.
  Mobility(std::vector<double> masses, size_t count);

  static constexpr Mat3 kFree = Mat3::diagonal(1);
  static constexpr Mat3 kHeld{};

  /// `freedom` projects onto the directions in which forces can move the particle.
  void setFreedom(int i, const Mat3& freedom);
  void addSkin(int vertex, const std::array<int, 4>& nodes, const std::array<double, 4>& weights);
  /// Four equal masses, from `first` on, can only move as one rigid body from where they are in `x`.
  void setRigid(int first, const Vectors& x);

  [[nodiscard]] int size() const { return static_cast<int>(masses_.size()); }
  /// No vertex from this one on has mass.
  [[nodiscard]] int massiveEnd() const { return massiveEnd_; }
  [[nodiscard]] double mass(int i) const { return masses_[i]; }
  [[nodiscard]] const Mat3& freedom(int i) const { return freedom_[i]; }
  /// Whether the vertex moves with others: it is skin, or a mass of a rigid body.
  [[nodiscard]] bool isLinked(int i) const { return skinOf_[i] >= 0 || rigidOf_[i] >= 0; }

  /// A block of T.
  struct Link {
    int particle = 0;
    Mat3 share;
  };
  /// The particles whose motion moves this vertex. A held vertex has none.
  [[nodiscard]] std::vector<Link> links(int vertex) const;

  /// Tᵀ f, by particle, for forces on a few vertices.
  using Loads = std::vector<std::pair<int, Vec3d>>;
  [[nodiscard]] Loads loads(std::span<const int> vertices, std::span<const Vec3d> forces) const;

  /// The accelerations that forces give, or the changes of velocity that impulses give.
  [[nodiscard]] Vectors respond(Vectors forces) const;

  /// Adds what `respond` would give for impulses on a few vertices.
  void apply(std::span<const int> vertices, std::span<const Vec3d> impulses, Vectors& v) const;

  /// The speed that such impulses give along themselves.
  struct EffectiveMass {
    double inverseMass = 0;
    double lever = 0;  // The same if every mass were 1.
  };
  [[nodiscard]] EffectiveMass effectiveMass(std::span<const int> vertices,
                                            std::span<const Vec3d> impulses) const;

  /// T u: what the particles may do of `changes`, with the rest of the vertices following them.
  [[nodiscard]] Vectors allowed(Vectors changes) const;

  /// Sets the skin's positions or velocities from its nodes'.
  void follow(Vectors& values) const;

 private:
  struct Skin {
    int vertex = 0;
    std::array<int, 4> nodes{};
    std::array<double, 4> weights{};
  };
  struct Rigid {
    int first = 0;
    std::array<std::array<Mat3, 4>, 4> projection{};
  };

  template <class Visit>
  void visitLinks(int vertex, const Visit& visit) const;
  [[nodiscard]] bool anyLinked(std::span<const int> vertices) const;

  std::vector<double> masses_;
  std::vector<Mat3> freedom_;
  std::vector<double> inverseMasses_;  // Zero without mass.
  std::vector<char> bound_;            // Whether the freedom is less than kFree.
  int massiveEnd_ = 0;
  std::vector<Skin> skins_;
  std::vector<Rigid> rigids_;
  std::vector<int> skinOf_, rigidOf_;                           // Per vertex; -1 if it is in none.
  std::vector<std::vector<std::pair<int, double>>> followers_;  // Per node, its skin and their weights.
};

/// [v]×, so that it times u is v × u.
constexpr Mat3 crossing(const Vec3d& v) { return {{{{0, -v.z, v.y}, {v.z, 0, -v.x}, {-v.y, v.x, 0}}}}; }

/// Of a unit mass at `arm` from the centre.
constexpr Mat3 inertiaOf(const Vec3d& arm) { return Mat3::diagonal(dot(arm, arm)) - Mat3::outer(arm, arm); }

}  // namespace pleat
