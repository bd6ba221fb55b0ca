#include "io/formats/records.hpp"

#include <cmath>

#include "io/formats/readers.hpp"
#include "io/text.hpp"

namespace pleat {
namespace {

constexpr auto kCutShort = "the file ends early; it may have been cut short";

}  // namespace

const Words& Records::line() {
  byte_ = size_ - lines_.rest().size();
  while (lines_.next(words_) && words_.empty()) continue;
  next_ = words_.size();
  return words_;
}

void Records::begin() {
  if (order_) return;
  end();
  if (line().empty()) fail(kCutShort);
  next_ = 0;
}

void Records::end() const {
  if (hasMore()) fail(quote(words_[next_]) + " is more than this line should hold");
}

double Records::number(Scalar type) {
  if (order_) {
    const std::string_view bytes = lines_.rest();
    skipBytes(sizeOf(type));
    return decode(bytes, type, *order_);
  }
  if (!hasMore()) fail("the line has too few numbers");
  const std::string_view word = words_[next_++];
  const std::optional<double> number = parse<double>(word);
  if (!number) fail(quote(word) + " is not a number" + adviceOnCommas(word));
  return *number;
}

int Records::whole(Scalar type, int most, std::string_view what) {
  const double value = number(type);
  if (value != std::floor(value) || value < 0 || value > most) {
    fail(std::string(what) + " must be a whole number from 0 to " + std::to_string(most) + ", not " +
         exactDigits(value));
  }
  return static_cast<int>(value);
}

double Records::coordinate(Scalar type) {
  const double value = number(type);
  failIf(whyNoCoordinate(value));
  return value;
}

Vec3d Records::position(Scalar type) {
  Vec3d position;
  for (int axis = 0; axis < 3; ++axis) position[axis] = coordinate(type);
  return position;
}

void Records::skipBytes(size_t count) {
  byte_ = size_ - lines_.rest().size();
  if (lines_.rest().size() < count) fail(kCutShort);
  lines_.skip(count);
}

void Records::fail(const std::string& cause) const {
  if (order_) throw Fault("byte " + std::to_string(byte_), cause);
  throw LineFault(std::max(lines_.line(), 1), cause);
}

void Records::failIf(const std::optional<std::string>& cause) const {
  if (cause) fail(*cause);
}

}  // namespace pleat
