#include "software/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "software/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "software/kernels/binning-inl.hpp"
#include "software/kernels/tile-inl.hpp"

namespace touchstone::software::HWY_NAMESPACE {

Kernels target_kernels() { return {bin_chunk, draw_tile, paste_tile, store_tile, read_texels}; }

}  // namespace touchstone::software::HWY_NAMESPACE

#if HWY_ONCE
namespace touchstone::software {

Kernels kernels_for(SimdTarget target) {
  return TOUCHSTONE_SIMD_VERSIONS(target_kernels)[target]();
}

}  // namespace touchstone::software
#endif
