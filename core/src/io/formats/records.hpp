// STL, PLY and Gmsh each come as text and as binary. This reads either, so that each needs one reader.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/vec3.hpp"
#include "io/formats/binary.hpp"
#include "io/statements.hpp"

namespace pleat {

/// A file of lines of text and records of numbers. Faults name the line or, in a binary file, the byte.
class Records {
 public:
  explicit Records(std::string_view bytes)
      : size_(bytes.size()), lines_(bytes, Statements::Backslash::Text) {}

  /// The words of the next line that has any; none at the end of the file.
  const Words& line();

  /// From here on a record is packed bytes, and not a line.
  void setBinary(std::endian order) { order_ = order; }
  [[nodiscard]] bool isBinary() const { return order_.has_value(); }

  /// For records that are longer than a polygon.
  void allowWords(size_t most) { lines_.allowWords(most); }

  /// Starts a record. All of the one before must have been read.
  void begin();
  /// Starts a record whose first `count` words have been read from `line`.
  void resumeAfter(size_t count) { next_ = count; }
  /// Whether a record of text has numbers left.
  [[nodiscard]] bool hasMore() const { return next_ < words_.size(); }
  /// Refuses numbers that are left over.
  void end() const;

  /// `type` is how a binary file holds it.
  double number(Scalar type);
  /// A whole number from 0 to `most`, which the message calls `what`.
  int whole(Scalar type, int most, std::string_view what);
  double coordinate(Scalar type);
  Vec3d position(Scalar type);
  void skipBytes(size_t count);

  [[noreturn]] void fail(const std::string& cause) const;
  void failIf(const std::optional<std::string>& cause) const;

 private:
  size_t size_;
  Statements lines_;
  Words words_;
  size_t next_ = 0;
  size_t byte_ = 0;  // Where the latest thing read starts.
  std::optional<std::endian> order_;
};

}  // namespace pleat
