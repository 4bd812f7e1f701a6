#include "core/mips.hpp"

#include <bit>
#include <cstdint>
#include <utility>

namespace touchstone {
namespace {

// (sum + 2) / 4 of each channel, two channels to a word.
Rgba8 box_mean(Rgba8 a, Rgba8 b, Rgba8 c, Rgba8 d) {
  constexpr std::uint32_t even = 0x00FF00FF;
  const auto mean = [&](int shift) {
    const auto pair = [&](Rgba8 texel) {
      return std::bit_cast<std::uint32_t>(texel) >> shift & even;
    };
    return ((pair(a) + pair(b) + pair(c) + pair(d) + 0x00020002) >> 2 & even) << shift;
  };
  return std::bit_cast<Rgba8>(mean(0) | mean(8));
}

}  // namespace

std::vector<Image> mip_chain(Image picture, Mips mips) {
  std::vector<Image> levels;
  levels.push_back(std::move(picture));
  while (mips != Mips::none && levels.back().size().area() > 1) {
    levels.push_back(reduce(levels.back(), [](auto... texels) { return box_mean(texels...); }));
  }
  return levels;
}

}  // namespace touchstone
