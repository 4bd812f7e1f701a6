// Texture look-ups on ranges. docs/reference/program-bounds.md says what they allow a GPU.
#pragma once

#include "core/simd.hpp"
#include "program/intervals/plan.hpp"
#include "program/textures/texture_view.hpp"

namespace touchstone::intervals {

/// Each channel of each texel lies between these two.
struct TextureRanges {
  program::TextureView low;
  program::TextureView high;
};

/// What a profile allows a sampler.
struct Latitude {
  explicit Latitude(const Profile& profile);

  float texel_error;
  float lod_below;
  float lod_above;
  /// Whether an anisotropic filter may take several taps of a texture that is not minified, as
  /// OpenGL's may.
  bool spreads_magnified;
  bool mixes_bytes;  ///< Whether each mix of bytes may be rounded to a byte. Two make up one step.
  float filter_error;  ///< Besides the rounding to a byte, as a share of a channel's range.
};

/// Notes what one lane reads.
struct ReadProbe {
  std::size_t lane = 0;
  std::optional<TextureRead> read{};  ///< Only its level, layer and texels are set.
  bool has_wide_texels = false;
};

/// A range is wide if its ends are this far apart, as a share of the lesser or of 1.
inline constexpr float wide_share = 0.125F;

struct LookUpRun {
  const LookUpSlots& slots;
  Slot guard;
  const TextureRanges& texture;
  const Sampling& sampling;
  const Latitude& latitude;
  Word* words;
  std::size_t count;
  float most_texels;  ///< Past so many in a level, it may give anything that its format holds.
  ReadProbe* probe = nullptr;
};

using LookUpKernel = void(const LookUpRun&);

LookUpKernel* look_up_kernel_for(SimdTarget target);

}  // namespace touchstone::intervals
