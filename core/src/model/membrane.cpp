#include "model/membrane.hpp"

#include <numbers>

#include "model/rest_shape.hpp"

namespace pleat {
namespace {

struct Moduli {
  double isotropic = 0;  // M, N/m
  Weave<double> weave;
};

/// Splits the orthotropic stiffness matrix into an isotropic part and the weave.
/// `poisson` is the ratio under a pull along the stiffer threads, which keeps the matrix positive definite.
Moduli moduliOf(const Material& material) {
  const double nu = material.poisson;
  const double weft = material.weft.value_or(material.stretch);
  const double shear = material.shear.value_or(material.stretch / (2 * (1 + nu)));
  const auto [softer, stiffer] = std::minmax(material.stretch, weft);
  const double confined = 1 / (1 - nu * nu * softer / stiffer);
  const double held = std::min(softer * confined, 2 * shear / (1 - nu));
  // The isotropic part goes slack across a pull on the bias, where real threads do not. So the more woven the
  // cloth, the less of it is left to that part.
  const double isotropic = held * held / std::max(stiffer * confined, 2 * shear / (1 - nu));
  return {isotropic,
          {.warp = material.stretch * confined / isotropic - 1,
           .weft = weft * confined / isotropic - 1,
           .coupling = nu * (softer * confined / isotropic - 1),
           .shear = std::max(shear / isotropic - (1 - nu) / 2, 0.0)}};
}

}  // namespace

std::vector<MembraneTriangle> membraneOf(const Model& model, const Body& body) {
  std::vector<MembraneTriangle> triangles;
  if (body.kind != BodyKind::Cloth || body.material.springStiffness) return triangles;
  const Moduli moduli = moduliOf(body.material);
  for (int t = 0; t < std::ssize(body.triangles); ++t) {
    const TriangleShape shape = restShapeOf(model, body, t);
    const Vec3d base = shape[1] - shape[0];
    const Vec3d side = shape[2] - shape[0];
    const double area = areaOf(shape);
    const double p = 1 / norm(base);
    const double r = norm(base) / (2 * area);
    const double q = -dot(side, base) * p * p * r;
    const double bucklingStress = body.material.bend * std::numbers::pi * std::numbers::pi / (2 * area);
    triangles.push_back({body.triangles[t], p, q, r, area, moduli.isotropic, body.material.poisson,
                         bucklingStress / moduli.isotropic});
    if (body.grain.empty()) continue;
    const double alongU = dot(body.grain[t], base * p);
    const double alongV = dot(body.grain[t], base * q + side * r);
    const double squared = alongU * alongU + alongV * alongV;
    Weave<double>& weave = triangles.back().weave.emplace(moduli.weave);
    weave.cosine = (alongU * alongU - alongV * alongV) / squared;
    weave.sine = 2 * alongU * alongV / squared;
  }
  return triangles;
}

}  // namespace pleat
