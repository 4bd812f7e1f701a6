// The arithmetic of our operations, written once for any type of lanes.
// docs/reference/program-rules.md states it.
//
// This file has no guard and no namespace: Highway needs a copy compiled for each instruction set.
// Include it inside a namespace, after program/interface.hpp and <limits>.
//
// A type of lanes, L, provides:
//   Floats         with + - * /, each correctly rounded, and < == that give a Mask
//   Words          32 bits, with + - * that wrap, & | ^, and << >> by Words under 32
//   Mask           for select(Mask, yes, no), on Floats and on Words
//   floats(float), words(Word)           the same in every lane
//   as_floats(Words), as_words(Floats)   the same bits
//   less_equal(Floats, Floats), less_signed(Words, Words), equal(Words, Words), giving a Mask
//   lesser(a, b), greater(a, b)          of Floats: `a` if it is so, and otherwise `b`
//   is_number(Floats)                    the Mask of what is not NaN
//   to_words(Mask)                       all ones or zero
//   square_root, floor, round_even       as IEEE 754 has them
//   from_signed(Words), to_signed(Floats)   to nearest; toward zero, of a float in range
//   shift_right_signed(Words, Words), divide(Words, Words)   the second unsigned, never by 0
//
// program/intervals takes these at the ends of its ranges, and adds what a GPU may lose.

#undef TOUCHSTONE_LANES
#define TOUCHSTONE_LANES [[gnu::always_inline]] static inline

/// The operations that work on a float's bits or by a polynomial.
template <typename L>
struct ExactFunctions {
  using F = typename L::Floats;
  using W = typename L::Words;

  static constexpr float infinity = std::numeric_limits<float>::infinity();
  static constexpr Word sign_bit = 0x80000000;
  static constexpr Word quiet_nan = 0x7fc00000;
  /// Adding this rounds a small float to an integer, which is then the sum's lowest bits.
  static constexpr float rounder = 0x1.8p23F;

  TOUCHSTONE_LANES F f(float value) { return L::floats(value); }
  TOUCHSTONE_LANES W w(Word value) { return L::words(value); }
  TOUCHSTONE_LANES F flip(F x, W sign) { return L::as_floats(L::as_words(x) ^ sign); }
  TOUCHSTONE_LANES F negate(F x) { return flip(x, w(sign_bit)); }
  TOUCHSTONE_LANES F absolute(F x) { return L::as_floats(L::as_words(x) & w(~sign_bit)); }
  TOUCHSTONE_LANES F canonical(F x) {
    return L::select(L::is_number(x), x, L::as_floats(w(quiet_nan)));
  }

  /// first + x * (second + x * (...)).
  template <typename... Rest>
  TOUCHSTONE_LANES F polynomial([[maybe_unused]] F x, float first, Rest... rest) {
    if constexpr (sizeof...(rest) == 0) {
      return f(first);
    } else {
      return f(first) + x * polynomial(x, rest...);
    }
  }

  /// The sine of x - half_turns * pi, negated where `odd` has its lowest bit.
  TOUCHSTONE_LANES F reduced_sine(F x, F half_turns, W odd) {
    const F r = x - half_turns * f(3.140625F) - half_turns * f(0.0009670257568359375F) -
                half_turns * f(6.27832957e-7F);
    const F z = r * r;
    const F y = r + r * z *
                        polynomial(z, -0.166666672F, 0.00833333284F, -0.000198410853F,
                                   2.75364209e-6F, -2.40791866e-8F);
    return flip(L::select(f(1) < absolute(y), flip(f(1), L::as_words(y) & w(sign_bit)), y),
                odd << w(31));
  }

  TOUCHSTONE_LANES F sine(F x) {
    const F rounded = x * f(0.318309873F) + f(rounder);
    return reduced_sine(x, rounded - f(rounder), L::as_words(rounded));
  }

  TOUCHSTONE_LANES F cosine(F x) {
    const F size = absolute(x);
    const F rounded = size * f(0.318309873F) + f(0.5F) + f(rounder);
    const F y = reduced_sine(size, rounded - f(rounder) - f(0.5F), L::as_words(rounded));
    return L::select(size < f(0x1p-12F), f(1), y);
  }

  TOUCHSTONE_LANES F arc_tangent(F y, F x) {
    const F across = absolute(x);
    const F up = absolute(y);
    const auto steep = across < up;
    const F ratio = L::select(steep, across, up) / L::select(steep, up, across);
    const F t = L::select(across == up, L::select(up == f(0), f(0), f(1)), ratio);
    const F z = t * t;
    F angle = t + t * z *
                      polynomial(z, -0.333333224F, 0.199986815F, -0.142570451F, 0.108657591F,
                                 -0.0800968185F, 0.0489143208F, -0.0200267471F, 0.00386673887F);
    angle = L::select(steep, f(1.57079637F) - angle, angle);
    angle = L::select(L::less_signed(L::as_words(x), w(0)), f(3.14159274F) - angle, angle);
    return flip(angle, L::as_words(y) & w(sign_bit));
  }

  TOUCHSTONE_LANES F exp2(F x) {
    const F rounded = x + f(rounder);
    const F part = x - (rounded - f(rounder));
    const F power = polynomial(part, 1.0F, 0.693147182F, 0.240226507F, 0.0555035695F,
                               0.00961808302F, 0.00133908633F, 0.000154531634F);
    const F scaled = L::as_floats(L::as_words(power) + (L::as_words(rounded) << w(23)));
    return L::select(x < f(128), L::select(x < f(-126), f(0), scaled), x + f(infinity));
  }

  TOUCHSTONE_LANES F log2(F x) {
    const auto denormal = x < f(0x1p-126F);
    const W bits = L::as_words(L::select(denormal, x * f(0x1p23F), x));
    const W exponent = L::shift_right_signed(bits - w(0x3f3504f3), w(23));  // From sqrt(1/2).
    const F m = L::as_floats(bits - (exponent << w(23)));
    const F s = (m - f(1)) / (m + f(1));
    const F y = (L::from_signed(exponent) - L::select(denormal, f(23), f(0))) +
                s * polynomial(s * s, 2.88539004F, 0.961798847F, 0.576715112F, 0.431719571F);
    return L::select(f(0) < x, L::select(x < f(infinity), y, x),
                     L::select(x == f(0), f(-infinity), L::as_floats(w(quiet_nan))));
  }

  TOUCHSTONE_LANES F from_unsigned(W x) {
    return L::from_signed(x >> w(16)) * f(65536) + L::from_signed(x & w(0xffff));
  }

  TOUCHSTONE_LANES W to_signed(F x) {
    const W beyond = L::select(f(0) < x, w(~sign_bit), L::select(x < f(0), w(sign_bit), w(0)));
    const auto fits = absolute(x) < f(0x1p31F);
    return L::select(fits, L::to_signed(L::select(fits, x, f(0))), beyond);
  }

  TOUCHSTONE_LANES W to_unsigned(F x) {
    const auto high = L::less_equal(f(0x1p31F), x);
    const W low = to_signed(L::select(high, x - f(0x1p31F), L::select(f(0) < x, x, f(0))));
    return L::select(high, low | w(sign_bit), low);
  }

  TOUCHSTONE_LANES F from_half(W half) {
    const W size = half & w(0x7fff);
    const W rebased = L::select(L::less_signed(size, w(0x7c00)), w(112 << 23), w(224 << 23));
    const F x = L::select(L::less_signed(size, w(0x400)), L::from_signed(size) * f(0x1p-24F),
                          L::as_floats((size << w(13)) + rebased));
    return flip(x, (half & w(0x8000)) << w(16));
  }

  TOUCHSTONE_LANES W to_half(F x) {
    const F size = absolute(x);
    const W bits = L::as_words(size);
    const W normal = (bits - w(112 << 23) + w(0xfff) + ((bits >> w(13)) & w(1))) >> w(13);
    const W denormal = L::as_words(size + f(0.5F)) - L::as_words(f(0.5F));
    const W half =
        L::select(size < f(0x1p-14F), denormal, L::select(size < f(65520), normal, w(0x7c00)));
    return L::select(L::is_number(x), half | ((L::as_words(x) >> w(16)) & w(0x8000)), w(0x7e00));
  }
};

/// A function for each operation of TOUCHSTONE_ARITHMETIC, from Words to Words.
template <typename L, typename Functions = ExactFunctions<L>>
struct Arithmetic {
  using F = typename L::Floats;
  using W = typename L::Words;

  TOUCHSTONE_LANES F f(W x) { return L::as_floats(x); }
  TOUCHSTONE_LANES W w(F x) { return L::as_words(x); }
  TOUCHSTONE_LANES auto is_zero(W x) { return L::equal(x, L::words(0)); }
  /// `chosen`, or `b` if `a` is NaN.
  TOUCHSTONE_LANES W number(F chosen, W a, W b) {
    return L::select(L::is_number(f(a)), w(chosen), b);
  }

  TOUCHSTONE_LANES W copy(W a) { return a; }
  TOUCHSTONE_LANES W select(W mask, W yes, W no) { return L::select(is_zero(mask), no, yes); }

  TOUCHSTONE_LANES W add(W a, W b) { return w(f(a) + f(b)); }
  TOUCHSTONE_LANES W subtract(W a, W b) { return w(f(a) - f(b)); }
  TOUCHSTONE_LANES W multiply(W a, W b) { return w(f(a) * f(b)); }
  TOUCHSTONE_LANES W divide(W a, W b) { return w(f(a) / f(b)); }
  TOUCHSTONE_LANES W square_root(W a) { return w(L::square_root(f(a))); }
  TOUCHSTONE_LANES W negate(W a) { return w(Functions::negate(f(a))); }
  TOUCHSTONE_LANES W absolute(W a) { return w(Functions::absolute(f(a))); }
  TOUCHSTONE_LANES W minimum(W a, W b) { return number(L::lesser(f(b), f(a)), a, b); }
  TOUCHSTONE_LANES W maximum(W a, W b) { return number(L::greater(f(b), f(a)), a, b); }
  TOUCHSTONE_LANES W floor(W a) { return w(L::floor(f(a))); }
  TOUCHSTONE_LANES W round_even(W a) { return w(L::round_even(f(a))); }
  TOUCHSTONE_LANES W canonical(W a) { return w(Functions::canonical(f(a))); }
  TOUCHSTONE_LANES W sine(W a) { return w(Functions::sine(f(a))); }
  TOUCHSTONE_LANES W cosine(W a) { return w(Functions::cosine(f(a))); }
  TOUCHSTONE_LANES W arc_tangent(W y, W x) { return w(Functions::arc_tangent(f(y), f(x))); }
  TOUCHSTONE_LANES W exp2(W a) { return w(Functions::exp2(f(a))); }
  TOUCHSTONE_LANES W log2(W a) { return w(Functions::log2(f(a))); }
  TOUCHSTONE_LANES W less(W a, W b) { return L::to_words(f(a) < f(b)); }
  TOUCHSTONE_LANES W less_equal(W a, W b) { return L::to_words(L::less_equal(f(a), f(b))); }
  TOUCHSTONE_LANES W equal(W a, W b) { return L::to_words(f(a) == f(b)); }

  TOUCHSTONE_LANES W add_words(W a, W b) { return a + b; }
  TOUCHSTONE_LANES W subtract_words(W a, W b) { return a - b; }
  TOUCHSTONE_LANES W multiply_words(W a, W b) { return a * b; }
  TOUCHSTONE_LANES W divide_unsigned(W a, W b) {
    return select(b, L::divide(a, select(b, b, L::words(1))), L::words(~0U));
  }
  TOUCHSTONE_LANES W bit_and(W a, W b) { return a & b; }
  TOUCHSTONE_LANES W bit_and_not(W a, W b) { return a & (b ^ L::words(~0U)); }
  TOUCHSTONE_LANES W bit_or(W a, W b) { return a | b; }
  TOUCHSTONE_LANES W bit_xor(W a, W b) { return a ^ b; }
  TOUCHSTONE_LANES W shift_left(W a, W b) { return a << (b & L::words(31)); }
  TOUCHSTONE_LANES W shift_right_unsigned(W a, W b) { return a >> (b & L::words(31)); }
  TOUCHSTONE_LANES W shift_right_signed(W a, W b) {
    return L::shift_right_signed(a, b & L::words(31));
  }
  TOUCHSTONE_LANES W less_signed(W a, W b) { return L::to_words(L::less_signed(a, b)); }
  TOUCHSTONE_LANES W less_unsigned(W a, W b) {
    return less_signed(a + L::words(0x80000000), b + L::words(0x80000000));
  }
  TOUCHSTONE_LANES W equal_words(W a, W b) { return L::to_words(L::equal(a, b)); }

  TOUCHSTONE_LANES W from_signed(W a) { return w(L::from_signed(a)); }
  TOUCHSTONE_LANES W from_unsigned(W a) { return w(Functions::from_unsigned(a)); }
  TOUCHSTONE_LANES W to_signed(W a) { return Functions::to_signed(f(a)); }
  TOUCHSTONE_LANES W to_unsigned(W a) { return Functions::to_unsigned(f(a)); }
  TOUCHSTONE_LANES W from_half(W a) { return w(Functions::from_half(a)); }
  TOUCHSTONE_LANES W to_half(W a) { return Functions::to_half(f(a)); }

  TOUCHSTONE_LANES W multiply_add(W a, W b, W c) { return add(multiply(a, b), c); }
  TOUCHSTONE_LANES W multiply_subtract(W a, W b, W c) { return subtract(c, multiply(a, b)); }
  TOUCHSTONE_LANES W dot2(W a, W b, W c, W d) { return multiply_add(a, b, multiply(c, d)); }
  TOUCHSTONE_LANES W dot3(W a, W b, W c, W d, W e, W g) {
    return multiply_add(a, b, dot2(c, d, e, g));
  }
  TOUCHSTONE_LANES W clamp(W x, W low, W high) { return minimum(maximum(x, low), high); }
};
