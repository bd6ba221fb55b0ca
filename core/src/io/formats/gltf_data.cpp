#include "io/formats/gltf_data.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "io/text.hpp"

namespace pleat {
namespace {

constexpr int kMaxBytes = std::numeric_limits<int>::max();

int sizeOr(const Field& field, int absent) { return field ? field.integer(0, kMaxBytes) : absent; }

Scalar readComponentType(const Field& field) {
  constexpr int kFirst = 5120;
  constexpr std::array kTypes{Scalar::Int8,  Scalar::Uint8,  Scalar::Int16,  Scalar::Uint16,
                              Scalar::Int32, Scalar::Uint32, Scalar::Float32};
  return kTypes[field.integer(kFirst, kFirst + kTypes.size() - 1) - kFirst];
}

std::string fromBase64(std::string_view text, const Field& uri) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string bytes;
  unsigned bits = 0;
  int bitCount = 0;
  for (const char c : text.substr(0, text.find('='))) {
    const size_t digit = kDigits.find(c);
    if (digit == std::string_view::npos) uri.fail(quote({&c, 1}) + " is not a digit of base64");
    bits = bits << 6 | static_cast<unsigned>(digit);
    bitCount += 6;
    if (bitCount < 8) continue;
    bitCount -= 8;
    bytes += static_cast<char>(bits >> bitCount & 0xff);
  }
  return bytes;
}

/// "my%20cape.bin" is "my cape.bin".
std::string unescaped(std::string_view uri) {
  std::string path;
  for (size_t i = 0; i < uri.size(); ++i) {
    unsigned char code = 0;
    const char* digits = uri.data() + i + 1;
    const bool escape = uri[i] == '%' && i + 2 < uri.size() &&
                        std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
    path += escape ? static_cast<char>(code) : uri[i];
    if (escape) i += 2;
  }
  return path;
}

std::string load(const Field& uri, const ReadFile& readBeside) {
  constexpr std::string_view kBase64 = ";base64,";
  const std::string text = uri.text();
  if (text.starts_with("data:")) {
    const size_t mark = text.find(kBase64);
    if (mark == std::string::npos) uri.fail("embedded data must be in base64");
    return fromBase64(std::string_view(text).substr(mark + kBase64.size()), uri);
  }
  if (text.find("://") != std::string::npos)
    uri.fail("nothing is downloaded; put the buffer beside this file");
  Result<std::string> bytes = readBeside(unescaped(text));
  if (!bytes) uri.fail(bytes.error().message);
  return std::move(*bytes);
}

}  // namespace

Field referredTo(const Field& list, const Field& reference) {
  if (list.size() == 0) reference.fail("refers to " + list.path() + ", but the file has none");
  return list.item(reference.integer(0, static_cast<int>(list.size()) - 1));
}

std::string_view GltfData::buffer(const Field& reference) {
  const Field buffer = referredTo(root_["buffers"], reference);
  if (!buffer["uri"] && !chunk_.empty()) return chunk_;
  if (!loaded_.contains(buffer.path())) {
    loadedBytes_ += (loaded_[buffer.path()] = load(buffer["uri"], readBeside_)).size();
    if (loadedBytes_ > limits::kFileBytes) {
      buffer.fail("the buffers are larger than the limit of " + std::to_string(limits::kFileMegabytes) +
                  " MB");
    }
  }
  return loaded_[buffer.path()];
}

std::vector<double> GltfData::readView(const Field& source, Scalar type, int count, int width) {
  const Field view = referredTo(root_["bufferViews"], source["bufferView"]);
  const std::string_view whole = buffer(view["buffer"]);
  const std::uint64_t start = sizeOr(view["byteOffset"], 0);
  const std::uint64_t length = view["byteLength"].integer(0, kMaxBytes);
  if (start + length > whole.size()) {
    view.fail("ends at byte " + std::to_string(start + length) + " of a buffer that has " +
              std::to_string(whole.size()));
  }
  const std::uint64_t offset = sizeOr(source["byteOffset"], 0);
  const std::uint64_t packed = sizeOf(type) * width;
  const std::uint64_t stride = std::max<std::uint64_t>(sizeOr(view["byteStride"], 0), packed);
  if (count > 0 && offset + stride * (count - 1) + packed > length) {
    source.fail("reaches past the end of " + view.path());
  }
  std::vector<double> values;
  values.reserve(static_cast<size_t>(count) * width);
  for (int i = 0; i < count; ++i) {
    for (int k = 0; k < width; ++k)
      values.push_back(decode(whole.substr(start + offset + stride * i + sizeOf(type) * k), type));
  }
  return values;
}

int GltfData::count(const Field& reference) const {
  return referredTo(root_["accessors"], reference)["count"].integer(0, kMaxBytes);
}

std::vector<double> GltfData::read(const Field& reference, std::string_view type, int width) {
  const Field accessor = referredTo(root_["accessors"], reference);
  static_cast<void>(accessor["type"].choice({type}));
  const Scalar scalar = readComponentType(accessor["componentType"]);
  const int elements = accessor["count"].integer(0, accessor["bufferView"] ? kMaxBytes : limits::kVertices);
  std::vector<double> values = accessor["bufferView"] ? readView(accessor, scalar, elements, width)
                                                      : std::vector<double>(elements * width);

  if (const Field sparse = accessor["sparse"]) {
    const int changes = sparse["count"].integer(0, elements);
    const Field places = sparse["indices"];
    const std::vector<double> at = readView(places, readComponentType(places["componentType"]), changes, 1);
    const std::vector<double> changed = readView(sparse["values"], scalar, changes, width);
    for (int i = 0; i < changes; ++i) {
      if (!(at[i] >= 0 && at[i] < elements)) places.fail("there is no element " + exactDigits(at[i]));
      std::copy_n(changed.begin() + i * width, width, values.begin() + static_cast<int>(at[i]) * width);
    }
  }
  if (scalar != Scalar::Float32 && accessor["normalized"] && accessor["normalized"].boolean()) {
    const bool isSigned = scalar == Scalar::Int8 || scalar == Scalar::Int16 || scalar == Scalar::Int32;
    const double largest = std::ldexp(1, static_cast<int>(8 * sizeOf(scalar)) - (isSigned ? 1 : 0)) - 1;
    for (double& value : values) value = std::max(value / largest, -1.0);
  }
  return values;
}

}  // namespace pleat
