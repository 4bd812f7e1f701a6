// What a program's color does to a texel: blending in floats, or the logic operation, and the mask.
#include <algorithm>

#include "program/textures/texel_value.hpp"
#include "specification/shades.hpp"

namespace touchstone::specification {
namespace {

using Channels = std::array<float, 4>;

// For channel i of the source s, the destination d and the constant k.
float share(BlendFactor factor, int i, const Channels& s, const Channels& d, const Channels& k) {
  const float room = 1 - d[alpha];
  const float saturated = i == alpha ? 1 : (room < s[alpha] ? room : s[alpha]);
  return std::array{0.0F,         1.0F,     s[i],     1 - s[i],     s[alpha],
                    1 - s[alpha], d[i],     1 - d[i], d[alpha],     1 - d[alpha],
                    k[i],         1 - k[i], k[alpha], 1 - k[alpha], saturated}
      .at(static_cast<std::size_t>(factor));
}

float blend(Blend mode, int i, const Channels& s, const Channels& second, const Channels& d,
            const Channels& k) {
  if (mode == blend::off) return s[i];
  const auto term = [&](float value, BlendFactor factor, bool reads_second) {
    reads_second &= factor != BlendFactor::source_alpha_saturate;
    return factor == BlendFactor::zero ? 0
                                       : value * share(factor, i, reads_second ? second : s, d, k);
  };
  const float source = term(s[i], mode.source, mode.source_reads_second);
  const float destination = term(d[i], mode.destination, mode.destination_reads_second);
  switch (mode.equation) {
    case BlendEquation::add:
      return source + destination;
    case BlendEquation::subtract:
      return source - destination;
    case BlendEquation::reverse_subtract:
      return destination - source;
    case BlendEquation::min:
      return d[i] < s[i] ? d[i] : s[i];
    case BlendEquation::max:
      return s[i] < d[i] ? d[i] : s[i];
  }
  std::abort();
}

Texel blended(const State& state, TexelFormat format, const Texel& color, const Texel& second,
              const Texel& behind) {
  Channels s{};
  Channels t{};
  Channels d{};
  Channels k{};
  const auto given = std::bit_cast<std::array<float, 4>>(state.blend_constant);
  for (int i = 0; i < 4; ++i) {
    s[i] = is_float(format) ? real(color[i]) : saturate(real(color[i]));
    t[i] = is_float(format) ? real(second[i]) : saturate(real(second[i]));
    d[i] = real(program::decode_texel(format, behind)[i]);
    k[i] = is_float(format) ? given[i] : saturate(given[i]);
    if (is_8_bit(format))
      k[i] = static_cast<float>(bytes(nearest_bytes(state.blend_constant))[i]) * (1.0F / 255);
  }
  Texel result{};
  for (int i = 0; i < 4; ++i) {
    result[i] = bits(
        blend(i == alpha ? state.blend_alpha.value_or(state.blend) : state.blend, i, s, t, d, k));
  }
  return result;
}

// The channel that holds a bit of a texel.
int channel_of(TexelFormat format, int bit) {
  if (format == TexelFormat::rgb565) return bit < 5 ? 2 : (bit < 11 ? 1 : (bit < 16 ? 0 : -1));
  if (format == TexelFormat::rg11b10f) return bit / 11;
  return bit / static_cast<int>(8 * texel_words(format));
}

}  // namespace

Texel written_texel(const State& state, TexelFormat format, const Texel& color, const Texel& second,
                    Texel behind) {
  const bool blends = !state.logic_op && !is_integer(format);
  Texel result =
      program::encode_texel(format, blends ? blended(state, format, color, second, behind) : color);
  const auto [r, g, b, a] = state.color_mask;
  for (int bit = 0; bit < static_cast<int>(32 * texel_words(format)); ++bit) {
    const int channel = channel_of(format, bit);
    if (channel < 0 || !std::array{r, g, b, a}[channel]) continue;
    Word& word = behind[bit / 32];
    int value = static_cast<int>(result[bit / 32] >> bit % 32 & 1);
    if (state.logic_op && !is_float(format) && format != TexelFormat::srgba8) {
      value = logic(*state.logic_op, value, static_cast<int>(word >> bit % 32 & 1)) & 1;
    }
    word = (word & ~(1U << bit % 32)) | static_cast<Word>(value) << bit % 32;
  }
  return behind;
}

}  // namespace touchstone::specification
