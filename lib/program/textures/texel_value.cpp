#include "program/textures/texel_value.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "core/float_environment.hpp"
#include "core/invariant.hpp"
#include "core/portable_math.hpp"
#include "core/size_check.hpp"
#include "program/one_lane.hpp"

namespace touchstone::program {
namespace {

#include "program/arithmetic-inl.hpp"
#include "program/textures/texel_codec-inl.hpp"

bool has_integers(TexelFormat format) {
  return is_integer(format) || format == TexelFormat::stencil8;
}

}  // namespace

FourWords encode_texel(TexelFormat format, const FourWords& channels) {
  return TexelCodec<OneLane>::encode(format, channels);
}

FourWords decode_texel(TexelFormat format, const FourWords& texel) {
  return TexelCodec<OneLane>::decode(format, texel,
                                     format == TexelFormat::srgba8 ? srgb_light().data() : nullptr);
}

FourWords to_channels(TexelFormat format, const std::array<double, 4>& values) {
  const double least = format == TexelFormat::rgba32i ? -0x1p31 : 0;
  FourWords channels{};
  std::ranges::transform(values, channels.begin(), [&](double value) {
    if (!has_integers(format)) return std::bit_cast<Word>(static_cast<float>(value));
    if (std::isnan(value)) return Word{0};
    return static_cast<Word>(
        static_cast<std::int64_t>(std::clamp(value, least, least + 0x1p32 - 1)));
  });
  return channels;
}

FourWords clear_texel(const Clear& clear, TexelFormat format) {
  if (clear.value) return encode_texel(format, to_channels(format, *clear.value));
  const Rgba8 color = clear.color.value_or(opaque_black);
  if (is_8_bit(format)) return {std::bit_cast<Word>(color)};
  return encode_texel(format, to_channels(format, {color.r / 255.0, color.g / 255.0,
                                                   color.b / 255.0, color.a / 255.0}));
}

const std::array<float, 256>& srgb_light() {
  static const std::array<float, 256> table = [] {
    std::array<float, 256> light{};
    for (int level = 0; level < 256; ++level) {
      light[level] = static_cast<float>(portable::srgb_decode(level / 255.0));
    }
    return light;
  }();
  return table;
}

}  // namespace touchstone::program

namespace touchstone {

Texels make_texels(TexelFormat format, Size size, std::span<const float> channels) {
  const FloatEnvironment environment;
  check_size("texture size", size);
  if (channels.size() != 4 * size.area()) {
    throw Error(fmt::format("texels: expected {} channels, four for each of {}x{}, found {}",
                            4 * size.area(), size.width, size.height, channels.size()));
  }
  const std::size_t each = texel_words(format);
  std::vector<std::uint32_t> words(each * size.area());
  for (std::size_t i = 0; i < size.area(); ++i) {
    const float* given = &channels[4 * i];
    const program::FourWords texel = program::encode_texel(
        format, program::to_channels(format, {given[0], given[1], given[2], given[3]}));
    std::copy_n(texel.begin(), each, &words[each * i]);
  }
  return {format, size, std::move(words)};
}

std::vector<float> channels_of(const Texels& texels) {
  const FloatEnvironment environment;
  const TexelFormat format = texels.format;
  const std::size_t each = texel_words(format);
  std::vector<float> channels;
  channels.reserve(texels.words.size() / each * 4);
  for (std::size_t i = 0; i + each <= texels.words.size(); i += each) {
    program::FourWords texel{};
    std::copy_n(&texels.words[i], each, texel.begin());
    for (const program::Word bits : program::decode_texel(format, texel)) {
      const float integer = format == TexelFormat::rgba32i
                                ? static_cast<float>(static_cast<std::int32_t>(bits))
                                : static_cast<float>(bits);
      channels.push_back(program::has_integers(format) ? integer : std::bit_cast<float>(bits));
    }
  }
  return channels;
}

}  // namespace touchstone
