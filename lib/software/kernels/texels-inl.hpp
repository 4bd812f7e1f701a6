// The texel codec, on the kernels' vectors.
#if defined(TOUCHSTONE_SOFTWARE_TEXELS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_SOFTWARE_TEXELS_INL
#undef TOUCHSTONE_SOFTWARE_TEXELS_INL
#else
#define TOUCHSTONE_SOFTWARE_TEXELS_INL
#endif

#include <cmath>
#include <limits>

#include "core/invariant.hpp"
#include "program/textures/texel_value.hpp"
#include "software/kernels/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::software::HWY_NAMESPACE {

using program::Word;

namespace codec {
#include "program/arithmetic-inl.hpp"
#include "program/textures/texel_codec-inl.hpp"
#include "program/vector_lanes-inl.hpp"
}  // namespace codec

using Codec = codec::TexelCodec<codec::VectorLanes>;
using Words = Codec::W;
/// The words of texels, or the bits of their channels.
using Four = Codec::Four;

HWY_INLINE Words as_words(Ints value) { return hn::BitCast(du, value); }
HWY_INLINE Words as_words(Floats value) { return hn::BitCast(du, value); }
HWY_INLINE Ints as_ints(Words value) { return hn::BitCast(di, value); }
HWY_INLINE Floats as_float(Words value) { return hn::BitCast(df, value); }

/// Calls `action` with the format, and for the commonest lets the compiler know which it is.
template <typename Action>
HWY_INLINE void with_format(TexelFormat format, const Action& action) {
  if (has_fast_paths && format == TexelFormat::rgba8) return action(TexelFormat::rgba8);
  action(format);
}

/// What Codec::decode needs for a format.
inline const float* light_table(TexelFormat format) {
  return format == TexelFormat::srgba8 ? program::srgb_light().data() : nullptr;
}

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
