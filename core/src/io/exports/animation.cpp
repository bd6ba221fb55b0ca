#include "io/exports/animation.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/exports/materials.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"

namespace pleat {
namespace {

using std::to_string;

constexpr double kBytesPerVertex = 24;   // A position and a normal.
constexpr double kBytesPerTarget = 360;  // Of JSON.
constexpr double kBytesPerPose = 28;

std::vector<Vec3d> verticesOf(const Body& body, const State& state) {
  std::vector<Vec3d> vertices;
  for (const int particle : body.particleOfVertex) vertices.push_back(state.positions[particle]);
  return vertices;
}

std::string attributesOf(const Shading& shading, Accessors& accessors) {
  const size_t positions = accessors.addPositions(shading.positions);
  return R"("POSITION":)" + to_string(positions) + R"(,"NORMAL":)" +
         to_string(accessors.addNormals(shading.normals));
}

std::string primitiveOf(const Drawing& drawing, const Shading& shading, Accessors& accessors) {
  std::string text = R"("attributes":{)" + attributesOf(shading, accessors);
  if (!drawing.uvs.empty()) text += R"(,"TEXCOORD_0":)" + to_string(accessors.addUvs(drawing.uvs));
  return text + R"(},"indices":)" + to_string(accessors.addIndices(drawing.triangles));
}

std::string primitiveOf(const Mesh& obstacle, Accessors& accessors) {
  const std::unique_ptr<Drawing> drawing = drawSurface(obstacle, {}, {}, Creases::Sharp);
  return primitiveOf(*drawing, drawing->shade(obstacle.positions), accessors);
}

/// For each frame, the weight of every target: 1 for its own, and 0 for the rest.
std::vector<double> weightsFor(size_t frames) {
  std::vector<double> weights(frames * (frames - 1));
  for (size_t frame = 1; frame < frames; ++frame) weights[frame * (frames - 1) + frame - 1] = 1;
  return weights;
}

}  // namespace

Animation::Animation(const Model& model, std::span<const UvMap> uvMaps, const State& start) : model_(model) {
  addBounds(start);
  const double sceneSize = norm(bounds_.size()) > 0 ? norm(bounds_.size()) : 1;
  for (size_t i = 0; i < model.bodies.size(); ++i) addBody(model.bodies[i], uvMaps[i], start, sceneSize);
  for (const Obstacle& obstacle : model.obstacles) {
    Node& node = nodes_.emplace_back();
    if (obstacle.deformation) {
      const Mesh shape{start.deformed[nodes_.size() - 1 - model.bodies.size()].eased,
                       obstacle.mesh.triangles};
      node.drawing = drawSurface(shape, {}, {}, Creases::Smooth);
      node.start = node.drawing->shade(shape.positions);
      node.primitive = primitiveOf(*node.drawing, node.start, accessors_);
      bytesPerFrame_ += kBytesPerTarget + kBytesPerVertex * static_cast<double>(node.start.positions.size());
      continue;
    }
    // How large a plane must be is known only when the file is saved.
    if (obstacle.shape != Shape::Plane) node.primitive = primitiveOf(meshOf(obstacle, bounds_), accessors_);
    bytesPerFrame_ += kBytesPerPose;
  }
  fixedBytes_ = static_cast<double>(accessors_.byteCount());
  addPoses(start);
}

void Animation::addBody(const Body& body, const UvMap& uvMap, const State& start, double sceneSize) {
  Node& node = nodes_.emplace_back();
  Mesh mesh{verticesOf(body, start), body.faces};
  std::vector<int> welds;  // The first vertex of each one's particle.
  std::vector<int> firstVertex(body.particleCount, -1);
  for (const int particle : body.particleOfVertex) {
    int& first = firstVertex[particle - body.firstParticle];
    if (first < 0) first = static_cast<int>(welds.size());
    welds.push_back(first);
  }
  if (body.rigid) {
    for (Vec3d& vertex : mesh.positions) vertex -= body.rigid->centre;
    node.poseFinder.emplace(body.triangles, start.positions, body.rigid->centre);
  }
  std::unique_ptr<Drawing> drawing =
      body.faces.empty() ? drawLines(body, model_, sceneSize)
                         : drawSurface(mesh, welds, uvMap, body.rigid ? Creases::Sharp : Creases::Smooth);
  Shading shading = drawing->shade(mesh.positions);
  node.primitive = primitiveOf(*drawing, shading, accessors_);
  bytesPerFrame_ += body.rigid
                        ? kBytesPerPose
                        : kBytesPerTarget + kBytesPerVertex * static_cast<double>(shading.positions.size());
  if (body.rigid) return;
  node.drawing = std::move(drawing);
  node.start = std::move(shading);
}

std::optional<std::string> Animation::whyTooLong(int frames) const {
  const double room = limits::kGltfMegabytes * 0x1p20 - fixedBytes_;
  const double most = std::clamp<double>(1 + std::floor(room / bytesPerFrame_), 1, limits::kGltfFrames);
  if (frames <= most) return std::nullopt;
  return "a glTF file can hold " + brief(most) + " frames of this scene, not " + to_string(frames);
}

void Animation::add(const State& state) {
  for (size_t i = 0; i < model_.bodies.size(); ++i) {
    if (nodes_[i].drawing) addTarget(nodes_[i], verticesOf(model_.bodies[i], state));
  }
  for (size_t i = 0; i < model_.obstacles.size(); ++i) {
    if (Node& node = nodes_[model_.bodies.size() + i]; node.drawing) addTarget(node, state.deformed[i].eased);
  }
  addBounds(state);
  addPoses(state);
}

void Animation::addTarget(Node& node, std::span<const Vec3d> vertices) {
  Shading change = node.drawing->shade(vertices);
  for (size_t v = 0; v < change.positions.size(); ++v) {
    change.positions[v] -= node.start.positions[v];
    change.normals[v] -= node.start.normals[v];
  }
  node.targets.add('{' + attributesOf(change, accessors_) + '}');
}

void Animation::addBounds(const State& state) {
  for (const Body& body : model_.bodies) {
    for (const int particle : body.particleOfVertex) {
      if (isUsed(particle, body, model_)) bounds_.add(state.positions[particle]);
    }
  }
}

void Animation::addPoses(const State& state) {
  times_.push_back(state.frame / model_.fps);
  for (Node& node : nodes_) {
    if (node.poseFinder) node.poses.add(node.poseFinder->at(state.positions));
  }
  for (size_t i = 0; i < model_.obstacles.size(); ++i) {
    const Obstacle& obstacle = model_.obstacles[i];
    nodes_[model_.bodies.size() + i].poses.add(obstacle.keyframes.transform(state.obstaclePoses[i]) *
                                               obstacle.placement);
  }
}

std::string Animation::animationJson(Accessors& accessors) const {
  const std::string times = to_string(accessors.addTimes(times_));
  JsonList samplers;
  JsonList channels;
  const auto addSampler = [&](std::span<const double> keys, int width) {
    return samplers.add(R"({"input":)" + times + R"(,"output":)" + to_string(accessors.addKeys(keys, width)) +
                        '}');
  };
  std::optional<size_t> weights;
  for (size_t i = 0; i < nodes_.size(); ++i) {
    const auto addChannel = [&](const char* path, size_t sampler) {
      channels.add(R"({"sampler":)" + to_string(sampler) + R"(,"target":{"node":)" + to_string(i) +
                   R"(,"path":")" + path + R"("}})");
    };
    const Node& node = nodes_[i];
    if (node.drawing) {
      if (!weights) weights = addSampler(weightsFor(times_.size()), 1);
      addChannel("weights", *weights);
    } else if (node.poseFinder || node.poses.moves()) {
      addChannel("translation", addSampler(node.poses.translations, 3));
      addChannel("rotation", addSampler(node.poses.rotations, 4));
    }
  }
  return R"({"name":"simulation","samplers":[)" + samplers.text() + R"(],"channels":[)" + channels.text() +
         "]}";
}

GlbFile Animation::asGlb() const {
  Accessors latest(&accessors_);
  JsonList roots, nodes, meshes, materials;
  for (size_t i = 0; i < nodes_.size(); ++i) {
    const Node& node = nodes_[i];
    const Obstacle* obstacle =
        i < model_.bodies.size() ? nullptr : &model_.obstacles[i - model_.bodies.size()];
    const std::string named = R"({"name":)" + jsonText(obstacle ? obstacle->name : model_.bodies[i].name);
    const std::string number = to_string(i);
    roots.add(number);
    materials.add(obstacle ? obstacleMaterial(*obstacle) : bodyMaterial(model_, i));
    const bool isPlane = obstacle && obstacle->shape == Shape::Plane;
    meshes.add(named + R"(,"primitives":[{)" +
               (isPlane ? primitiveOf(meshOf(*obstacle, bounds_), latest) : node.primitive) +
               R"(,"material":)" + number +
               (node.targets.size() > 0 ? R"(,"targets":[)" + node.targets.text() + ']' : "") + "}]}");
    nodes.add(named + R"(,"mesh":)" + number +
              (node.drawing ? ""
                            : R"(,"translation":)" + jsonFloats(std::span(node.poses.translations).first(3)) +
                                  R"(,"rotation":)" + jsonFloats(std::span(node.poses.rotations).first(4))) +
              '}');
  }
  std::string members = R"("scene":0,"scenes":[{"name":)" + jsonText(model_.name) + R"(,"nodes":[)" +
                        roots.text() + R"(]}],"nodes":[)" + nodes.text() + R"(],"materials":[)" +
                        materials.text() + R"(],"meshes":[)" + meshes.text() + ']';
  if (times_.size() > 1) members += R"(,"animations":[)" + animationJson(latest) + ']';
  return {std::move(members), accessors_, std::move(latest)};
}

}  // namespace pleat
