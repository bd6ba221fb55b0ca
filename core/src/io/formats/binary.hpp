// Numbers as binary files hold them.
#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

namespace pleat {

enum class Scalar : std::uint8_t {
  Int8,
  Uint8,
  Int16,
  Uint16,
  Int32,
  Uint32,
  Int64,
  Uint64,
  Float32,
  Float64
};

size_t sizeOf(Scalar type);

/// The number that `bytes` starts with. They must be long enough.
double decode(std::string_view bytes, Scalar type, std::endian order = std::endian::little);

/// Appends four bytes, lowest first.
void appendUint32(std::string& bytes, size_t value);
void appendFloat32(std::string& bytes, double value);

}  // namespace pleat
