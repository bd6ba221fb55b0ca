#include "app/exports/animation.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "app/formats/binary.hpp"
#include "app/limits.hpp"
#include "app/text.hpp"
#include "geometry/bounds.hpp"

namespace pleat {
namespace {

using nlohmann::json;
using Points = std::vector<Vec3d>;

// The format's numbers, which are OpenGL's.
constexpr int kUnsignedInt = 5125;
constexpr int kFloat = 5126;
constexpr int kAttributes = 34962;
constexpr int kIndices = 34963;
enum Mode : std::uint8_t { kPoints = 0, kLines = 1, kTriangles = 4 };

/// A glTF document and its one buffer. Each `add` of data returns the number of an accessor.
class Document {
 public:
  size_t append(const char* list, json item) {
    root_[list].push_back(std::move(item));
    return root_[list].size() - 1;
  }

  size_t addPoints(const Points& points) {
    Bounds bounds;
    for (const Vec3d& p : points) {
      bounds.add(Vec3d{static_cast<float>(p.x), static_cast<float>(p.y), static_cast<float>(p.z)});
      for (int axis = 0; axis < 3; ++axis) appendFloat32(buffer_, p[axis]);
    }
    json accessor = accessorOf(closeView(kAttributes), "VEC3", kFloat, points.size());
    accessor["min"] = {bounds.low.x, bounds.low.y, bounds.low.z};
    accessor["max"] = {bounds.high.x, bounds.high.y, bounds.high.z};
    return append("accessors", std::move(accessor));
  }

  size_t addUvs(std::span<const std::array<double, 2>> uvs) {
    for (const auto& [u, v] : uvs) {
      appendFloat32(buffer_, u);
      appendFloat32(buffer_, 1 - v);  // Here the origin is the top of the image.
    }
    return append("accessors", accessorOf(closeView(kAttributes), "VEC2", kFloat, uvs.size()));
  }

  template <size_t N>
  size_t addIndices(const std::vector<std::array<int, N>>& elements) {
    for (const auto& element : elements) {
      for (const int corner : element) appendUint32(buffer_, corner);
    }
    return append("accessors", accessorOf(closeView(kIndices), "SCALAR", kUnsignedInt, N * elements.size()));
  }

  size_t addTimes(std::span<const double> times) {
    for (const double time : times) appendFloat32(buffer_, time);
    json accessor = accessorOf(closeView(), "SCALAR", kFloat, times.size());
    accessor["min"][0] = static_cast<float>(times.front());
    accessor["max"][0] = static_cast<float>(times.back());
    return append("accessors", std::move(accessor));
  }

  /// For each frame, the weight of every target: 1 for its own, and 0 for the rest.
  size_t addWeights(size_t frames) {
    for (size_t frame = 0; frame < frames; ++frame) {
      for (size_t target = 1; target < frames; ++target) appendFloat32(buffer_, target == frame ? 1 : 0);
    }
    return append("accessors", accessorOf(closeView(), "SCALAR", kFloat, frames * (frames - 1)));
  }

  std::string asGlb() {
    root_["asset"] = {{"version", "2.0"}, {"generator", "Pleat"}};
    root_["scene"] = 0;
    append("buffers", {{"byteLength", buffer_.size()}});
    std::string text = root_.dump(-1, ' ', false, json::error_handler_t::replace);
    text.resize((text.size() + 3) / 4 * 4, ' ');

    std::string file = "glTF";
    appendUint32(file, 2);
    appendUint32(file, 12 + 8 + text.size() + 8 + buffer_.size());
    appendUint32(file, text.size());
    file += "JSON" + text;
    appendUint32(file, buffer_.size());
    file.append("BIN\0", 4).append(buffer_);
    return file;
  }

 private:
  static json accessorOf(size_t view, const char* type, int componentType, size_t count) {
    return {{"bufferView", view}, {"type", type}, {"componentType", componentType}, {"count", count}};
  }

  /// A view of the bytes added since the last one.
  size_t closeView(int target = 0) {
    json view{{"buffer", 0}, {"byteOffset", viewed_}, {"byteLength", buffer_.size() - viewed_}};
    if (target != 0) view["target"] = target;
    viewed_ = buffer_.size();
    return append("bufferViews", std::move(view));
  }

  json root_;
  std::string buffer_;
  size_t viewed_ = 0;
};

/// Smooth across welded seams.
Points normalsOf(const Body& body, const Points& x) {
  Points sums(body.particleCount);
  const auto sumAt = [&](int vertex) -> Vec3d& {
    return sums[body.particleOfVertex[vertex] - body.firstParticle];
  };
  for (const Triangle& face : body.faces) {
    for (const int corner : face) sumAt(corner) += cross(x[face[1]] - x[face[0]], x[face[2]] - x[face[0]]);
  }
  Points normals;
  for (int v = 0; v < std::ssize(x); ++v) {
    const double length = norm(sumAt(v));
    normals.push_back(std::isnormal(length) ? sumAt(v) / length : Vec3d{0, 1, 0});
  }
  return normals;
}

Points minus(Points points, const Points& start) {
  for (size_t i = 0; i < points.size(); ++i) points[i] -= start[i];
  return points;
}

json materialOf(const Body& body) {
  json color = json::array();
  for (const int shift : {16, 8, 0}) {
    const double encoded = (body.color.value_or(0xd0d0d0) >> shift & 0xff) / 255.0;  // As sRGB.
    color.push_back(encoded <= 0.04045 ? encoded / 12.92
                                       : std::min(std::pow((encoded + 0.055) / 1.055, 2.4), 1.0));
  }
  color.push_back(1);
  return {{"name", body.name},
          {"doubleSided", true},
          {"pbrMetallicRoughness", {{"baseColorFactor", color}, {"metallicFactor", 0}}}};
}

json primitiveOf(const Body& body, size_t firstVertex, std::span<const std::vector<float>> frames,
                 Document& document) {
  const auto pointsIn = [&](const std::vector<float>& frame) {
    Points points;
    for (size_t v = firstVertex; v < firstVertex + body.particleOfVertex.size(); ++v)
      points.push_back({frame[3 * v], frame[3 * v + 1], frame[3 * v + 2]});
    return points;
  };
  // Without normals a surface is shaded flat, which suits the edges of a rigid body.
  const bool smooth = !body.faces.empty() && (!body.rigid || body.rigid->sphereRadius);
  const Points start = pointsIn(frames.front());
  const Points startNormals = normalsOf(body, start);

  json primitive{{"mode", !body.faces.empty()   ? kTriangles
                          : !body.lines.empty() ? kLines
                                                : kPoints},
                 {"material", document.append("materials", materialOf(body))}};
  primitive["attributes"]["POSITION"] = document.addPoints(start);
  if (smooth) primitive["attributes"]["NORMAL"] = document.addPoints(startNormals);
  if (!body.uvs.empty()) primitive["attributes"]["TEXCOORD_0"] = document.addUvs(body.uvs);
  if (primitive["mode"] == kTriangles) primitive["indices"] = document.addIndices(body.faces);
  if (primitive["mode"] == kLines) primitive["indices"] = document.addIndices(body.lines);
  for (const std::vector<float>& frame : frames.subspan(1)) {
    const Points points = pointsIn(frame);
    json target{{"POSITION", document.addPoints(minus(points, start))}};
    if (smooth) target["NORMAL"] = document.addPoints(minus(normalsOf(body, points), startNormals));
    primitive["targets"].push_back(std::move(target));
  }
  return primitive;
}

}  // namespace

std::optional<std::string> Animation::whyTooLong(const Model& model, int frames) {
  constexpr double kBytesPerVertex = 24;
  constexpr double kBytesPerBody = 600;  // Of JSON.
  double bytes = 0;
  for (const Body& body : model.bodies)
    bytes += kBytesPerBody + kBytesPerVertex * static_cast<double>(body.particleOfVertex.size());
  const double most =
      std::min<double>(limits::kGltfFrames, std::floor(limits::kGltfMegabytes * 0x1p20 / bytes));
  if (frames <= most) return std::nullopt;
  return "a glTF file can hold " + brief(most) + " frames of this scene, not " + std::to_string(frames);
}

void Animation::add(int frame, std::span<const double> positions) {
  times_.push_back(frame / model_.fps);
  std::vector<float>& floats = frames_.emplace_back();
  floats.reserve(positions.size());
  for (const double coordinate : positions) floats.push_back(static_cast<float>(coordinate));
}

std::string Animation::asGlb() const {
  Document document;
  json scene{{"name", model_.name}};
  json animation{{"name", "simulation"}};
  size_t firstVertex = 0;
  for (const Body& body : model_.bodies) {
    json mesh{{"name", body.name}};
    mesh["primitives"].push_back(primitiveOf(body, firstVertex, frames_, document));
    const size_t node =
        document.append("nodes", {{"name", body.name}, {"mesh", document.append("meshes", mesh)}});
    scene["nodes"].push_back(node);
    animation["channels"].push_back({{"sampler", 0}, {"target", {{"node", node}, {"path", "weights"}}}});
    firstVertex += body.particleOfVertex.size();
  }
  document.append("scenes", scene);
  if (times_.size() > 1) {
    const size_t times = document.addTimes(times_);
    animation["samplers"].push_back({{"input", times}, {"output", document.addWeights(times_.size())}});
    document.append("animations", animation);
  }
  return document.asGlb();
}

}  // namespace pleat
