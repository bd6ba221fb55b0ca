#include "io/formats/gltf_rig.hpp"

#include <algorithm>
#include <cmath>

#include "io/formats/gltf_nodes.hpp"
#include "io/text.hpp"

namespace pleat {
namespace {

constexpr double kMaxClipNumbers = 32e6;

bool areFinite(std::span<const double> numbers) {
  return std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); });
}

}  // namespace

GltfRig::GltfRig(const Field& root, const Field& clip, GltfData& data)
    : root_(root), clip_(clip), data_(data), worlds_(1) {
  rig_.nodes.emplace_back();
  for (const Field& channel : clip["channels"].items()) {
    const Field target = channel["target"];
    if (!target["node"]) continue;  // Such a channel is an extension's, about looks.
    (target["path"].text() == "weights" ? morphed_ : moved_).insert(numberOf(target["node"]));
  }
}

int GltfRig::numberOf(const Field& node) const {
  referredTo(root_["nodes"], node);
  return node.integer(0, limits::kVertices);
}

int GltfRig::placeOf(int node) const {
  const auto found = places_.find(node);
  return found == places_.end() ? 0 : found->second;
}

void GltfRig::spend(const Field& field, double numbers) {
  spent_ += numbers;
  if (spent_ > kMaxClipNumbers)
    field.fail("the clip and its morph targets have more numbers than the limit of " +
               brief(kMaxClipNumbers));
}

bool GltfRig::addNode(int number, int parent) {
  if (!places_.emplace(number, static_cast<int>(rig_.nodes.size())).second) return false;
  const Field node = root_["nodes"].item(number);
  RigNode& added = rig_.nodes.emplace_back(RigNode{placeOf(parent), readLocalTransform(node)});
  worlds_.push_back(worlds_[added.parent] * added.local);
  std::vector<double>& values = rig_.values;
  if (moved_.contains(number)) {
    if (node["matrix"])
      node["matrix"].fail("a node that a clip moves must have a translation, rotation and scale instead");
    added.firstValue = static_cast<int>(values.size());
    std::ranges::copy(readTranslationRotationScale(node), std::back_inserter(values));
  }
  if (morphed_.contains(number) && node["mesh"]) {
    const Field mesh = referredTo(root_["meshes"], node["mesh"]);
    const size_t first = values.size();
    const size_t count = countMorphTargets(mesh);
    spend(node, static_cast<double>(count));
    firstWeights_[number] = static_cast<int>(first);
    values.resize(first + count);
    for (const auto& [target, weight] : readMorphWeights(node, mesh)) {
      if (target < count) values[first + target] = weight;
    }
  }
  return true;
}

std::optional<int> GltfRig::firstWeightOf(int node) const {
  const auto found = firstWeights_.find(node);
  return found == firstWeights_.end() ? std::nullopt : std::optional(found->second);
}

int GltfRig::firstJointOf(const Field& skin) {
  const auto [first, isNew] = firstJoints_.emplace(skin.path(), static_cast<int>(rig_.joints.size()));
  if (!isNew) return first->second;
  const std::vector<Field> joints = skin["joints"].items(limits::kJoints);
  if (joints.empty()) skin["joints"].fail("must list at least one joint");
  const Field inverses = skin["inverseBindMatrices"];
  if (inverses && data_.count(inverses) > limits::kJoints)
    inverses.fail("has more joints than the limit of " + std::to_string(limits::kJoints));
  if (inverses && data_.count(inverses) < std::ssize(joints))
    inverses.fail("must have a matrix for each joint");
  const std::vector<double> matrices = inverses ? data_.read(inverses, "MAT4", 16) : std::vector<double>();
  for (size_t k = 0; k < joints.size(); ++k) {
    rig_.joints.push_back({placeOf(numberOf(joints[k])),
                           inverses ? fromMatrix(std::span(matrices).subspan(16 * k)) : Transform()});
  }
  return first->second;
}

// A skinned mesh ignores its own node, and goes by its first joint.
bool GltfRig::isMirrored(int node, const Transform& instance) {
  const Field skin = root_["nodes"].item(node)["skin"];
  const int first = skin ? firstJointOf(referredTo(root_["skins"], skin)) : 0;
  const RigJoint joint = skin ? rig_.joints[first] : RigJoint{placeOf(node), instance};
  const auto [x, y, z] = (worlds_[joint.node] * joint.fromMesh).axes;
  return dot(cross(x, y), z) < 0;
}

// As in Three.js, only a vertex's first four joints count, and their weights are scaled to a sum of 1.
void GltfRig::weigh(const Field& attributes, const Field& skin, std::span<RigVertex> vertices) {
  const auto read = [&](const Field& reference) {
    if (data_.count(reference) != std::ssize(vertices))
      reference.fail("must have the count of the primitive's POSITION");
    return data_.read(reference, "VEC4", 4);
  };
  const std::vector<double> joints = read(attributes["JOINTS_0"]);
  const std::vector<double> weights = read(attributes["WEIGHTS_0"]);
  const int first = firstJointOf(skin);
  const auto count = static_cast<double>(skin["joints"].size());
  for (size_t i = 0; i < vertices.size(); ++i) {
    double sum = 0;
    for (size_t k = 0; k < 4; ++k) sum += std::abs(weights[4 * i + k]);
    for (size_t k = 0; k < 4; ++k) {
      if (sum != 0) vertices[i].weights[k] = weights[4 * i + k] / sum;
      const double joint = vertices[i].weights[k] == 0 ? 0 : joints[4 * i + k];
      if (!(joint >= 0 && joint < count)) {
        attributes["JOINTS_0"].fail("vertex " + std::to_string(i) + ": there is no joint " +
                                    exactDigits(joint) + "; the skin has " + exactDigits(count));
      }
      vertices[i].joints[k] = first + static_cast<int>(joint);
    }
  }
}

void GltfRig::addVertices(const Field& primitive, int node, const Transform& instance,
                          std::span<const GltfMorph> morphs) {
  const Field attributes = primitive["attributes"];
  const int first = static_cast<int>(rig_.vertices.size());
  std::vector<double> xyz = data_.read(attributes["POSITION"], "VEC3", 3);
  for (const GltfMorph& morph : morphs) {
    const std::vector<double> offsets = data_.read(morph.offsets, "VEC3", 3);
    if (!morph.value) {
      for (size_t i = 0; i < xyz.size(); ++i) xyz[i] += morph.weight * offsets[i];
      continue;
    }
    spend(morph.offsets, static_cast<double>(offsets.size()));
    if (!areFinite(offsets)) morph.offsets.fail("an offset is not a finite number");
    MorphTarget& target = rig_.morphs.emplace_back(MorphTarget{*morph.value, first});
    for (size_t i = 0; i < offsets.size(); i += 3)
      target.offsets.push_back({offsets[i], offsets[i + 1], offsets[i + 2]});
  }
  for (size_t i = 0; i < xyz.size(); i += 3) rig_.vertices.push_back({{xyz[i], xyz[i + 1], xyz[i + 2]}});

  const std::span<RigVertex> added = std::span(rig_.vertices).subspan(first);
  const Field skin = root_["nodes"].item(node)["skin"];
  if (skin && attributes["JOINTS_0"]) return weigh(attributes, referredTo(root_["skins"], skin), added);
  // A skinned primitive without weights goes by the skin's first joint.
  const int joint =
      skin ? firstJointOf(referredTo(root_["skins"], skin)) : static_cast<int>(rig_.joints.size());
  if (!skin) rig_.joints.push_back({placeOf(node), instance});
  for (RigVertex& vertex : added) vertex.joints.fill(joint);
}

void GltfRig::addTrack(const Field& sampler, std::string_view type, int components, RigTrack track) {
  if (sampler["interpolation"]) {
    track.interpolation =
        static_cast<Interpolation>(sampler["interpolation"].choice({"LINEAR", "STEP", "CUBICSPLINE"}));
  }
  const Field input = sampler["input"];
  const Field output = sampler["output"];
  const double numbers =
      (track.interpolation == Interpolation::CubicSpline ? 3.0 : 1.0) * track.width * data_.count(input);
  spend(sampler, numbers);
  track.times = data_.read(input, "SCALAR", 1);
  if (track.times.empty() || !areFinite(track.times) || !std::ranges::is_sorted(track.times))
    input.fail("must be one or more times, in rising order");
  if (static_cast<double>(data_.count(output)) * components != numbers)
    output.fail("must have " + exactDigits(numbers / components) + " elements, to match the times");
  track.keys = data_.read(output, type, components);
  if (!areFinite(track.keys)) output.fail("a key is not a finite number");
  rig_.tracks.push_back(std::move(track));
}

Rig GltfRig::finish() {
  for (const Field& channel : clip_["channels"].items()) {
    const Field target = channel["target"];
    if (!target["node"] || placeOf(numberOf(target["node"])) == 0) continue;
    const int node = numberOf(target["node"]);
    const Field sampler = referredTo(clip_["samplers"], channel["sampler"]);
    const int first = rig_.nodes[placeOf(node)].firstValue;
    const std::optional<int> firstWeight = firstWeightOf(node);
    const size_t path = target["path"].choice({"translation", "rotation", "scale", "weights"});
    if (path == 0) addTrack(sampler, "VEC3", 3, {first, 3});
    if (path == 1) addTrack(sampler, "VEC4", 4, {first + 3, 4, true});
    if (path == 2) addTrack(sampler, "VEC3", 3, {first + 7, 3});
    if (path == 3 && firstWeight) {
      const Field mesh = referredTo(root_["meshes"], root_["nodes"].item(node)["mesh"]);
      const int count = static_cast<int>(countMorphTargets(mesh));
      if (count > 0) addTrack(sampler, "SCALAR", 1, {*firstWeight, count});
    }
  }
  return std::move(rig_);
}

std::vector<std::string> readClipNames(const Field& root) {
  std::vector<std::string> names;
  for (const Field& clip : root["animations"].items()) names.push_back(clip["name"].textOr(""));
  return names;
}

}  // namespace pleat
