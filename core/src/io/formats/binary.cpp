#include "io/formats/binary.hpp"

#include <array>

namespace pleat {

size_t sizeOf(Scalar type) {
  constexpr std::array<size_t, 10> kSizes{1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
  return kSizes[static_cast<size_t>(type)];
}

double decode(std::string_view bytes, Scalar type, std::endian order) {
  const size_t size = sizeOf(type);
  std::uint64_t bits = 0;
  for (size_t i = 0; i < size; ++i) {
    bits = bits << 8 | static_cast<unsigned char>(bytes[order == std::endian::big ? i : size - 1 - i]);
  }
  switch (type) {
    case Scalar::Int8:
      return static_cast<std::int8_t>(bits);
    case Scalar::Int16:
      return static_cast<std::int16_t>(bits);
    case Scalar::Int32:
      return static_cast<std::int32_t>(bits);
    case Scalar::Int64:
      return static_cast<double>(static_cast<std::int64_t>(bits));
    case Scalar::Float32:
      return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    case Scalar::Float64:
      return std::bit_cast<double>(bits);
    default:
      return static_cast<double>(bits);
  }
}

void appendUint32(std::string& bytes, size_t value) {
  std::array<char, 4> word{};
  for (size_t i = 0; i < word.size(); ++i) word[i] = static_cast<char>(value >> 8 * i & 0xff);
  bytes.append(word.data(), word.size());
}

void appendFloat32(std::string& bytes, double value) {
  appendUint32(bytes, std::bit_cast<std::uint32_t>(static_cast<float>(value)));
}

}  // namespace pleat
