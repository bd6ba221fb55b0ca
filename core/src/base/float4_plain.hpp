// Float4's lanes in plain C++, under xsimd's names, for processors that it does not know. Include float4.hpp
// instead.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

namespace pleat::lanes {

template <class T>
struct Four {
  explicit Four(T all) : at{all, all, all, all} {}
  Four(T a, T b, T c, T d) : at{a, b, c, d} {}

  [[nodiscard]] unsigned mask() const {
    return (at[0] ? 1U : 0U) | (at[1] ? 2U : 0U) | (at[2] ? 4U : 0U) | (at[3] ? 8U : 0U);
  }

  std::array<T, 4> at;
};

using Floats = Four<float>;
using Bools = Four<bool>;

template <class Operation, class... T>
auto each(Operation operation, const Four<T>&... arguments) {
  return Four(operation(arguments.at[0]...), operation(arguments.at[1]...), operation(arguments.at[2]...),
              operation(arguments.at[3]...));
}

inline Floats operator+(const Floats& a, const Floats& b) { return each(std::plus{}, a, b); }
inline Floats operator-(const Floats& a, const Floats& b) { return each(std::minus{}, a, b); }
inline Floats operator*(const Floats& a, const Floats& b) { return each(std::multiplies{}, a, b); }
inline Floats divide(const Floats& a, const Floats& b) { return each(std::divides{}, a, b); }
inline Bools operator<(const Floats& a, const Floats& b) { return each(std::less{}, a, b); }
inline Bools operator<=(const Floats& a, const Floats& b) { return each(std::less_equal{}, a, b); }
inline Bools operator==(const Floats& a, const Floats& b) { return each(std::equal_to{}, a, b); }
inline Bools operator&(const Bools& a, const Bools& b) { return each(std::logical_and{}, a, b); }
inline Bools operator|(const Bools& a, const Bools& b) { return each(std::logical_or{}, a, b); }

inline Floats min(const Floats& a, const Floats& b) {
  return each([](float p, float q) { return std::min(p, q); }, a, b);
}
inline Floats max(const Floats& a, const Floats& b) {
  return each([](float p, float q) { return std::max(p, q); }, a, b);
}
inline Floats abs(const Floats& a) {
  return each([](float p) { return std::abs(p); }, a);
}
inline Floats root(const Floats& a) {
  return each([](float p) { return std::sqrt(p); }, a);
}
inline Floats select(const Bools& mask, const Floats& a, const Floats& b) {
  return each([](bool set, float p, float q) { return set ? p : q; }, mask, a, b);
}
inline Floats zip_lo(const Floats& a, const Floats& b) { return {a.at[0], b.at[0], a.at[1], b.at[1]}; }
inline Floats zip_hi(const Floats& a, const Floats& b) { return {a.at[2], b.at[2], a.at[3], b.at[3]}; }

}  // namespace pleat::lanes
