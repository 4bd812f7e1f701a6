// Texel formats, written once for any type of lanes. docs/reference/program-rules.md states their
// arithmetic.
//
// Include it inside a namespace after program/arithmetic-inl.hpp, and before that namespace include
// program/textures/texel_value.hpp and core/invariant.hpp. Besides what the arithmetic needs, L has
// look_up(const float* table, Words index).

template <typename L>
struct TexelCodec {
  using F = typename L::Floats;
  using W = typename L::Words;
  using Exact = ExactFunctions<L>;
  /// A texel's texel_words(), or the bits of its four channels.
  using Four = std::array<W, 4>;

  TOUCHSTONE_LANES F f(float value) { return L::floats(value); }
  TOUCHSTONE_LANES W w(Word value) { return L::words(value); }

  /// NaN and -0 give 0.
  TOUCHSTONE_LANES F saturate(F x) { return L::lesser(L::greater(x, f(0)), f(1)); }

  /// The nearest of the steps from 0 to `most`.
  TOUCHSTONE_LANES W to_steps(W channel, Word most) {
    const F scaled = saturate(L::as_floats(channel)) * f(static_cast<float>(most));
    return L::as_words(scaled + f(Exact::rounder)) & w(most);
  }

  TOUCHSTONE_LANES W from_steps(W bits, Word most) {
    const F steps = L::from_signed(bits & w(most));
    // This product is 1 for the last step. For the other sizes only a quotient is.
    if (most == 255) return L::as_words(steps * f(1.0F / 255));
    return L::as_words(steps / f(static_cast<float>(most)));
  }

  TOUCHSTONE_LANES W to_srgb(W channel) {
    const F light = saturate(L::as_floats(channel));
    const F curved = f(1.055F) * Exact::exp2(Exact::log2(light) * f(1 / 2.4F)) - f(0.055F);
    return to_steps(L::as_words(L::select(light < f(0.0031308F), light * f(12.92F), curved)), 255);
  }

  /// A float with no sign, 5 bits of exponent and `digits` more. It is finite if the channel is.
  TOUCHSTONE_LANES W to_small_float(W channel, Word digits) {
    const F x = L::as_floats(channel);
    const Word infinity = 31U << digits;
    const Word dropped = 23 - digits;
    const F size = L::select(f(0) < x, x, f(0));
    const W bits = L::as_words(size);
    const W normal =
        (bits - w(112 << 23) + w((1U << (dropped - 1)) - 1) + ((bits >> w(dropped)) & w(1))) >>
        w(dropped);
    const W step = w((113 + dropped) << 23);  // Its last bit is worth the least denormal.
    const W denormal = L::as_words(size + L::as_floats(step)) - step;
    const W finite = L::select(L::less_signed(normal, w(infinity)), normal, w(infinity - 1));
    const W number = L::select(size < f(0x1p-14F), denormal,
                               L::select(size < f(Exact::infinity), finite, w(infinity)));
    return L::select(L::is_number(x), number, w(infinity | 1U << (digits - 1)));
  }

  TOUCHSTONE_LANES W from_half(W bits) { return L::as_words(Exact::from_half(bits)); }
  TOUCHSTONE_LANES W to_half(W channel) { return Exact::to_half(L::as_floats(channel)); }
  TOUCHSTONE_LANES W canonical(W x) { return L::as_words(Exact::canonical(L::as_floats(x))); }

  /// Channels that the format lacks are those of (0, 0, 0, 1). `srgb` is srgb_light().
  TOUCHSTONE_LANES Four decode(TexelFormat format, const Four& texel, const float* srgb) {
    const W one = L::as_words(f(1));
    const W a = texel[0];
    switch (format) {
      case TexelFormat::rgba8:
        return {from_steps(a, 255), from_steps(a >> w(8), 255), from_steps(a >> w(16), 255),
                from_steps(a >> w(24), 255)};
      case TexelFormat::srgba8:
        return {L::as_words(L::look_up(srgb, a & w(255))),
                L::as_words(L::look_up(srgb, (a >> w(8)) & w(255))),
                L::as_words(L::look_up(srgb, (a >> w(16)) & w(255))), from_steps(a >> w(24), 255)};
      case TexelFormat::rgb565:
        return {from_steps(a >> w(11), 31), from_steps(a >> w(5), 63), from_steps(a, 31), one};
      case TexelFormat::rg11b10f:
        return {from_half((a << w(4)) & w(0x7ff0)), from_half((a >> w(7)) & w(0x7ff0)),
                from_half((a >> w(17)) & w(0x7fe0)), one};
      case TexelFormat::rgba16:
        return {from_steps(a, 65535), from_steps(a >> w(16), 65535), from_steps(texel[1], 65535),
                from_steps(texel[1] >> w(16), 65535)};
      case TexelFormat::rgba16f:
        return {from_half(a), from_half(a >> w(16)), from_half(texel[1]),
                from_half(texel[1] >> w(16))};
      case TexelFormat::rgba32f:
      case TexelFormat::rgba32i:
      case TexelFormat::rgba32u:
        return texel;
      case TexelFormat::depth32f:
      case TexelFormat::depth16:
        return {a, w(0), w(0), one};
      case TexelFormat::stencil8:
        return {a & w(255), w(0), w(0), w(1)};
    }
    unreachable();
  }

  /// Words past the format's last are 0.
  TOUCHSTONE_LANES Four encode(TexelFormat format, const Four& channels) {
    const W r = channels[0];
    const W g = channels[1];
    const W b = channels[2];
    const W a = channels[3];
    Four texel{w(0), w(0), w(0), w(0)};
    switch (format) {
      case TexelFormat::rgba8:
        texel[0] = to_steps(r, 255) | to_steps(g, 255) << w(8) | to_steps(b, 255) << w(16) |
                   to_steps(a, 255) << w(24);
        return texel;
      case TexelFormat::srgba8:
        texel[0] =
            to_srgb(r) | to_srgb(g) << w(8) | to_srgb(b) << w(16) | to_steps(a, 255) << w(24);
        return texel;
      case TexelFormat::rgb565:
        texel[0] = to_steps(r, 31) << w(11) | to_steps(g, 63) << w(5) | to_steps(b, 31);
        return texel;
      case TexelFormat::rg11b10f:
        texel[0] =
            to_small_float(r, 6) | to_small_float(g, 6) << w(11) | to_small_float(b, 5) << w(22);
        return texel;
      case TexelFormat::rgba16:
        texel[0] = to_steps(r, 65535) | to_steps(g, 65535) << w(16);
        texel[1] = to_steps(b, 65535) | to_steps(a, 65535) << w(16);
        return texel;
      case TexelFormat::rgba16f:
        texel[0] = to_half(r) | to_half(g) << w(16);
        texel[1] = to_half(b) | to_half(a) << w(16);
        return texel;
      case TexelFormat::rgba32f:
        return {canonical(r), canonical(g), canonical(b), canonical(a)};
      case TexelFormat::rgba32i:
      case TexelFormat::rgba32u:
        return channels;
      case TexelFormat::depth32f:
        texel[0] = L::as_words(saturate(L::as_floats(r)));
        return texel;
      case TexelFormat::depth16:
        texel[0] = from_steps(to_steps(r, 65535), 65535);
        return texel;
      case TexelFormat::stencil8:
        texel[0] = r & w(255);
        return texel;
    }
    unreachable();
  }
};
