#include "io/exports/glb_writer.hpp"

#include <algorithm>
#include <cstdio>
#include <limits>
#include <nlohmann/json.hpp>
#include <utility>

#include "geometry/bounds.hpp"
#include "io/formats/binary.hpp"

namespace pleat {
namespace {

constexpr std::string_view kBeforeAccessors = R"(,"accessors":[)";

/// A run on its way to diverging may pass the largest float, and JSON has no infinity.
double asFloat(double number) {
  constexpr double kLargest = std::numeric_limits<float>::max();
  return static_cast<float>(std::clamp(number, -kLargest, kLargest));
}

std::string boundsOf(std::span<const double> low, std::span<const double> high) {
  return R"(,"min":)" + jsonFloats(low) + R"(,"max":)" + jsonFloats(high);
}

void appendVectors(std::string& bytes, std::span<const Vec3d> vectors) {
  for (const Vec3d& vector : vectors) {
    for (int axis = 0; axis < 3; ++axis) appendFloat32(bytes, asFloat(vector[axis]));
  }
}

}  // namespace

size_t JsonList::add(std::string_view item) {
  if (size_ > 0) text_ += ',';
  text_ += item;
  return size_++;
}

std::string jsonText(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string jsonFloats(std::span<const double> numbers) {
  std::string text = "[";
  for (const double number : numbers) {
    std::array<char, 32> digits{};
    text.append(digits.data(), std::snprintf(digits.data(), digits.size(), "%.9g,", asFloat(number)));
  }
  text.back() = ']';
  return text;
}

Accessors::Accessors(const Accessors* before) {
  if (!before) return;
  firstAccessor_ = before->accessors_.size();
  firstView_ = before->views_.size();
}

size_t Accessors::add(Kind kind, size_t count, int width, const std::string& bounds) {
  if (std::ranges::count(views_, kind) == 0) views_.push_back(kind);
  const size_t view = firstView_ + (std::ranges::find(views_, kind) - views_.begin());
  const std::string type = width == 1 ? "SCALAR" : "VEC" + std::to_string(width);
  // OpenGL's numbers for an unsigned int and a float.
  const char* component = kind == kIndices ? "5125" : "5126";
  return firstAccessor_ +
         accessors_.add(R"({"bufferView":)" + std::to_string(view) + R"(,"byteOffset":)" +
                        std::to_string(bytes_[kind].size()) + R"(,"componentType":)" + component +
                        R"(,"count":)" + std::to_string(count) + R"(,"type":")" + type + '"' + bounds + '}');
}

size_t Accessors::addPositions(std::span<const Vec3d> points) {
  Bounds bounds;
  for (const Vec3d& point : points) bounds.add(point);
  const auto [low, high] = bounds;
  const size_t accessor = add(kVectors, points.size(), 3,
                              boundsOf(std::array{low.x, low.y, low.z}, std::array{high.x, high.y, high.z}));
  appendVectors(bytes_[kVectors], points);
  return accessor;
}

size_t Accessors::addNormals(std::span<const Vec3d> normals) {
  const size_t accessor = add(kVectors, normals.size(), 3);
  appendVectors(bytes_[kVectors], normals);
  return accessor;
}

size_t Accessors::addUvs(std::span<const Uv> uvs) {
  const size_t accessor = add(kUvs, uvs.size(), 2);
  for (const auto& [u, v] : uvs) {
    appendFloat32(bytes_[kUvs], u);
    appendFloat32(bytes_[kUvs], 1 - v);  // Here the origin is the top of the image.
  }
  return accessor;
}

size_t Accessors::addIndices(std::span<const Triangle> triangles) {
  const size_t accessor = add(kIndices, 3 * triangles.size(), 1);
  for (const Triangle& triangle : triangles) {
    for (const int corner : triangle) appendUint32(bytes_[kIndices], corner);
  }
  return accessor;
}

size_t Accessors::addTimes(std::span<const double> times) {
  const size_t accessor = add(kKeys, times.size(), 1, boundsOf(times.first(1), times.last(1)));
  for (const double time : times) appendFloat32(bytes_[kKeys], time);
  return accessor;
}

size_t Accessors::addKeys(std::span<const double> numbers, int width) {
  const size_t accessor = add(kKeys, numbers.size() / width, width);
  for (const double number : numbers) appendFloat32(bytes_[kKeys], asFloat(number));
  return accessor;
}

size_t Accessors::byteCount() const {
  size_t count = accessors_.text().size();
  for (const std::string& bytes : bytes_) count += bytes.size();
  return count;
}

GlbFile::GlbFile(std::string members, const Accessors& lasting, Accessors latest)
    : members_(std::move(members)), lasting_(lasting), latest_(std::move(latest)) {
  // The targets are OpenGL's numbers for attributes and for indices.
  constexpr std::array kUses{R"(,"byteStride":12,"target":34962})", R"(,"byteStride":8,"target":34962})",
                             R"(,"target":34963})", "}"};
  JsonList views;
  size_t bufferBytes = 0;
  for (const Accessors* accessors : {&lasting_, &std::as_const(latest_)}) {
    for (const Accessors::Kind kind : accessors->views_) {
      const size_t length = accessors->bytes_[kind].size();
      views.add(R"({"buffer":0,"byteOffset":)" + std::to_string(bufferBytes) + R"(,"byteLength":)" +
                std::to_string(length) + kUses[kind]);
      bufferBytes += length;
    }
  }
  const std::string opening = R"({"asset":{"version":"2.0","generator":"Pleat"},)";
  if (latest_.accessors_.size() > 0) end_ = ',' + latest_.accessors_.text();
  end_ += R"(],"bufferViews":[)" + views.text() + R"(],"buffers":[{"byteLength":)" +
          std::to_string(bufferBytes) + "}]}";
  size_t textBytes = opening.size() + members_.size() + kBeforeAccessors.size() +
                     lasting_.accessors_.text().size() + end_.size();
  for (; textBytes % 4 != 0; ++textBytes) end_ += ' ';
  appendUint32(end_, bufferBytes);
  end_.append("BIN\0", 4);

  start_ = "glTF";
  appendUint32(start_, 2);
  appendUint32(start_, 12 + 8 + textBytes + 8 + bufferBytes);
  appendUint32(start_, textBytes);
  start_ += "JSON" + opening;
}

std::vector<std::string_view> GlbFile::parts() const {
  std::vector<std::string_view> parts{start_, members_, kBeforeAccessors, lasting_.accessors_.text(), end_};
  for (const Accessors* accessors : {&lasting_, &latest_}) {
    for (const Accessors::Kind kind : accessors->views_) parts.emplace_back(accessors->bytes_[kind]);
  }
  return parts;
}

}  // namespace pleat
