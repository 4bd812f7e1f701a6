// The filters by which drivers make a mip level. They differ only along a side that is odd.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

namespace touchstone {

/// Those of texels 2i, 2i + 1 and 2i + 2 in texel i of the level below.
using MipWeights = std::array<float, 3>;

/// The mean of what the texel covers, along a side of `above` texels.
inline MipWeights area_weights(int above, int i) {
  if (above == 1 || above % 2 == 0) return {0.5F, 0.5F, 0};
  const auto place = static_cast<float>(i);
  const auto side = static_cast<float>(above);
  const float below = (side - 1) / 2;
  return {(below - place) / side, below / side, (place + 1) / side};
}

/// One linear sample at the texel's center.
inline MipWeights bilinear_weights(int above, int i) {
  if (above == 1 || above % 2 == 0) return {0.5F, 0.5F, 0};
  const float past_middle = static_cast<float>(2 * i + 1) / static_cast<float>(above - 1) - 0.5F;
  return {std::max(-past_middle, 0.0F), 1 - std::abs(past_middle), std::max(past_middle, 0.0F)};
}

}  // namespace touchstone
