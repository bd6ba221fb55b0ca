// Mesh obstacles, and what makes one deform: `animation` and `deforms`.
#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "geometry/scaling.hpp"
#include "io/text.hpp"
#include "model/deformation.hpp"
#include "scene/parts.hpp"

namespace pleat {
namespace {

ClipChoice readClipChoice(const Field& clip) {
  if (!clip) return 0;
  return clip.isText() ? ClipChoice(clip.text()) : ClipChoice(clip.integer(0, limits::kVertices));
}

[[noreturn]] void failOnClip(const Field& animation, const std::vector<std::string>& clipNames) {
  const Field clip = animation["clip"];
  if (clipNames.empty()) animation.fail("the mesh has no clips; it must be a glTF file with an animation");
  Names names;
  std::ranges::copy_if(clipNames, std::back_inserter(names), [](const auto& name) { return !name.empty(); });
  const std::string count = counted(std::ssize(clipNames), "clip", "clips");
  if (!clip.isText()) clip.fail("the file has " + count + ", counted from 0");
  if (names.empty()) clip.fail("the file has " + count + " with no name; give a number instead");
  clip.fail("the file has no clip called " + quote(clip.text()) + "; " + suggest(clip.text(), names));
}

Deformation readAnimation(const Field& field, Rig rig, const Vec3d& scale) {
  Deformation deformation{std::move(rig), scale};
  deformation.start = field["start"].numberOr(deformation.start);
  deformation.blend = field["blend"].numberOr(deformation.blend);
  deformation.speed = field["speed"].numberOr(deformation.speed);
  deformation.loop = !field["loop"] || field["loop"].boolean();
  return deformation;
}

/// Vertices that start in one place stay welded only if the rig moves them alike.
Welded weldedForRig(const Welded& welded, const Mesh& input, const Rig& rig) {
  std::vector<std::vector<double>> motions(rig.vertices.size());
  for (size_t i = 0; i < motions.size(); ++i) {
    motions[i].push_back(welded.mergedVertex[i]);
    for (int k = 0; k < 4; ++k) {
      const double weight = rig.vertices[i].weights[k];
      if (weight == 0) continue;
      motions[i].push_back(rig.joints[rig.vertices[i].joints[k]].node);
      motions[i].push_back(weight);
    }
  }
  for (const MorphTarget& morph : rig.morphs) {
    for (size_t i = 0; i < morph.offsets.size(); ++i) {
      const auto [x, y, z] = morph.offsets[i];
      std::vector<double>& motion = motions[morph.firstVertex + i];
      if (morph.offsets[i] != Vec3d{}) motion.insert(motion.end(), {-1.0 - morph.weight, x, y, z});
    }
  }
  Welded split;
  std::map<std::vector<double>, int> numbers;
  for (size_t i = 0; i < motions.size(); ++i) {
    const auto [place, isNew] = numbers.emplace(std::move(motions[i]), static_cast<int>(numbers.size()));
    if (isNew) split.mesh.positions.push_back(welded.mesh.positions[welded.mergedVertex[i]]);
    split.mergedVertex.push_back(place->second);
  }
  for (const int face : welded.keptFaces) {
    const auto [a, b, c] = input.triangles[face];
    split.mesh.triangles.push_back({split.mergedVertex[a], split.mergedVertex[b], split.mergedVertex[c]});
  }
  return split;
}

}  // namespace

void readMeshObstacle(const Field& field, Obstacle& obstacle, Loading& loading) {
  const Vec3d scale = readScale(field["scale"]);
  const Field source = field["mesh"];
  const Field animation = field["animation"];
  if (!source.isText() && source["uvs"]) source["uvs"].fail("not supported on an obstacle");
  if (animation && field["deforms"]) field.fail(R"(has both "animation" and "deforms"; keep one)");
  if (animation) animation.refuseUnknownKeys();
  MeshFile file = readMesh(field, MeshUse::Obstacle, obstacle.name, loading,
                           animation ? readClipChoice(animation["clip"]) : ClipChoice());
  if (animation && !file.rig) failOnClip(animation, file.clipNames);
  // A mirror would turn a solid inside out.
  if (mirrors(scale)) {
    for (Triangle& triangle : file.triangles) std::swap(triangle[1], triangle[2]);
  }
  Welded welded = placeAndWeld(file, scale, {}, field, obstacle.name, loading.scene.warnings);
  if (file.rig) {
    welded = weldedForRig(welded, file, *file.rig);
    obstacle.deformation = readAnimation(animation, std::move(*file.rig), scale);
  } else if (field["deforms"] && field["deforms"].boolean()) {
    obstacle.deformation = Deformation{.scale = scale};
  }
  obstacle.mesh = std::move(welded.mesh);
  obstacle.vertexOfInput = std::move(welded.mergedVertex);
  obstacle.mesh.positions = ownShapeAt(obstacle, 0);
}

}  // namespace pleat
