#include "model/soft_material.hpp"

#include <map>

#include "geometry/tetrahedra.hpp"

namespace pleat {
namespace {

/// μ, Pa
double shearModulusOf(const Material& material) { return material.young / (2 * (1 + material.poisson)); }

}  // namespace

std::vector<Spring> tetrahedronSpringsOf(const Model& model, const Body& body) {
  const std::vector<Vec3d>& x = model.positions;
  std::map<Edge, double> stiffnesses;
  for (const auto& [corners, fill] : body.tetrahedra) {
    double squares = 0;
    for (const auto& [a, b] : edgesOf(corners)) squares += dot(x[b] - x[a], x[b] - x[a]);
    const double stiffness = 15 * shearModulusOf(body.material) * fill * volumeOf(corners, x) / squares;
    for (const Edge& edge : edgesOf(corners)) stiffnesses[edge] += stiffness;
  }
  std::vector<Spring> springs;
  for (const auto& [edge, sum] : stiffnesses) {
    const double stiffness = body.material.springStiffness.value_or(sum);
    springs.push_back({edge, stiffness, stiffness * body.material.damping, norm(x[edge[1]] - x[edge[0]])});
  }
  return springs;
}

std::vector<VolumeElement> volumeElementsOf(const Model& model, const Body& body) {
  const double nu = body.material.poisson;
  const double modulus = shearModulusOf(body.material) * (4 * nu - 1) / (1 - 2 * nu);  // λ − μ
  std::vector<VolumeElement> elements;
  if (modulus == 0) return elements;
  for (const auto& [corners, fill] : body.tetrahedra) {
    const double volume = volumeOf(corners, model.positions);
    elements.push_back({corners, volume, modulus * fill / volume});
  }
  return elements;
}

}  // namespace pleat
