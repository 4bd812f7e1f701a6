// One texel, to and from the four channels that a program sees. Call these in a FloatEnvironment.
#pragma once

#include <array>

#include "program/interface.hpp"
#include "touchstone/frame.hpp"

namespace touchstone::program {

/// A texel's texel_words(), or the bits of its four channels.
using FourWords = std::array<Word, 4>;

FourWords encode_texel(TexelFormat format, const FourWords& channels);
FourWords decode_texel(TexelFormat format, const FourWords& texel);

/// The nearest that a format's channels hold to four numbers.
FourWords to_channels(TexelFormat format, const std::array<double, 4>& values);

/// What a clear that has a color puts in a color target.
FourWords clear_texel(const Clear& clear, TexelFormat format);

/// The linear light of each sRGB byte, as the nearest float.
const std::array<float, 256>& srgb_light();

}  // namespace touchstone::program
