#include "textbook/dynamics/forces.hpp"

#include <algorithm>
#include <cmath>

#include "textbook/dynamics/air.hpp"

namespace pleat {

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

void Forces::setHingeRests(const Vectors& x, const Vectors& v) {
  for (const PlateHinges& plate : plates) plate.setRests(x, v, elements);
}

Vectors Forces::total(const Vectors& x, const Vectors& v) const {
  Vectors f = external(x, v);
  TensionGauge gauge(x, v);
  for (const Element& element : elements) {
    if (!std::holds_alternative<HingeFold>(element.quantity)) gauge.of(element).addForce(element, f);
  }
  for (const PlateHinges& plate : plates) plate.addForces(x, v, elements, f);
  return f;
}

double Forces::potentialEnergy(const Vectors& x) const {
  double energy = elasticEnergy(x);
  for (std::size_t i = 0; i < x.size(); ++i) {
    energy -= dot(weights[i], x[i]);
  }
  return energy;
}

double Forces::elasticEnergy(const Vectors& x) const {
  double energy = 0;
  for (const Element& element : elements) {
    if (!std::holds_alternative<HingeFold>(element.quantity)) energy += energyOf(element, x);
  }
  for (const PlateHinges& plate : plates) energy += plate.energy(x, elements);
  return energy;
}

void addForce(const Element& element, const Vectors& x, const Vectors& v, Vectors& f) {
  const Strain strain = measure(element, x);
  const double tension = element.stiffness * strain.excess + element.damping * rate(element, strain, v);
  for (int i = 0; i < element.count; ++i) f[element.particles[i]] -= strain.gradient[i] * tension;
}

double inverseMass(const Element& element, const Strain& strain, const Mobility& mobility) {
  return mobility.effectiveMass(std::span(element.particles).first(element.count), strain.gradient)
      .inverseMass;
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
