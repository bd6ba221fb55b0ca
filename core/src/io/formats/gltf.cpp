// glTF 2.0 and GLB: the triangles of the default scene, each where its node puts it.
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

#include "io/formats/gltf_data.hpp"
#include "io/formats/gltf_nodes.hpp"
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

class GltfReader {
 public:
  GltfReader(const Field& root, std::string_view chunk, const ReadFile& readBeside)
      : root_(root), nodes_(root["nodes"]), data_(root, chunk, readBeside) {}

  MeshFile read() {
    checkSupport();
    placeNodes();
    // A node costs a few bytes and can repeat a large mesh, so all is counted before any is read.
    for (const int node : shown_) planNode(node);
    for (Piece& piece : pieces_) addPiece(piece);
    if (skipped_ > 0) {
      file_.notes.push_back("left out " + counted(skipped_, "primitive", "primitives") +
                            " without triangles");
    }
    if (hidden_ > 0) file_.notes.push_back("left out " + counted(hidden_, "hidden node", "hidden nodes"));
    mapTextures();
    return std::move(file_);
  }

 private:
  struct Morph {
    Field offsets;
    double weight;
  };

  /// One primitive, as one node shows it.
  struct Piece {
    Field primitive;
    Transform transform;
    int mode;
    int firstVertex;
    bool bringsVertices;  // Or shares them with an earlier primitive of its node.
    std::vector<Morph> morphs;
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
    return static_cast<int>(reference.number({0, limits::kVertices}));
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
      Transform parent;
      bool inHidden;
    };
    std::vector<Waiting> waiting;
    for (const int root : rootNodes()) waiting.push_back({root, {}, false});
    std::ranges::reverse(waiting);
    while (!waiting.empty()) {
      const auto [number, parent, inHidden] = waiting.back();
      waiting.pop_back();
      const Field node = nodes_.item(number);
      const Transform world = parent * readLocalTransform(node);
      if (!worlds_.emplace(number, world).second) node.fail("is in the scene twice, or is its own ancestor");
      const bool hidden = inHidden || isHidden(node);
      if (node["mesh"] && hidden) ++hidden_;
      if (node["mesh"] && !hidden) shown_.push_back(number);
      const std::vector<Field> children = node["children"].items();
      for (size_t i = children.size(); i-- > 0;) waiting.push_back({nodeNumber(children[i]), world, hidden});
    }
  }

  /// A skinned mesh ignores its node. In the pose in which it was bound, every joint moves it alike.
  Transform bindPose(const Field& skin) {
    const auto joint = worlds_.find(nodeNumber(skin["joints"].item(0)));
    const Field inverses = skin["inverseBindMatrices"];
    if (joint == worlds_.end()) return {};
    if (!inverses || data_.count(inverses) == 0) return joint->second;
    if (data_.count(inverses) > limits::kJoints) {
      inverses.fail("has more joints than the limit of " + std::to_string(limits::kJoints));
    }
    return joint->second * fromMatrix(data_.read(inverses, "MAT4", 16));
  }

  void planNode(int number) {
    const Field node = nodes_.item(number);
    const Transform transform =
        node["skin"] ? bindPose(referredTo(root_["skins"], node["skin"])) : worlds_[number];
    const Field mesh = referredTo(root_["meshes"], node["mesh"]);
    if (mesh["primitives"].size() == 0) return;
    const auto weights = readMorphWeights(node, mesh);
    for (const Transform& instance : readInstances(node, data_))
      planInstance(node, mesh, transform * instance, weights);
  }

  std::vector<Morph> planMorphs(const Field& primitive, int vertices,
                                std::span<const std::pair<size_t, double>> weights) {
    constexpr int kMinCost = 64;  // Of finding a target, in vertices.
    std::vector<Morph> morphs;
    const Field targets = primitive["targets"];
    for (const auto& [target, weight] : weights) {
      morphed_ += std::max(vertices, kMinCost);
      if (morphed_ > kMaxMorphed)
        primitive.fail("too many morph targets have a weight; apply them before exporting");
      if (target >= targets.size() || !targets.item(target)["POSITION"]) continue;
      const Field offsets = targets.item(target)["POSITION"];
      if (data_.count(offsets) != vertices) offsets.fail("must have the count of the primitive's POSITION");
      morphs.push_back({offsets, weight});
    }
    return morphs;
  }

  void planInstance(const Field& node, const Field& mesh, const Transform& transform,
                    std::span<const std::pair<size_t, double>> weights) {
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
      std::vector<Morph> morphs = planMorphs(primitive, vertices, weights);
      std::string accessors = exactDigits(positions.number(kAnyNumber));
      for (const Morph& morph : morphs) accessors += ' ' + exactDigits(morph.offsets.number(kAnyNumber));
      const auto [first, isNew] = firstVertexOfAccessors.emplace(accessors, static_cast<int>(vertexCount_));
      if (isNew) vertexCount_ += vertices;
      triangleCount_ += mode == kTriangles ? corners / 3 : std::max(corners - 2, 0);
      if (const auto cause = whyTooMany(vertexCount_, triangleCount_)) node.fail(*cause);
      pieces_.push_back({primitive, transform, mode, first->second, isNew, std::move(morphs)});
    }
  }

  void addVertices(const Field& positions, const Piece& piece) {
    std::vector<double> xyz = data_.read(positions, "VEC3", 3);
    for (const Morph& morph : piece.morphs) {
      const std::vector<double> offsets = data_.read(morph.offsets, "VEC3", 3);
      for (size_t i = 0; i < xyz.size(); ++i) xyz[i] += morph.weight * offsets[i];
    }
    for (size_t i = 0; i < xyz.size(); i += 3) {
      const Vec3d p = piece.transform.apply({xyz[i], xyz[i + 1], xyz[i + 2]});
      for (int axis = 0; axis < 3; ++axis) {
        if (const auto cause = whyNoCoordinate(p[axis]))
          positions.fail("vertex " + std::to_string(i / 3) + ": " + *cause);
      }
      file_.positions.push_back(p);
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
    if (piece.bringsVertices) addVertices(positions, piece);
    const std::vector<int> c =
        readCorners(piece.primitive["indices"], data_.count(positions), piece.firstVertex);
    const auto& [x, y, z] = piece.transform.axes;
    const bool mirrored = dot(cross(x, y), z) < 0;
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
  GltfData data_;
  std::map<int, Transform> worlds_;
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

MeshFile readGltf(std::string_view bytes, const ReadFile& readBeside) {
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
  const nlohmann::json root = parseJson(text);
  return GltfReader({&root, ""}, chunk, readBeside).read();
}

}  // namespace pleat
