// What moves the vertices of a glTF file: its nodes, skins and morph targets, and one of its clips.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "geometry/rig.hpp"
#include "io/formats/gltf_data.hpp"

namespace pleat {

/// One morph target of a primitive.
struct GltfMorph {
  Field offsets;
  double weight = 0;         // Without a clip.
  std::optional<int> value;  // Its weight's place in `Rig::values`, if the clip changes it.
};

/// Builds a rig, from the nodes and then from the vertices of a scene.
class GltfRig {
 public:
  /// `clip` is one of the file's animations, or absent.
  GltfRig(const Field& root, const Field& clip, GltfData& data);

  /// Parents come before their children, and a root's is -1. Returns false if the node is there already.
  bool addNode(int number, int parent);

  /// Whether the node shows its mesh as in a mirror, when no clip plays.
  bool isMirrored(int node, const Transform& instance);
  /// Where the weights of the node's morph targets are in `Rig::values`, if the clip changes them.
  [[nodiscard]] std::optional<int> firstWeightOf(int node) const;

  /// Appends a primitive's vertices, as one instance of a node shows them.
  void addVertices(const Field& primitive, int node, const Transform& instance,
                   std::span<const GltfMorph> morphs);

  /// Reads the clip's keys, once all nodes are there.
  Rig finish();

 private:
  [[nodiscard]] int numberOf(const Field& node) const;
  /// In `Rig::nodes`. A joint outside the scene stays at the origin.
  [[nodiscard]] int placeOf(int node) const;
  int firstJointOf(const Field& skin);
  void weigh(const Field& attributes, const Field& skin, std::span<RigVertex> vertices);
  void addTrack(const Field& sampler, std::string_view type, int components, RigTrack track);
  /// Counts the numbers that are kept for the clip, which a few bytes of a file can ask for again and again.
  void spend(const Field& field, double numbers);

  Field root_;
  Field clip_;
  GltfData& data_;
  Rig rig_;
  std::set<int> moved_, morphed_;           // The nodes that the clip has keys for.
  std::map<int, int> places_;               // By node.
  std::map<int, int> firstWeights_;         // Likewise.
  std::map<std::string, int> firstJoints_;  // By skin.
  std::vector<Transform> worlds_;           // Like `Rig::nodes`, without a clip.
  double spent_ = 0;
};

/// The name of each of the file's animations, which may be empty.
std::vector<std::string> readClipNames(const Field& root);

}  // namespace pleat
