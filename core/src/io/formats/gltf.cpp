// glTF 2.0 and GLB: the triangles of the default scene, each where its node or its skin puts it.
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

#include "io/formats/gltf_data.hpp"
#include "io/formats/gltf_nodes.hpp"
#include "io/formats/gltf_rig.hpp"
#include "io/json_text.hpp"
#include "io/text.hpp"

namespace pleat {
namespace {

/// Bounds the work of morph targets, which many nodes can share: vertices, times the targets that move them.
constexpr double kMaxMorphed = 64.0 * limits::kVertices;

enum Mode : std::uint8_t { kTriangles = 4, kStrip, kFan };

/// Takes the next chunk of a GLB file.
std::string_view takeChunk(std::string_view file, size_t& at) {
  constexpr size_t kHeader = 8;
  if (file.size() < at + kHeader ||
      decode(file.substr(at), Scalar::Uint32) > static_cast<double>(file.size() - at - kHeader)) {
    throw Fault("byte " + std::to_string(at), "the file ends within this chunk; it may have been cut short");
  }
  const auto size = static_cast<size_t>(decode(file.substr(at), Scalar::Uint32));
  at += kHeader + size;
  return file.substr(at - size, size);
}

/// Absent if the file has no such clip.
Field findClip(const Field& root, const ClipChoice& choice) {
  if (std::holds_alternative<std::monostate>(choice)) return {nullptr, ""};
  const std::vector<std::string> names = readClipNames(root);
  const auto* name = std::get_if<std::string>(&choice);
  const std::ptrdiff_t number =
      name ? std::ranges::find(names, *name) - names.begin() : std::get<int>(choice);
  return number < std::ssize(names) ? root["animations"].item(number) : Field(nullptr, "");
}

class GltfReader {
 public:
  GltfReader(const Field& root, std::string_view chunk, const ReadFile& readBeside, const Field& clip)
      : root_(root),
        nodes_(root["nodes"]),
        clip_(clip),
        data_(root, chunk, readBeside),
        rig_(root, clip, data_) {}

  MeshFile read() {
    checkSupport();
    placeNodes();
    // A node costs a few bytes and can repeat a large mesh, so all is counted before any is read.
    for (const int node : shown_) planNode(node);
    for (Piece& piece : pieces_) addPiece(piece);
    poseVertices();
    if (skipped_ > 0) {
      file_.notes.push_back("left out " + counted(skipped_, "primitive", "primitives") +
                            " without triangles");
    }
    if (hidden_ > 0) file_.notes.push_back("left out " + counted(hidden_, "hidden node", "hidden nodes"));
    mapTextures();
    return std::move(file_);
  }

 private:
  /// One primitive, as one node shows it.
  struct Piece {
    Field primitive;
    int node;
    Transform instance;
    int mode;
    int firstVertex;
    bool bringsVertices;  // Or shares them with an earlier primitive of its node.
    std::vector<GltfMorph> morphs;
    size_t firstTriangle = 0;
  };

  void checkSupport() {
    const Field version = root_["asset"]["version"];
    if (!version.text().starts_with("2.")) version.fail("only glTF 2 is supported");
    for (const Field& extension : root_["extensionsRequired"].items()) {
      const std::string name = extension.text();
      if (name.ends_with("_compression")) {
        extension.fail(
            quote(name) +
            " is not supported here; export the mesh without it, or open it on the page and save the scene");
      }
      // Those that are read, and those that are only about looks.
      const auto isInName = [&](std::string_view part) { return name.find(part) != std::string::npos; };
      if (std::ranges::none_of(Names{"KHR_mesh_quantization", "EXT_mesh_gpu_instancing",
                                     "KHR_node_visibility", "material", "texture", "light"},
                               isInName))
        file_.notes.push_back("passed over the extension " + quote(name) + ", which the file requires");
    }
  }

  [[nodiscard]] int nodeNumber(const Field& reference) const {
    referredTo(nodes_, reference);
    return static_cast<int>(reference.number(Range{0, limits::kVertices}));
  }

  /// Those of the default scene or, in a file without scenes, all that are no node's child.
  [[nodiscard]] std::vector<int> rootNodes() const {
    std::vector<int> roots;
    if (const Field scenes = root_["scenes"]; scenes.size() > 0) {
      const Field scene = root_["scene"] ? referredTo(scenes, root_["scene"]) : scenes.item(0);
      for (const Field& node : scene["nodes"].items()) roots.push_back(nodeNumber(node));
      return roots;
    }
    std::vector<bool> isChild(nodes_.size());
    for (const Field& node : nodes_.items()) {
      for (const Field& child : node["children"].items()) isChild[nodeNumber(child)] = true;
    }
    for (int node = 0; node < std::ssize(isChild); ++node) {
      if (!isChild[node]) roots.push_back(node);
    }
    return roots;
  }

  /// Depth first, parents before their children.
  void placeNodes() {
    struct Waiting {
      int number;
      int parent;
      bool inHidden;
    };
    std::vector<Waiting> waiting;
    for (const int root : rootNodes()) waiting.push_back({root, -1, false});
    std::ranges::reverse(waiting);
    while (!waiting.empty()) {
      const auto [number, parent, inHidden] = waiting.back();
      waiting.pop_back();
      const Field node = nodes_.item(number);
      if (!rig_.addNode(number, parent)) node.fail("is in the scene twice, or is its own ancestor");
      const bool hidden = inHidden || isHidden(node);
      if (node["mesh"] && hidden) ++hidden_;
      if (node["mesh"] && !hidden) shown_.push_back(number);
      const std::vector<Field> children = node["children"].items();
      for (size_t i = children.size(); i-- > 0;) waiting.push_back({nodeNumber(children[i]), number, hidden});
    }
  }

  void planNode(int number) {
    const Field node = nodes_.item(number);
    const Field mesh = referredTo(root_["meshes"], node["mesh"]);
    if (mesh["primitives"].size() == 0) return;
    auto weights = readMorphWeights(node, mesh);
    if (rig_.firstWeightOf(number)) {
      weights.clear();
      for (size_t target = 0; target < countMorphTargets(mesh); ++target) weights.emplace_back(target, 0);
    }
    for (const Transform& instance : node["skin"] ? std::vector<Transform>(1) : readInstances(node, data_))
      planInstance(number, mesh, instance, weights);
  }

  std::vector<GltfMorph> planMorphs(const Field& primitive, int vertices, std::optional<int> firstWeight,
                                    std::span<const std::pair<size_t, double>> weights) {
    constexpr int kMinCost = 64;  // Of finding a target, in vertices.
    std::vector<GltfMorph> morphs;
    const Field targets = primitive["targets"];
    for (const auto& [target, weight] : weights) {
      morphed_ += std::max(vertices, kMinCost);
      if (morphed_ > kMaxMorphed)
        primitive.fail("too many morph targets have a weight; apply them before exporting");
      if (target >= targets.size() || !targets.item(target)["POSITION"]) continue;
      const Field offsets = targets.item(target)["POSITION"];
      if (data_.count(offsets) != vertices) offsets.fail("must have the count of the primitive's POSITION");
      morphs.push_back({offsets, weight});
      if (firstWeight) morphs.back().value = *firstWeight + static_cast<int>(target);
    }
    return morphs;
  }

  void planInstance(int number, const Field& mesh, const Transform& instance,
                    std::span<const std::pair<size_t, double>> weights) {
    const Field node = nodes_.item(number);
    std::map<std::string, int> firstVertexOfAccessors;
    for (const Field& primitive : mesh["primitives"].items()) {
      if (skipped_ + pieces_.size() == limits::kPrimitives) {
        node.fail("more primitives than the limit of " + std::to_string(limits::kPrimitives));
      }
      const int mode = primitive["mode"] ? primitive["mode"].integer(0, kFan) : kTriangles;
      const Field positions = primitive["attributes"]["POSITION"];
      if (mode < kTriangles || !positions) {
        ++skipped_;
        continue;
      }
      const int vertices = data_.count(positions);
      const int corners = primitive["indices"] ? data_.count(primitive["indices"]) : vertices;
      if (mode == kTriangles && corners % 3 != 0) primitive.fail("its corners are not a multiple of three");
      std::vector<GltfMorph> morphs = planMorphs(primitive, vertices, rig_.firstWeightOf(number), weights);
      std::string accessors = exactDigits(positions.number(kAnyNumber));
      for (const GltfMorph& morph : morphs) accessors += ' ' + exactDigits(morph.offsets.number(kAnyNumber));
      for (const char* name : {"JOINTS_0", "WEIGHTS_0"})
        accessors += ',' + exactDigits(primitive["attributes"][name].numberOr(-1, kAnyNumber));
      const auto [first, isNew] = firstVertexOfAccessors.emplace(accessors, static_cast<int>(vertexCount_));
      if (isNew) vertexCount_ += vertices;
      triangleCount_ += mode == kTriangles ? corners / 3 : std::max(corners - 2, 0);
      if (const auto cause = whyTooMany(vertexCount_, triangleCount_)) node.fail(*cause);
      pieces_.push_back({primitive, number, instance, mode, first->second, isNew, std::move(morphs)});
    }
  }

  /// As a viewer shows them when no clip plays.
  void poseVertices() {
    Rig rig = rig_.finish();
    file_.positions = posedVertices(rig, 0, 0);
    if (clip_) file_.rig = std::move(rig);
    for (const Piece& piece : pieces_) {
      const Field positions = piece.primitive["attributes"]["POSITION"];
      const int count = piece.bringsVertices ? data_.count(positions) : 0;
      for (int i = 0; i < 3 * count; ++i) {
        if (const auto cause = whyNoCoordinate(file_.positions[piece.firstVertex + i / 3][i % 3]))
          positions.fail("vertex " + std::to_string(i / 3) + ": " + *cause);
      }
    }
  }

  std::vector<int> readCorners(const Field& indices, int vertices, int firstVertex) {
    std::vector<int> corners(indices ? 0 : vertices);
    std::iota(corners.begin(), corners.end(), firstVertex);
    if (!indices) return corners;
    for (const double index : data_.read(indices, "SCALAR", 1)) {
      if (index != std::floor(index) || index < 0 || index >= vertices) {
        indices.fail("there is no vertex " + exactDigits(index) + "; the primitive has " +
                     std::to_string(vertices));
      }
      corners.push_back(firstVertex + static_cast<int>(index));
    }
    return corners;
  }

  void addPiece(Piece& piece) {
    piece.firstTriangle = file_.triangles.size();
    const Field positions = piece.primitive["attributes"]["POSITION"];
    if (piece.bringsVertices) rig_.addVertices(piece.primitive, piece.node, piece.instance, piece.morphs);
    const std::vector<int> c =
        readCorners(piece.primitive["indices"], data_.count(positions), piece.firstVertex);
    const bool mirrored = rig_.isMirrored(piece.node, piece.instance);
    for (size_t i = 0; i + 2 < c.size(); i += piece.mode == kTriangles ? 3 : 1) {
      Triangle triangle{c[piece.mode == kFan ? 0 : i], c[i + 1], c[i + 2]};
      if (mirrored != (piece.mode == kStrip && i % 2 == 1)) std::swap(triangle[1], triangle[2]);
      file_.triangles.push_back(triangle);
    }
  }

  /// The number of the first of an accessor's texture coordinates, which are read once.
  int firstUvOf(const Field& reference, int vertices) {
    std::vector<Uv>& uvs = file_.uvMap.uvs;
    if (data_.count(reference) != vertices) reference.fail("must have the count of the primitive's POSITION");
    const auto [first, isNew] =
        firstUvs_.emplace(exactDigits(reference.number(kAnyNumber)), static_cast<int>(uvs.size()));
    if (!isNew) return first->second;
    if (uvs.size() + vertices > limits::kUvs) reference.fail("there are too many");
    const std::vector<double> numbers = data_.read(reference, "VEC2", 2);
    // Here the origin is the top of the image.
    for (size_t i = 0; i < numbers.size(); i += 2) uvs.push_back({numbers[i], 1 - numbers[i + 1]});
    return first->second;
  }

  /// A fault here does not keep the shape from being used.
  void mapTextures() {
    std::vector<Triangle>& mapped = file_.uvMap.triangles;
    try {
      for (size_t i = 0; i < pieces_.size(); ++i) {
        const Piece& piece = pieces_[i];
        const Field attributes = piece.primitive["attributes"];
        if (!attributes["TEXCOORD_0"]) continue;
        const int shift =
            firstUvOf(attributes["TEXCOORD_0"], data_.count(attributes["POSITION"])) - piece.firstVertex;
        mapped.resize(file_.triangles.size(), {-1, -1, -1});
        const size_t end = i + 1 < pieces_.size() ? pieces_[i + 1].firstTriangle : mapped.size();
        for (size_t t = piece.firstTriangle; t < end; ++t) {
          for (int k = 0; k < 3; ++k) mapped[t][k] = file_.triangles[t][k] + shift;
        }
      }
      finishUvMap(file_);
    } catch (const Fault& fault) {
      file_.notes.push_back(std::string("left out its texture coordinates: ") + fault.what());
      file_.uvMap = {};
    }
  }

  Field root_;
  Field nodes_;
  Field clip_;
  GltfData data_;
  GltfRig rig_;
  std::vector<int> shown_;
  std::vector<Piece> pieces_;
  double vertexCount_ = 0;
  double triangleCount_ = 0;
  double morphed_ = 0;
  int skipped_ = 0;
  int hidden_ = 0;
  std::map<std::string, int> firstUvs_;  // By accessor.
  MeshFile file_;
};

}  // namespace

MeshFile readGltf(std::string_view bytes, const ReadFile& readBeside, const ClipChoice& clip) {
  std::string_view text = bytes;
  std::string_view chunk;
  if (bytes.starts_with("glTF")) {
    size_t at = 12;
    if (bytes.size() >= at && decode(bytes.substr(4), Scalar::Uint32) != 2) {
      throw Fault("byte 4", "only glTF 2 is supported");
    }
    text = takeChunk(bytes, at);
    text = text.substr(0, text.find_last_not_of('\0') + 1);  // Some programs pad it wrongly.
    if (at + 8 <= bytes.size()) chunk = takeChunk(bytes, at);
  }
  const nlohmann::json document = parseJson(text);
  const Field root(&document, "");
  MeshFile file = GltfReader(root, chunk, readBeside, findClip(root, clip)).read();
  if (!std::holds_alternative<std::monostate>(clip)) file.clipNames = readClipNames(root);
  return file;
}

}  // namespace pleat
