// Decodes ETC2 and EAC, as appendix C of the ES 3.0 specification lays them out.
#include <algorithm>

#include "gl/pixels/codecs.hpp"

namespace touchstone::gl {
namespace {

using Rgb = std::array<int, 3>;

// 64 bits of a block, the highest first in memory. Its texels are numbered down each column.
class HalfBlock {
 public:
  explicit HalfBlock(const std::uint8_t* bytes) {
    for (int i = 0; i < 8; ++i) word_ = word_ << 8 | bytes[i];
  }

  // The bits from `high` down to `low`.
  [[nodiscard]] int operator()(int high, int low) const {
    return static_cast<int>(word_ >> low & ((1U << (high - low + 1)) - 1));
  }
  [[nodiscard]] int operator()(int bit) const { return (*this)(bit, bit); }

 private:
  std::uint64_t word_ = 0;
};

constexpr int widened_to_8(int value, int bits) {
  return value << (8 - bits) | value >> (2 * bits - 8);
}

Rgb widened_to_8(const Rgb& color, int bits) {
  return {widened_to_8(color[0], bits), widened_to_8(color[1], bits), widened_to_8(color[2], bits)};
}

Pixel brightened(const Rgb& color, int amount) {
  const auto channel = [&](int i) { return std::clamp(color[i] + amount, 0, 255) / 255.0; };
  return {channel(0), channel(1), channel(2), 1};
}

constexpr std::array<int, 8> distances{3, 6, 11, 16, 23, 32, 41, 64};

Pixel t_mode(const HalfBlock& b, int index) {
  if (index == 0)
    return brightened(widened_to_8({b(60, 59) << 2 | b(57, 56), b(55, 52), b(51, 48)}, 4), 0);
  const int distance = distances[b(35, 34) << 1 | b(32)];
  return brightened(widened_to_8({b(47, 44), b(43, 40), b(39, 36)}, 4), (2 - index) * distance);
}

Pixel h_mode(const HalfBlock& b, int index) {
  const Rgb first{b(62, 59), b(58, 56) << 1 | b(52), b(51) << 3 | b(49, 47)};
  const Rgb second{b(46, 43), b(42, 39), b(38, 35)};
  const int distance = distances[b(34) << 2 | b(32) << 1 | (first >= second ? 1 : 0)];
  return brightened(widened_to_8(index < 2 ? first : second, 4),
                    index % 2 == 0 ? distance : -distance);
}

Pixel planar_mode(const HalfBlock& b, int x, int y) {
  const Rgb origin{b(62, 57), b(56) << 6 | b(54, 49), b(48) << 5 | b(44, 43) << 3 | b(41, 39)};
  const Rgb across{b(38, 34) << 1 | b(32), b(31, 25), b(24, 19)};
  const Rgb down{b(18, 13), b(12, 6), b(5, 0)};
  Rgb color{};
  for (int i = 0; i < 3; ++i) {
    const auto wide = [&](const Rgb& corner) { return widened_to_8(corner[i], i == 1 ? 7 : 6); };
    color[i] = (x * wide(across) + y * wide(down) + (4 - x - y) * wide(origin) + 2) >> 2;
  }
  return brightened(color, 0);
}

// Where a format has holes, the bit that otherwise chooses the mode says whether this block has
// none.
Pixel color_texel(const HalfBlock& b, int x, int y, bool format_has_holes) {
  const int number = 4 * x + y;
  const int index = b(16 + number) << 1 | b(number);
  const bool has_holes = format_has_holes && b(33) == 0;
  const bool is_hole = has_holes && index == 2;
  const bool in_second = (b(32) == 1 ? y : x) >= 2;
  Rgb base{};
  for (int i = 0; i < 3; ++i) {
    const int top = 63 - 8 * i;
    if (b(33) == 0 && !format_has_holes) {
      base[i] = widened_to_8(in_second ? b(top - 4, top - 7) : b(top, top - 3), 4);
      continue;
    }
    // The first channel whose second color is out of range selects another mode.
    const int second = b(top, top - 4) + (b(top - 5, top - 7) ^ 4) - 4;
    if (second < 0 || second > 31) {
      if (i == 2) return planar_mode(b, x, y);
      if (is_hole) return {};
      return i == 0 ? t_mode(b, index) : h_mode(b, index);
    }
    base[i] = widened_to_8(in_second ? second : b(top, top - 4), 5);
  }
  if (is_hole) return {};
  constexpr int steps[8][2]{{2, 8},   {5, 17},  {9, 29},   {13, 42},
                            {18, 60}, {24, 80}, {33, 106}, {47, 183}};
  const int step =
      has_holes && index == 0 ? 0 : steps[in_second ? b(36, 34) : b(39, 37)][index % 2];
  return brightened(base, index < 2 ? step : -step);
}

int eac_step(const HalfBlock& b, int x, int y) {
  constexpr int steps[16][4]{{2, 5, 8, 14}, {2, 6, 9, 12}, {1, 4, 7, 12}, {1, 3, 5, 12},
                             {2, 5, 7, 11}, {2, 6, 8, 10}, {3, 6, 7, 10}, {2, 4, 7, 10},
                             {1, 5, 7, 9},  {1, 4, 7, 9},  {1, 3, 7, 9},  {1, 4, 6, 9},
                             {2, 3, 6, 9},  {0, 1, 2, 9},  {3, 5, 7, 8},  {2, 4, 6, 8}};
  const int top = 47 - 3 * (4 * x + y);
  const int step = steps[b(51, 48)][b(top - 1, top - 2)];
  return b(top) == 1 ? step : -step - 1;
}

Pixel plain_texel(const std::uint8_t* block, int x, int y) {
  return color_texel(HalfBlock(block), x, y, false);
}

Pixel holed_texel(const std::uint8_t* block, int x, int y) {
  return color_texel(HalfBlock(block), x, y, true);
}

Pixel alpha_texel(const std::uint8_t* block, int x, int y) {
  const HalfBlock b(block);
  Pixel texel = plain_texel(block + 8, x, y);
  texel[3] = std::clamp(b(63, 56) + eac_step(b, x, y) * b(55, 52), 0, 255) / 255.0;
  return texel;
}

template <std::size_t channels, bool is_signed>
Pixel eac_texel(const std::uint8_t* block, int x, int y) {
  Pixel texel{0, 0, 0, 1};
  for (std::size_t i = 0; i < channels; ++i) {
    const HalfBlock b(block + 8 * i);
    const int step = eac_step(b, x, y) * std::max(8 * b(55, 52), 1);
    const int signed_base = std::max((b(63, 56) ^ 128) - 128, -127);
    texel[i] = is_signed ? std::clamp(8 * signed_base + step, -1023, 1023) / 1023.0
                         : std::clamp(8 * b(63, 56) + 4 + step, 0, 2047) / 2047.0;
  }
  return texel;
}

template <std::size_t bytes, Pixel (*texel)(const std::uint8_t* block, int x, int y)>
PixelSource decode(Size size, std::span<const std::uint8_t> blocks) {
  constexpr int side = Codec::side;
  const std::size_t stride = (size.width + side - 1) / side * bytes;
  return {PixelKind::color, size, [=](int y, std::span<Pixel> row) {
            for (int x = 0; x < size.width; ++x) {
              row[x] = texel(&blocks[y / side * stride + x / side * bytes], x % side, y % side);
            }
          }};
}

}  // namespace

const Codec codec::etc2{8, decode<8, plain_texel>};
const Codec codec::etc2_with_holes{8, decode<8, holed_texel>};
const Codec codec::etc2_with_alpha{16, decode<16, alpha_texel>};
const Codec codec::eac1{8, decode<8, eac_texel<1, false>>};
const Codec codec::eac1_signed{8, decode<8, eac_texel<1, true>>};
const Codec codec::eac2{16, decode<16, eac_texel<2, false>>};
const Codec codec::eac2_signed{16, decode<16, eac_texel<2, true>>};

}  // namespace touchstone::gl
