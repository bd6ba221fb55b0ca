// Float4's lanes in one SIMD register. Include float4.hpp instead.
#pragma once

#include <xsimd/xsimd.hpp>

namespace pleat::lanes {

using Floats = xsimd::make_sized_batch_t<float, 4>;
using Bools = Floats::batch_bool_type;

using xsimd::abs;
using xsimd::max;
using xsimd::min;
using xsimd::select;
using xsimd::zip_hi;
using xsimd::zip_lo;

// On Arm, xsimd refines estimates for these two, which do not round correctly.
#if XSIMD_WITH_NEON64
inline Floats divide(const Floats& a, const Floats& b) { return vdivq_f32(a, b); }
inline Floats root(const Floats& a) { return vsqrtq_f32(a); }
#else
inline Floats divide(const Floats& a, const Floats& b) { return a / b; }
inline Floats root(const Floats& a) { return xsimd::sqrt(a); }
#endif

}  // namespace pleat::lanes
