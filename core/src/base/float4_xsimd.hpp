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
using xsimd::sqrt;
using xsimd::zip_hi;
using xsimd::zip_lo;

}  // namespace pleat::lanes
