// The numbers of a glTF file: its buffers, their views, and the accessors that read them.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "io/formats/binary.hpp"
#include "io/formats/readers.hpp"

namespace pleat {

/// The item of `list` whose number is in `reference`.
Field referredTo(const Field& list, const Field& reference);

class GltfData {
 public:
  /// `chunk` is the binary part of a GLB file, or empty.
  GltfData(Field root, std::string_view chunk, const ReadFile& readBeside)
      : root_(std::move(root)), chunk_(chunk), readBeside_(readBeside) {}

  /// How many elements the accessor has. It reads no data.
  [[nodiscard]] int count(const Field& reference) const;

  /// All components of an accessor, which must have `type`, of `width` components.
  std::vector<double> read(const Field& reference, std::string_view type, int width);

 private:
  std::string_view buffer(const Field& reference);
  /// From `source`, which has a `bufferView` and perhaps a `byteOffset`.
  std::vector<double> readView(const Field& source, Scalar type, int count, int width);

  Field root_;
  std::string_view chunk_;
  const ReadFile& readBeside_;
  std::map<std::string, std::string> loaded_;  // By the buffer's place in the file.
  size_t loadedBytes_ = 0;
};

}  // namespace pleat
