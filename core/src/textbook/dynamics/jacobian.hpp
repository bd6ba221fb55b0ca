// The derivatives of the forces, block by block.
#pragma once

#include <utility>

#include "textbook/dynamics/air.hpp"
#include "textbook/dynamics/forces.hpp"

namespace pleat {

/// Asks for the matrix byPosition · ∂f/∂x + byVelocity · ∂f/∂v.
struct JacobianBlend {
  double byPosition = 0, byVelocity = 0;
  Derivative derivative = Derivative::Definite;
};

/// What is found on the way.
struct Linearisation {
  Vectors force;      // f
  Vectors forceRate;  // ∂f/∂x v
};

/// The blocks of up to three elements on the same particles, such as a triangle's, which are passed on as
/// one.
class ElementBlocks {
 public:
  ElementBlocks(const Vectors& x, const Vectors& v, const JacobianBlend& blend)
      : x_(x), v_(v), blend_(blend) {}

  [[nodiscard]] bool takes(const Element& element) const {
    return termCount_ == 0 || (termCount_ < std::ssize(terms_) && element.count == last_->count &&
                               element.particles == last_->particles);
  }

  void add(const Element& element, const Tension& tension, Vectors& forceRate) {
    last_ = &element;
    Term& term = terms_[termCount_++];
    if (blend_.derivative == Derivative::Exact) term.right = measure(element, x_).gradientOfExcess();
    const double weight = -(element.stiffness * blend_.byPosition + element.damping * blend_.byVelocity);
    double speed = 0;
    for (int i = 0; i < element.count; ++i) {
      term.left[i] = tension.gradient[i] * weight;
      if (blend_.derivative != Derivative::Exact) term.right[i] = tension.gradient[i];
      speed += dot(term.right[i], v_[element.particles[i]]);
    }
    for (int i = 0; i < element.count; ++i)
      forceRate[element.particles[i]] -= tension.gradient[i] * (element.stiffness * speed);
    if (hasTurning(element, blend_.derivative))
      geometric_.add(element, tension.elastic, x_, blend_.derivative);
    turns_ |= hasTurning(element, blend_.derivative);
  }

  template <class Sink>
  void passOn(const Sink& sink, Vectors& forceRate) {
    if (termCount_ == 0) return;
    for (int i = 0; i < last_->count; ++i) {
      for (int j = 0; j < last_->count; ++j)
        sink(last_->particles[i], last_->particles[j], [&] { return block(i, j); });
    }
    termCount_ = 0;
    if (!std::exchange(turns_, false)) return;
    for (int i = 0; i < last_->count; ++i) {
      Vec3d turned;
      for (int j = 0; j < last_->count; ++j) {
        const Vec3d& speed = v_[last_->particles[j]];
        turned += speed * geometric_.isotropic[i][j];
        if (geometric_.hasBlocks) turned += geometric_.blocks[i][j] * speed;
      }
      forceRate[last_->particles[i]] -= turned;
    }
    geometric_.clear(last_->count);
  }

 private:
  /// An element's block (i, j) is left[i] right[j]ᵀ, but for its geometric stiffness.
  struct Term {
    PerParticle<Vec3d> left, right;
  };

  [[nodiscard]] Mat3 block(int i, int j) const {
    Mat3 sum = Mat3::outer(terms_[0].left[i], terms_[0].right[j]);
    for (int k = 1; k < termCount_; ++k) sum += Mat3::outer(terms_[k].left[i], terms_[k].right[j]);
    if (!turns_) return sum;
    sum += Mat3::diagonal(geometric_.isotropic[i][j] * -blend_.byPosition);
    return geometric_.hasBlocks ? sum + geometric_.blocks[i][j] * -blend_.byPosition : sum;
  }

  const Vectors& x_;
  const Vectors& v_;
  JacobianBlend blend_;
  const Element* last_ = nullptr;
  std::array<Term, 3> terms_;
  int termCount_ = 0;
  GeometricStiffness geometric_;
  bool turns_ = false;
};

/// Calls `sink(i, j, block)` with terms of the blend, which add up for one (i, j). `block()` works the term
/// out, so a sink that keeps half of the matrix pays for no more. Leaves out how the force of a damper or the
/// air turns with position, which is not symmetric (Baraff and Witkin 1998).
template <class Sink>
Linearisation differentiate(const Forces& forces, const Vectors& x, const Vectors& v,
                            const JacobianBlend& blend, const Sink& sink) {
  for (int i = 0; i < std::ssize(forces.drag); ++i) {
    if (forces.drag[i] > 0) sink(i, i, [&] { return Mat3::diagonal(-forces.drag[i] * blend.byVelocity); });
  }
  Linearisation found{forces.external(x, v), Vectors(x.size())};
  TensionGauge gauge(x, v);
  ElementBlocks blocks(x, v, blend);
  for (const Element& element : forces.elements) {
    const Tension& tension = gauge.of(element);
    tension.addForce(element, found.force);
    if (!blocks.takes(element)) blocks.passOn(sink, found.forceRate);
    blocks.add(element, tension, found.forceRate);
  }
  blocks.passOn(sink, found.forceRate);
  if (!forces.air) return found;
  for (const Triangle& face : forces.faces) {
    const Mat3 block = airLoad(face, *forces.air, x, v).byVelocity * blend.byVelocity;
    for (int k = 0; k < 9; ++k) sink(face[k / 3], face[k % 3], [&] { return block; });
  }
  return found;
}

}  // namespace pleat
