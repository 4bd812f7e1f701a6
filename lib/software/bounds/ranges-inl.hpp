// Interval arithmetic across pixels. It is compiled once for each SIMD target.
#if defined(TOUCHSTONE_BOUNDS_RANGES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_BOUNDS_RANGES_INL
#undef TOUCHSTONE_BOUNDS_RANGES_INL
#else
#define TOUCHSTONE_BOUNDS_RANGES_INL
#endif

#include <hwy/highway.h>

#include "core/state_tables.hpp"
#include "software/bounds/kernel.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::bounds::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, block_pixels>;
using IntTag = hn::RebindToSigned<FloatTag>;
using ByteTag = hn::Repartition<std::uint8_t, FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;
using Bytes = hn::Vec<ByteTag>;  // Four to a pixel.
using Mask = hn::Mask<FloatTag>;

inline constexpr int lanes = hn::MaxLanes(FloatTag());

HWY_INLINE Floats all(float value) { return hn::Set(FloatTag(), value); }
HWY_INLINE Ints all_ints(std::int32_t value) { return hn::Set(IntTag(), value); }
HWY_INLINE Mask everywhere_if(bool condition) { return all(condition ? 0 : 1) == all(0); }
HWY_INLINE bool any(Mask mask) { return !hn::AllFalse(FloatTag(), mask); }
HWY_INLINE Mask to_mask(hn::Mask<IntTag> mask) { return hn::RebindMask(FloatTag(), mask); }
HWY_INLINE Ints to_ints(Floats whole) { return hn::ConvertTo(IntTag(), whole); }
HWY_INLINE Ints as_ints(Bytes bytes) { return hn::BitCast(IntTag(), bytes); }
HWY_INLINE Bytes as_bytes(Ints ints) { return hn::BitCast(ByteTag(), ints); }

HWY_INLINE Ints choose(Mask mask, Ints yes, Ints no) {
  return hn::IfThenElse(hn::RebindMask(IntTag(), mask), yes, no);
}

/// Both turn NaN into the limit.
HWY_INLINE Floats at_least(Floats value, float limit) {
  return hn::IfThenElse(value > all(limit), value, all(limit));
}
HWY_INLINE Floats at_most(Floats value, float limit) {
  return hn::IfThenElse(value < all(limit), value, all(limit));
}

template <typename T>
HWY_INLINE Ints load(const TilePlane<T>& plane, int slot) {
  return hn::Load(IntTag(), reinterpret_cast<const std::int32_t*>(&plane[slot]));
}

template <typename T>
HWY_INLINE void store(Ints values, TilePlane<T>& plane, int slot) {
  hn::Store(values, IntTag(), reinterpret_cast<std::int32_t*>(&plane[slot]));
}

/// One channel of RGBA8 pixels, in levels.
HWY_INLINE Floats channel(Bytes pixels, int index) {
  return hn::ConvertTo(FloatTag(), hn::ShiftRightSame(as_ints(pixels), 8 * index) & all_ints(255));
}

struct Range {
  Floats low;
  Floats high;
};

/// Red, green, blue and alpha, in levels.
using ColorRange = std::array<Range, 4>;
inline constexpr int alpha_channel = 3;

HWY_INLINE Range exactly(Floats value) { return {value, value}; }

/// `value`, give or take `error`, held to 0..`most`. It is all of that if either is NaN.
HWY_INLINE Range around(Floats value, Floats error, float most) {
  return {hn::Min(at_least(value - error, 0), all(most)),
          hn::Max(at_most(value + error, most), all(0))};
}

HWY_INLINE Range widened(const Range& range, Floats error) {
  return {hn::Max(range.low - error, all(0)), hn::Min(range.high + error, all(255))};
}

HWY_INLINE Range hull(const Range& a, const Range& b) {
  return {hn::Min(a.low, b.low), hn::Max(a.high, b.high)};
}

HWY_INLINE Range choose(Mask mask, const Range& yes, const Range& no) {
  return {hn::IfThenElse(mask, yes.low, no.low), hn::IfThenElse(mask, yes.high, no.high)};
}

/// The sum of two levels, saturated.
HWY_INLINE Range sum(const Range& a, const Range& b) {
  return {hn::Min(a.low + b.low, all(255)), hn::Min(a.high + b.high, all(255))};
}

/// The product of two levels, of which 255 stands for one.
HWY_INLINE Range product(const Range& a, const Range& b) {
  return {a.low * b.low * all(1.0F / 255), a.high * b.high * all(1.0F / 255)};
}

HWY_INLINE Range inverse(const Range& a) { return {all(255) - a.high, all(255) - a.low}; }

HWY_INLINE Floats lerp(Floats from, Floats to, Floats share) { return from + (to - from) * share; }

/// `weight` is in levels too.
HWY_INLINE Range mix(const Range& from, const Range& to, const Range& weight) {
  const Floats least = weight.low * all(1.0F / 255);
  const Floats most = weight.high * all(1.0F / 255);
  return {hn::Min(lerp(from.low, to.low, least), lerp(from.low, to.low, most)),
          hn::Max(lerp(from.high, to.high, least), lerp(from.high, to.high, most))};
}

/// Where something is sure to happen, and where it may. The first lies within the second.
struct Chance {
  Mask sure;
  Mask possible;
};

HWY_INLINE Chance both(const Chance& a, const Chance& b) {
  return {hn::And(a.sure, b.sure), hn::And(a.possible, b.possible)};
}

/// Whether `a` passes the comparison with `b`. Where `tied`, they are known to be equal.
HWY_INLINE Chance compare(Compare test, const Range& a, const Range& b, Mask tied) {
  const Orderings passes = passing(test);
  const Mask less = hn::AndNot(tied, a.low < b.high);
  const Mask greater = hn::AndNot(tied, a.high > b.low);
  const Mask equal = hn::Or(tied, hn::And(a.low <= b.high, a.high >= b.low));
  Mask may_pass = everywhere_if(false);
  Mask may_fail = may_pass;
  const auto allow = [&](bool passing_order, Mask where) HWY_ATTR {
    if (passing_order) {
      may_pass = hn::Or(may_pass, where);
    } else {
      may_fail = hn::Or(may_fail, where);
    }
  };
  allow(passes.less, less);
  allow(passes.equal, equal);
  allow(passes.greater, greater);
  return {hn::AndNot(may_fail, may_pass), may_pass};
}

/// Pixels, counted from the origin of a shape's planes.
struct Position {
  Floats x;
  Floats y;

  [[nodiscard]] HWY_INLINE Floats on(const Plane& plane) const {
    return all(plane.at_origin) + all(plane.per_y) * y + all(plane.per_x) * x;
  }
};

/// An attribute at a pixel, and how it changes from one pixel to the next.
struct Attribute {
  Floats value;
  Floats per_x;
  Floats per_y;
  Floats rounding;  ///< The part of `error` that is due to floats.
  Floats error;
};

/// Interpolates a shape's attributes in perspective.
class Interpolator {
 public:
  HWY_INLINE Interpolator(const Shape& shape, const Position& position)
      : shape_(shape), position_(position) {
    const float slope = std::abs(shape.rhw.per_x) + std::abs(shape.rhw.per_y);
    constexpr float tiny = 1e-12F;
    const Floats rhw = position.on(shape.rhw);
    w_ = all(1) / at_least(rhw, tiny);
    most_w_ = all(1) / at_least(rhw - all(slope * shape.position_error + shape.rhw.error), tiny);
    gradient_error_ = all(3 * slope) * most_w_ + all(shape.gradient_error);
  }

  [[nodiscard]] HWY_INLINE Attribute attribute(const Plane& plane, float span_error = 0) const {
    const Floats value = position_.on(plane) * w_;
    const Floats per_x = all(plane.per_x) - value * all(shape_.rhw.per_x);
    const Floats per_y = all(plane.per_y) - value * all(shape_.rhw.per_y);
    const Floats rounding =
        (all(plane.error) + hn::Abs(value) * all(shape_.rhw.error)) * most_w_ + all(span_error);
    const Floats slope = (hn::Abs(per_x) + hn::Abs(per_y)) * most_w_;
    return {value, per_x * w_, per_y * w_, rounding, rounding + slope * all(shape_.position_error)};
  }

  [[nodiscard]] HWY_INLINE Range color(const ColorPlanes& color, int index) const {
    if (color.planes[index].error == 0) return exactly(all(color.base[index]));
    const Attribute change = attribute(color.planes[index]);
    return around(all(color.base[index]) + change.value, change.error, 255);
  }

  /// By what share a difference taken anywhere in the pixel's 2x2 block may differ from the rates
  /// at the pixel. From 1 up, it may be anything.
  [[nodiscard]] HWY_INLINE Floats gradient_error() const { return gradient_error_; }

 private:
  const Shape& shape_;
  Position position_;
  Floats w_;
  Floats most_w_;
  Floats gradient_error_;
};

}  // namespace touchstone::bounds::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
