// Packs the tetrahedra of soft bodies into batches of four.
#include "model/soft_material.hpp"
#include "realtime/dynamics/volume_constraints.hpp"

namespace pleat::realtime {
namespace {

/// Its volume and stiffness are those of Shape::size.
struct TetrahedronElement : VolumeElement {
  std::array<double, 4> gradients{};  // Their squared lengths.
  double damping = 0, trueRate = 0;
  int bin = 0;
};

void addTetrahedronElements(const Model& model, const Body& body, ErrorEstimate& errors,
                            std::vector<TetrahedronElement>& elements) {
  const std::size_t first = elements.size();
  std::vector<double> rates;
  double weight = 0;
  for (const auto& [corners, volume, stiffness] : volumeElementsOf(model, body)) {
    TetrahedronElement element{{corners, 6 * volume, stiffness / 36}, {}, body.material.damping};
    double mobility = 0;
    for (int k = 0; k < 4; ++k) {
      const auto corner = [&, &all = corners](int after) { return model.positions[all[(k + after) % 4]]; };
      const Vec3d gradient = cross(corner(2) - corner(1), corner(3) - corner(1));
      element.gradients[k] = dot(gradient, gradient);
      mobility += element.gradients[k] / model.masses[corners[k]];
    }
    element.trueRate = XpbdLaw::trueRate(element.stiffness * mobility);
    rates.push_back(element.trueRate);
    weight += stiffness * volume * volume;
    elements.push_back(element);
  }
  if (rates.empty()) return;
  const std::vector<int> bins =
      errors.addBody(rates, weight, allowedStrain(model, body), ErrorEstimate::Scale::Strain);
  for (std::size_t k = 0; k < bins.size(); ++k) elements[first + k].bin = bins[k];
}

}  // namespace

VolumeConstraints::VolumeConstraints(const Model& model, const Particles& particles, ErrorEstimate& errors)
    : particles_(particles) {
  std::vector<TetrahedronElement> elements;
  for (const Body& body : model.bodies) addTetrahedronElements(model, body, errors, elements);
  colouring_.assignOnce(elements, particles.firstObstacle);
  for (const Colouring::Batch& items : colouring_.batches()) {
    Batch& batch = batches_.emplace_back();
    Constants& constants = constants_.emplace_back();
    for (int lane = 0; lane < 4; ++lane) {
      const TetrahedronElement& e = elements[Colouring::itemOrFirst(items, lane)];
      const auto set = [lane](Float4& lanes, double value) { lanes.set(lane, static_cast<float>(value)); };
      for (int corner = 0; corner < 4; ++corner) {
        batch.particles[corner][lane] = e.particles[corner];
        set(constants.restGradients[corner], e.gradients[corner]);
      }
      set(batch.restSize, e.restVolume);
      set(constants.stiffness, items[lane] == Colouring::kEmpty ? 0 : e.stiffness);
      set(constants.damping, e.damping);
      set(constants.trueRate, e.trueRate);
      constants.bins[lane] = e.bin;
    }
  }
}

}  // namespace pleat::realtime
