// glTF 2.0 and GLB: the triangles of the default scene, each where its node puts it.
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

#include "app/formats/gltf_data.hpp"
#include "app/json_text.hpp"
#include "app/text.hpp"
#include "geometry/quaternion.hpp"

namespace pleat {
namespace {

constexpr Range kAnyNumber{-1e30, 1e30};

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

/// From 16 numbers, column by column. It may scale and shear.
Transform fromMatrix(std::span<const double> m) {
  return {{{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}}, {m[12], m[13], m[14]}};
}

std::vector<double> readNumbers(const Field& list, size_t count) {
  list.requireList(count, "a list of " + std::to_string(count) + " numbers");
  std::vector<double> numbers;
  for (const Field& item : list.items()) numbers.push_back(item.number(kAnyNumber));
  return numbers;
}

Transform readLocalTransform(const Field& node) {
  if (node["matrix"]) return fromMatrix(readNumbers(node["matrix"], 16));
  Transform transform;
  if (node["rotation"]) {
    const std::vector<double> q = readNumbers(node["rotation"], 4);
    const std::optional<Transform> turn = fromQuaternion({q[0], q[1], q[2], q[3]});
    if (!turn) node["rotation"].fail("must not be zero");
    transform = *turn;
  }
  const Vec3d scale = node["scale"] ? node["scale"].vector(kAnyNumber) : Vec3d{1, 1, 1};
  for (int axis = 0; axis < 3; ++axis) transform.axes[axis] = transform.axes[axis] * scale[axis];
  if (node["translation"]) transform.translation = node["translation"].vector(kAnyNumber);
  return transform;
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
    for (const Piece& piece : pieces_) addPiece(piece);
    if (skipped_ > 0) {
      file_.notes.push_back("left out " + counted(skipped_, "primitive", "primitives") +
                            " without triangles");
    }
    return std::move(file_);
  }

 private:
  /// One primitive, as one node shows it.
  struct Piece {
    Field primitive;
    Transform transform;
    int mode;
    int firstVertex;
    bool bringsVertices;  // Or shares them with an earlier primitive of its node.
  };

  void checkSupport() const {
    const Field version = root_["asset"]["version"];
    if (!version.text().starts_with("2.")) version.fail("only glTF 2 is supported");
    for (const Field& extension : root_["extensionsRequired"].items()) {
      const std::string name = extension.text();
      if (name.ends_with("_compression") || name == "EXT_mesh_gpu_instancing") {
        extension.fail(quote(name) + " is not supported; export the mesh without it");
      }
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
    std::vector<std::pair<int, Transform>> waiting;
    for (const int root : rootNodes()) waiting.emplace_back(root, Transform{});
    std::ranges::reverse(waiting);
    while (!waiting.empty()) {
      const auto [number, parent] = waiting.back();
      waiting.pop_back();
      const Field node = nodes_.item(number);
      const Transform world = parent * readLocalTransform(node);
      if (!worlds_.emplace(number, world).second) node.fail("is in the scene twice, or is its own ancestor");
      if (node["mesh"]) shown_.push_back(number);
      const std::vector<Field> children = node["children"].items();
      for (size_t i = children.size(); i-- > 0;) waiting.emplace_back(nodeNumber(children[i]), world);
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
    std::map<double, int> firstVertexOfAccessor;
    for (const Field& primitive : referredTo(root_["meshes"], node["mesh"])["primitives"].items()) {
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
      const auto [first, isNew] =
          firstVertexOfAccessor.emplace(positions.number(kAnyNumber), static_cast<int>(vertexCount_));
      if (isNew) vertexCount_ += vertices;
      triangleCount_ += mode == kTriangles ? corners / 3 : std::max(corners - 2, 0);
      if (const auto cause = whyTooMany(vertexCount_, triangleCount_)) node.fail(*cause);
      pieces_.push_back({primitive, transform, mode, first->second, isNew});
    }
  }

  void addVertices(const Field& positions, const Transform& transform) {
    const std::vector<double> xyz = data_.read(positions, "VEC3", 3);
    for (size_t i = 0; i < xyz.size(); i += 3) {
      const Vec3d p = transform.apply({xyz[i], xyz[i + 1], xyz[i + 2]});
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

  void addPiece(const Piece& piece) {
    const Field positions = piece.primitive["attributes"]["POSITION"];
    if (piece.bringsVertices) addVertices(positions, piece.transform);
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

  Field root_;
  Field nodes_;
  GltfData data_;
  std::map<int, Transform> worlds_;
  std::vector<int> shown_;
  std::vector<Piece> pieces_;
  double vertexCount_ = 0;
  double triangleCount_ = 0;
  int skipped_ = 0;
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
