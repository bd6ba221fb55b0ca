// A glTF document, written as text and bytes as it grows. A tree of JSON values would take ten times the
// memory, and would have to be printed again each time that the file is saved.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "geometry/uv_map.hpp"

namespace pleat {

/// The items of a JSON list, without its brackets.
class JsonList {
 public:
  /// Returns the item's number.
  size_t add(std::string_view item);
  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
  size_t size_ = 0;
};

std::string jsonText(const std::string& text);
/// A list, with the digits that floats need.
std::string jsonFloats(std::span<const double> numbers);

/// One view of the buffer for each kind of data, and the accessors into them.
class Accessors {
 public:
  /// Those of `before` are in the same file, and have the lower numbers.
  explicit Accessors(const Accessors* before = nullptr);

  // Each returns the number of a new accessor.
  size_t addPositions(std::span<const Vec3d> points);
  size_t addNormals(std::span<const Vec3d> normals);
  size_t addUvs(std::span<const Uv> uvs);
  size_t addIndices(std::span<const Triangle> triangles);
  size_t addTimes(std::span<const double> times);
  /// The output of an animation's sampler, whose elements have `width` numbers.
  size_t addKeys(std::span<const double> numbers, int width);

  [[nodiscard]] size_t byteCount() const;

 private:
  friend class GlbFile;
  enum Kind : std::uint8_t { kVectors, kUvs, kIndices, kKeys, kKinds };

  /// Of `count` elements, whose bytes are to be added next.
  size_t add(Kind kind, size_t count, int width, const std::string& bounds = "");

  size_t firstAccessor_ = 0;
  size_t firstView_ = 0;
  JsonList accessors_;
  std::array<std::string, kKinds> bytes_;
  std::vector<Kind> views_;  // In the order of their first use.
};

/// The bytes of a GLB file, in parts. It does not copy the accessors, which must outlive it.
class GlbFile {
 public:
  /// `members` is the JSON of all but the asset, the buffer, its views and the accessors.
  GlbFile(std::string members, const Accessors& lasting, Accessors latest);

  [[nodiscard]] std::vector<std::string_view> parts() const;

 private:
  std::string members_;
  const Accessors& lasting_;
  Accessors latest_;
  std::string start_, end_;  // What goes before and after the members and the accessors, up to the buffer.
};

}  // namespace pleat
