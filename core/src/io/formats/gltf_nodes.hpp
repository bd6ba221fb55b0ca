// What one node of a glTF file says about its mesh: where it is, how often, and in what shape.
#pragma once

#include <span>
#include <vector>

#include "geometry/transform.hpp"
#include "io/formats/gltf_data.hpp"

namespace pleat {

constexpr Range kAnyNumber{-1e30, 1e30};

/// From 16 numbers, column by column. It may scale and shear.
Transform fromMatrix(std::span<const double> m);

Transform readLocalTransform(const Field& node);

/// Three numbers, a quaternion, and three more.
std::vector<double> readTranslationRotationScale(const Field& node);

/// By KHR_node_visibility, which hides its descendants too.
bool isHidden(const Field& node);

/// The copies that EXT_mesh_gpu_instancing makes, in the node's space. Without it there is one.
std::vector<Transform> readInstances(const Field& node, GltfData& data);

/// Those of its first primitive; glTF asks that all have as many.
size_t countMorphTargets(const Field& mesh);

/// The morph targets that are in effect before any animation: their numbers and their weights.
std::vector<std::pair<size_t, double>> readMorphWeights(const Field& node, const Field& mesh);

}  // namespace pleat
