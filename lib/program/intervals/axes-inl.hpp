// A filter along one axis: x, y, the layer or depth, or the level. A part of look_up.cpp.
//
// A linear filter is linear between texels, so its extremes lie at the ends of a range or on a
// texel.

/// The whole numbers that have weight somewhere in a range.
HWY_INLINE Range reached(const Range& at, bool is_linear) {
  if (is_linear) return {round_down(at.low), round_up(at.high)};
  return {round_up(at.low - real(0.5F)), round_down(at.high + real(0.5F))};
}

/// The part of a range that lies from `index` to the next whole number, from 0 to 1.
HWY_INLINE Range shares_after(const Range& at, Floats index) {
  return clamped({at.low - index, at.high - index}, between(0, 1));
}

/// `read` gives the texel at a whole number.
template <typename Read>
HWY_INLINE void filter_along(const TexelLoader& loader, const Range& at, bool is_linear,
                             const Read& read, Texel& result) {
  auto [index, last] = reached(at, is_linear);
  std::array<Texel, 2> texels;
  read(index, result);
  const Texel* before = &result;
  for (std::size_t turn = 0; any(index < last); ++turn) {
    const Mask goes_on = index < last;
    const Range shares = shares_after(at, index);
    index = hn::Min(index + real(1), last);
    Texel& next = texels[turn % 2];
    read(index, next);
    if (!is_linear) {
      loader.join(result, next);
      continue;
    }
    for (std::size_t i = 0; i < loader.channels; ++i) {
      const Range part = loader.mix((*before)[i], next[i], shares);
      result[i] = turn == 0 ? part : pick(goes_on, hull(result[i], part), result[i]);
    }
    before = &next;
  }
}

/// One axis of each lane's level, and a range on it.
struct Axis {
  Floats side;
  Address address;
  Range at = between(0, 0);  ///< In texels from the first one's center.
  Floats period = side;      ///< If it repeats.
  Floats origin = real(0);   ///< The start of the period in which `at` starts.

  [[nodiscard]] bool repeats() const {
    return address == Address::wrap || address == Address::mirror;
  }

  /// Where all texels are alike, or all are reached, it matters not how far.
  HWY_INLINE void locate(const Range& coordinate, const Range& offset, float texel_error) {
    const Range scaled{coordinate.low * side, coordinate.high * side};
    const Floats error = real(texel_error) + magnitude(scaled) * real(rounding);
    at = anything_unless(is_finite(scaled), {scaled.low + offset.low - real(0.5F) - error,
                                             scaled.high + offset.high - real(0.5F) + error});
    if (!repeats()) {
      at = clamped(
          at, address == Address::clamp ? Range{real(0), side - real(1)} : Range{real(-1), side});
      return;
    }
    at = pick(hn::And(at.high - at.low < side - real(1), magnitude(at) < real(0x1p21F)), at,
              {real(0), side - real(1)});
    if (address == Address::mirror) period = side + side;
    origin = period * round_down((round_down(at.low) + real(0.5F)) / period);
  }

  /// The texel that stands at a whole number that `at` reaches. Only a border is outside the level.
  [[nodiscard]] HWY_INLINE Floats texel(Floats index) const {
    if (!repeats()) return index;
    index = index - origin;
    index = pick(index < period, index, index - period);
    return address == Address::wrap ? index : hn::Min(index, period - real(1) - index);
  }

  [[nodiscard]] HWY_INLINE Floats inside(Floats texel) const {
    return hn::Clamp(texel, real(0), side - real(1));
  }
};

/// filter_along() for at most three texels, written out. Nearly every look-up has so few.
class ShortFilter {
 public:
  HWY_INLINE ShortFilter(const TexelLoader& loader, const Axis& axis, bool is_linear)
      : loader_(loader), is_linear_(is_linear) {
    const auto [first, last] = reached(axis.at, is_linear);
    const Floats second = hn::Min(first + real(1), last);
    has_third_ = second < last;
    count = any(has_third_) ? 3 : any(first < last) ? 2 : 1;
    shares_ = {shares_after(axis.at, first), shares_after(axis.at, second)};
    texels = {hn::ConvertTo(di, axis.texel(first)), hn::ConvertTo(di, axis.texel(second)),
              hn::ConvertTo(di, axis.texel(last))};
    const Mask outside = axis.repeats() ? nowhere() : hn::Or(first < real(0), last >= axis.side);
    fits = !any(hn::Or(second + real(1) < last, outside));
  }

  /// `read` gives one channel of the texel that has that place in `texels`.
  template <typename Read>
  HWY_INLINE Range operator()(const Read& read) const {
    const Range first = read(0);
    if (count == 1) return first;
    const Range second = read(1);
    const Range near = is_linear_ ? loader_.mix(first, second, shares_[0]) : hull(first, second);
    if (count == 2) return near;
    const Range third = read(2);
    return pick(has_third_, hull(near, is_linear_ ? loader_.mix(second, third, shares_[1]) : third),
                near);
  }

  std::array<Integers, 3> texels;
  std::size_t count;
  bool fits;  ///< Whether those are all, and lie inside the level.

 private:
  const TexelLoader& loader_;
  bool is_linear_;
  Mask has_third_;
  std::array<Range, 2> shares_;
};
