#include "pipeline/forces.hpp"

#include <algorithm>
#include <cmath>

#include "pipeline/air.hpp"

namespace pleat {
namespace {

void addForce(const Element& element, const Strain& strain, const Vectors& v, Vectors& f) {
  const double tension = element.stiffness * strain.excess + element.damping * rate(element, strain, v);
  for (int i = 0; i < element.count; ++i) f[element.particles[i]] -= strain.gradient[i] * tension;
}

}  // namespace

Vectors Forces::external(const Vectors& x, const Vectors& v) const {
  Vectors f = weights;
  for (std::size_t i = 0; i < f.size(); ++i) {
    f[i] -= v[i] * drag[i];
  }
  if (!air) return f;
  for (const Triangle& face : faces) {
    const Vec3d force = airLoad(face, *air, x, v).force;
    for (const int corner : face) f[corner] += force;
  }
  return f;
}

Vectors Forces::total(const Vectors& x, const Vectors& v) const {
  Vectors f = external(x, v);
  for (const Element& element : elements) {
    addForce(element, x, v, f);
  }
  return f;
}

Vectors Forces::differentiate(const Vectors& x, const Vectors& v, Derivative derivative,
                              const JacobianSink& sink) const {
  for (int i = 0; i < std::ssize(drag); ++i) {
    if (drag[i] > 0) sink(i, i, {}, Mat3::diagonal(-drag[i]));
  }
  // A triangle's three elements follow each other on the same particles, and are passed on as one.
  Blocks byPosition, byVelocity;
  Vectors f = external(x, v);
  for (size_t e = 0; e < elements.size(); ++e) {
    const Element& element = elements[e];
    const Strain strain = measure(element, x);
    addForce(element, strain, v, f);
    addStiffness(element, strain, x, derivative, byPosition);
    const bool goesOn = e + 1 < elements.size() && elements[e + 1].count == element.count &&
                        elements[e + 1].particles == element.particles;
    for (int i = 0; i < element.count; ++i) {
      for (int j = 0; j < element.count; ++j) {
        byVelocity[i][j] += Mat3::outer(strain.gradient[i] * -element.damping, strain.gradient[j]);
        if (goesOn) continue;
        sink(element.particles[i], element.particles[j], byPosition[i][j] * -1.0, byVelocity[i][j]);
        byPosition[i][j] = byVelocity[i][j] = {};
      }
    }
  }
  if (!air) return f;
  for (const Triangle& face : faces) {
    const Mat3 block = airLoad(face, *air, x, v).byVelocity;
    for (int k = 0; k < 9; ++k) sink(face[k / 3], face[k % 3], {}, block);
  }
  return f;
}

double Forces::potentialEnergy(const Vectors& x) const {
  double energy = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    energy -= dot(weights[i], x[i]);
  }
  for (const Element& element : elements) {
    const double excess = measure(element, x).excess;
    energy += 0.5 * element.stiffness * excess * excess;
  }
  return energy;
}

void addForce(const Element& element, const Vectors& x, const Vectors& v, Vectors& f) {
  addForce(element, measure(element, x), v, f);
}

double inverseMass(const Element& element, const Strain& strain, const Mobility& mobility) {
  return mobility.yield(std::span(element.particles).first(element.count), strain.gradient).inverseMass;
}

void displace(const Element& element, const Strain& strain, const Mobility& mobility, double amount,
              Vectors& x) {
  PerParticle<Vec3d> impulses = strain.gradient;
  for (Vec3d& impulse : impulses) impulse = impulse * amount;
  mobility.apply(std::span(element.particles).first(element.count), impulses, x);
}

double explicitStep(double limit, const Forces& forces, const Mobility& mobility, const Vectors& x) {
  std::vector<double> stiffness(x.size());
  std::vector<double> damping = forces.drag;
  for (const Element& element : forces.elements) {
    const Strain strain = measure(element, x);
    const Mobility::Loads loads =
        mobility.loads(std::span(element.particles).first(element.count), strain.gradient);
    double reach = 0;
    for (const auto& [particle, gradient] : loads) reach += norm(gradient);
    for (const auto& [particle, gradient] : loads) {
      stiffness[particle] += element.stiffness * norm(gradient) * reach;
      damping[particle] += element.damping * norm(gradient) * reach;
    }
  }
  double frequency = 0;  // rad/s
  double decay = 0;      // 1/s
  for (int i = 0; i < mobility.size(); ++i) {
    if (mobility.freedom(i) != Mobility::kHeld) {
      frequency = std::max(frequency, std::sqrt(stiffness[i] / mobility.mass(i)));
      decay = std::max(decay, damping[i] / mobility.mass(i));
    }
  }
  return 1 / (frequency / limit + decay / 2);
}

}  // namespace pleat
