#include "io/formats/gltf_nodes.hpp"

#include <algorithm>

#include "geometry/quaternion.hpp"

namespace pleat {
namespace {

std::vector<double> readNumbers(const Field& list, size_t count) {
  list.requireList(count, "a list of " + std::to_string(count) + " numbers");
  std::vector<double> numbers;
  for (const Field& item : list.items()) numbers.push_back(item.number(kAnyNumber));
  return numbers;
}

Transform turnBy(std::span<const double> q, const Field& source) {
  const std::optional<Transform> turn = fromQuaternion({q[0], q[1], q[2], q[3]});
  if (!turn) source.fail("must not be zero");
  return *turn;
}

}  // namespace

Transform fromMatrix(std::span<const double> m) {
  return {{{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}}, {m[12], m[13], m[14]}};
}

Transform readLocalTransform(const Field& node) {
  if (node["matrix"]) return fromMatrix(readNumbers(node["matrix"], 16));
  Transform transform;
  if (node["rotation"]) transform = turnBy(readNumbers(node["rotation"], 4), node["rotation"]);
  const Vec3d scale = node["scale"] ? node["scale"].vector(kAnyNumber) : Vec3d{1, 1, 1};
  for (int axis = 0; axis < 3; ++axis) transform.axes[axis] = transform.axes[axis] * scale[axis];
  if (node["translation"]) transform.translation = node["translation"].vector(kAnyNumber);
  return transform;
}

std::vector<double> readTranslationRotationScale(const Field& node) {
  std::vector<double> numbers{0, 0, 0, 0, 0, 0, 1, 1, 1, 1};
  if (node["translation"]) std::ranges::copy(readNumbers(node["translation"], 3), numbers.begin());
  if (node["rotation"]) std::ranges::copy(readNumbers(node["rotation"], 4), numbers.begin() + 3);
  if (node["scale"]) std::ranges::copy(readNumbers(node["scale"], 3), numbers.begin() + 7);
  return numbers;
}

size_t countMorphTargets(const Field& mesh) {
  return mesh["primitives"].size() == 0 ? 0 : mesh["primitives"].item(0)["targets"].size();
}

bool isHidden(const Field& node) {
  const Field visible = node["extensions"]["KHR_node_visibility"]["visible"];
  return visible && !visible.boolean();
}

std::vector<Transform> readInstances(const Field& node, GltfData& data) {
  const Field attributes = node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
  const std::vector<std::string> names = attributes.keys();
  const int count = names.empty() ? 1 : data.count(attributes[names[0]]);
  if (count > limits::kPrimitives)
    attributes.fail("more instances than the limit of " + std::to_string(limits::kPrimitives));
  const auto read = [&](const char* name, const char* type, int width) {
    if (!attributes[name]) return std::vector<double>();
    if (data.count(attributes[name]) != count) attributes.fail("they must all have one count");
    return data.read(attributes[name], type, width);
  };
  const std::vector<double> translations = read("TRANSLATION", "VEC3", 3);
  const std::vector<double> rotations = read("ROTATION", "VEC4", 4);
  const std::vector<double> scales = read("SCALE", "VEC3", 3);
  std::vector<Transform> instances(count);
  for (int i = 0; i < count; ++i) {
    Transform& instance = instances[i];
    if (!rotations.empty()) instance = turnBy(std::span(rotations).subspan(4 * i), attributes["ROTATION"]);
    for (int axis = 0; axis < 3; ++axis) {
      if (!scales.empty()) instance.axes[axis] = instance.axes[axis] * scales[3 * i + axis];
      if (!translations.empty()) instance.translation[axis] = translations[3 * i + axis];
    }
  }
  return instances;
}

std::vector<std::pair<size_t, double>> readMorphWeights(const Field& node, const Field& mesh) {
  const Field list = node["weights"] ? node["weights"] : mesh["weights"];
  std::vector<std::pair<size_t, double>> weights;
  for (size_t target = 0; target < list.size(); ++target) {
    if (const double weight = list.item(target).number(kAnyNumber); weight != 0)
      weights.emplace_back(target, weight);
  }
  return weights;
}

}  // namespace pleat
