#include "io/exports/materials.hpp"

#include <cmath>

#include "io/exports/glb_writer.hpp"
#include "io/text.hpp"

namespace pleat {
namespace {

// As in web/src/view: palette.ts, obstacles.ts and ground.ts. The page's tests compare them.
constexpr std::array kPalette{0xdc9d26, 0x2a8c94, 0xd9653c, 0x83396e, 0x23699a, 0xbb342e, 0x2b7a5c, 0x36488a};
constexpr int kClay = 0xd8c3a5;
constexpr int kGround = 0xe4ddd2;

/// `color` is 0xRRGGBB in sRGB, where glTF wants linear light.
std::string material(const std::string& name, int color, double roughness, bool doubleSided) {
  std::string factors;
  for (const int shift : {16, 8, 0}) {
    const double encoded = (color >> shift & 0xff) / 255.0;
    // Six digits, which do not show how one platform's `pow` differs from another's.
    factors += brief(encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4)) + ',';
  }
  return R"({"name":)" + jsonText(name) + (doubleSided ? R"(,"doubleSided":true)" : "") +
         R"(,"pbrMetallicRoughness":{"baseColorFactor":[)" + factors +
         R"(1],"metallicFactor":0,"roughnessFactor":)" + brief(roughness) + "}}";
}

}  // namespace

std::string bodyMaterial(const Model& model, size_t body) {
  size_t shade = body;
  for (const char c : model.name) shade += static_cast<unsigned char>(c);
  const Body& own = model.bodies[body];
  return material(own.name, own.color.value_or(kPalette[shade % kPalette.size()]),
                  own.kind == BodyKind::Cloth ? 0.9 : 0.4, true);
}

std::string obstacleMaterial(const Obstacle& obstacle) {
  // A wall must not hide the scene from a camera behind it.
  return obstacle.shape == Shape::Plane ? material(obstacle.name, kGround, 1, false)
                                        : material(obstacle.name, kClay, 0.55, true);
}

}  // namespace pleat
