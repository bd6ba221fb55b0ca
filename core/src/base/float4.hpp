// Four floats, computed at once. Every operation rounds as its scalar twin does, so SSE, NEON, WebAssembly
// and the plain fallback give the same bits.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#if defined(PLEAT_PLAIN_LANES)
#include "base/float4_plain.hpp"
#else
#include "base/float4_xsimd.hpp"
#endif

namespace pleat {

/// The outcome of four comparisons.
class Mask4 {
 public:
  Mask4() : lanes_(false) {}
  explicit Mask4(const lanes::Bools& lanes) : lanes_(lanes) {}

  friend Mask4 operator&(Mask4 a, Mask4 b) { return Mask4(a.lanes_ & b.lanes_); }
  friend Mask4 operator|(Mask4 a, Mask4 b) { return Mask4(a.lanes_ | b.lanes_); }

  /// Bit k is lane k.
  [[nodiscard]] unsigned bits() const { return static_cast<unsigned>(lanes_.mask()); }
  [[nodiscard]] bool any() const { return bits() != 0; }
  [[nodiscard]] const lanes::Bools& raw() const { return lanes_; }

 private:
  lanes::Bools lanes_;
};

constexpr unsigned kAllLanes = 0b1111;

class Float4 {
 public:
  Float4() : lanes_(0.0F) {}
  Float4(float all) : lanes_(all) {}
  Float4(float a, float b, float c, float d) : lanes_(a, b, c, d) {}
  explicit Float4(const lanes::Floats& lanes) : lanes_(lanes) {}

  float operator[](int lane) const {
    float value = 0;
    std::memcpy(&value, reinterpret_cast<const char*>(&lanes_) + lane * sizeof(float), sizeof(float));
    return value;
  }
  void set(int lane, float value) {
    std::memcpy(reinterpret_cast<char*>(&lanes_) + lane * sizeof(float), &value, sizeof(float));
  }

  friend Float4 operator+(Float4 a, Float4 b) { return Float4(a.lanes_ + b.lanes_); }
  friend Float4 operator-(Float4 a, Float4 b) { return Float4(a.lanes_ - b.lanes_); }
  friend Float4 operator*(Float4 a, Float4 b) { return Float4(a.lanes_ * b.lanes_); }
  friend Float4 operator/(Float4 a, Float4 b) { return Float4(lanes::divide(a.lanes_, b.lanes_)); }
  friend Float4 operator-(Float4 a) { return Float4(0.0F) - a; }
  Float4& operator+=(Float4 b) { return *this = *this + b; }
  Float4& operator-=(Float4 b) { return *this = *this - b; }

  friend Mask4 operator<(Float4 a, Float4 b) { return Mask4(a.lanes_ < b.lanes_); }
  friend Mask4 operator>(Float4 a, Float4 b) { return b < a; }
  friend Mask4 operator<=(Float4 a, Float4 b) { return Mask4(a.lanes_ <= b.lanes_); }
  friend Mask4 operator==(Float4 a, Float4 b) { return Mask4(a.lanes_ == b.lanes_); }

  friend Float4 min(Float4 a, Float4 b) { return Float4(lanes::min(a.lanes_, b.lanes_)); }
  friend Float4 max(Float4 a, Float4 b) { return Float4(lanes::max(a.lanes_, b.lanes_)); }
  friend Float4 abs(Float4 a) { return Float4(lanes::abs(a.lanes_)); }
  friend Float4 sqrt(Float4 a) { return Float4(lanes::root(a.lanes_)); }
  friend Float4 select(Mask4 mask, Float4 ifSet, Float4 ifClear);

  /// Lane k of result j is lane j of argument k.
  friend std::array<Float4, 4> transpose(Float4 a, Float4 b, Float4 c, Float4 d) {
    const lanes::Floats lowAc = lanes::zip_lo(a.lanes_, c.lanes_);
    const lanes::Floats lowBd = lanes::zip_lo(b.lanes_, d.lanes_);
    const lanes::Floats highAc = lanes::zip_hi(a.lanes_, c.lanes_);
    const lanes::Floats highBd = lanes::zip_hi(b.lanes_, d.lanes_);
    return {Float4(lanes::zip_lo(lowAc, lowBd)), Float4(lanes::zip_hi(lowAc, lowBd)),
            Float4(lanes::zip_lo(highAc, highBd)), Float4(lanes::zip_hi(highAc, highBd))};
  }

 private:
  lanes::Floats lanes_;
};

inline Float4 select(Mask4 mask, Float4 ifSet, Float4 ifClear) {
  return Float4(lanes::select(mask.raw(), ifSet.lanes_, ifClear.lanes_));
}

/// So that a kernel written for Float4 also compiles for one number.
inline double select(bool condition, double ifTrue, double ifFalse) { return condition ? ifTrue : ifFalse; }

}  // namespace pleat
