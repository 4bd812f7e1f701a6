// The values that a shape's attributes may have at its pixels.
#if defined(TOUCHSTONE_BOUNDS_INTERPOLATION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_BOUNDS_INTERPOLATION_INL
#undef TOUCHSTONE_BOUNDS_INTERPOLATION_INL
#else
#define TOUCHSTONE_BOUNDS_INTERPOLATION_INL
#endif

#include <cmath>

#include "bounds/kernels/ranges-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::bounds::HWY_NAMESPACE {

/// Pixels, counted from the origin of a shape's planes.
struct Position {
  Floats x;
  Floats y;

  [[nodiscard]] HWY_INLINE Floats on(const Plane& plane) const {
    return splat(plane.at_origin) + splat(plane.per_y) * y + splat(plane.per_x) * x;
  }
};

/// An attribute at a pixel, and how it changes from one pixel to the next.
struct Attribute {
  Floats value;
  Floats per_x;
  Floats per_y;
  Floats rounding;  ///< The part of `error` that is due to floats, in clipping too.
  Floats error;
};

/// The colors at a triangle's corners, as levels.
class CornerColors {
 public:
  HWY_INLINE explicit CornerColors(const std::array<std::uint32_t, 3>& argb)
      : first_(levels(argb[0])),
        changes_{change_to(argb[1]), change_to(argb[2])},
        is_constant_(argb[1] == argb[0] && argb[2] == argb[0]) {}

 private:
  friend class Interpolator;

  static HWY_INLINE Color levels(std::uint32_t argb) {
    return unpack(splat(std::bit_cast<std::int32_t>(from_argb(argb))));
  }

  [[nodiscard]] HWY_INLINE Color change_to(std::uint32_t argb) const {
    const Color to = levels(argb);
    return {to.red_blue - first_.red_blue, to.green_alpha - first_.green_alpha};
  }

  Color first_;
  std::array<Color, 2> changes_;
  bool is_constant_;
};

/// Interpolates in perspective.
class Interpolator {
 public:
  HWY_INLINE Interpolator(const Shape& shape, const Position& position)
      : shape_(shape), position_(position) {
    const float slope = std::abs(shape.rhw.per_x) + std::abs(shape.rhw.per_y);
    const Floats rhw = position.on(shape.rhw);
    const Floats error = splat(slope * shape.position_error + shape.rhw.error +
                               std::abs(shape.rhw.per_x) * shape.clipping_error_x +
                               std::abs(shape.rhw.per_y) * shape.clipping_error_y);
    w_ = splat(1.0F) / at_least(rhw, least_divisor);
    most_w_ = splat(1.0F) / at_least(rhw - error, least_divisor);
    gradient_error_ = splat(3 * slope) * most_w_ + splat(shape.gradient_error);
  }

  [[nodiscard]] HWY_INLINE Attribute attribute(const Plane& plane, float span_error = 0) const {
    const Floats value = position_.on(plane) * w_;
    const Floats per_x = splat(plane.per_x) - value * splat(shape_.rhw.per_x);
    const Floats per_y = splat(plane.per_y) - value * splat(shape_.rhw.per_y);
    // Clipping moves a value and rhw together, so it counts as a change of position.
    const Floats clipping = hn::Abs(per_x) * splat(shape_.clipping_error_x) +
                            hn::Abs(per_y) * splat(shape_.clipping_error_y);
    const Floats rounding =
        (splat(plane.error) + hn::Abs(value) * splat(shape_.rhw.error) + clipping) * most_w_ +
        splat(span_error);
    const Floats slope = (hn::Abs(per_x) + hn::Abs(per_y)) * most_w_;
    return {value, per_x * w_, per_y * w_, rounding,
            rounding + slope * splat(shape_.position_error)};
  }

  [[nodiscard]] HWY_INLINE ColorRange color(const CornerColors& corners) const {
    const auto [r, g, b, a] = shape_.color_errors;
    const Color error{as_shorts(splat(r | b << 16)), as_shorts(splat(g | a << 16))};
    if (corners.is_constant_) {
      return {widened(exactly(corners.first_.red_blue), error.red_blue),
              widened(exactly(corners.first_.green_alpha), error.green_alpha)};
    }
    const Weight second = weight(shape_.weights[0]);
    const Weight third = weight(shape_.weights[1]);
    const auto& [to_second, to_third] = corners.changes_;
    return {weighted(corners.first_.red_blue, to_second.red_blue, second, to_third.red_blue, third,
                     error.red_blue),
            weighted(corners.first_.green_alpha, to_second.green_alpha, second,
                     to_third.green_alpha, third, error.green_alpha)};
  }

  /// How far a GPU's texture coordinates may be at any corner.
  [[nodiscard]] float uv_error() const { return shape_.uv_error; }

  /// By what share a difference taken anywhere in the pixel's 2x2 block may differ from the rates
  /// at the pixel. From 1 up, it may be anything.
  [[nodiscard]] HWY_INLINE Floats gradient_error() const { return gradient_error_; }

 private:
  /// A corner's, as factors.
  struct Weight {
    Shorts value;
    Shorts error;
    /// Where the error is too great for a factor, as along a short line, it is here in 255ths of
    /// its size, and `error` is 0.
    Shorts great_error;

    /// The error that it brings to a channel.
    [[nodiscard]] HWY_INLINE Shorts error_in(Shorts change) const {
      const Shorts great = hn::Min(times(hn::Abs(change), great_error), shorts(one_step));
      return hn::Max(times(hn::Abs(change), error), great * shorts(255));
    }
  };

  [[nodiscard]] HWY_INLINE Weight weight(const Plane& plane) const {
    const Attribute share = attribute(plane);
    const Floats inside = at_most(at_least(share.value, 0), 1);
    const Floats error = share.error + hn::Abs(share.value - inside);
    const Mask small = error < splat(1.0F);
    // The extra 1 makes up for the rounding of the product.
    const Floats great = at_most((error + splat(1.0F)) * splat(1 / 250.0F), 1);
    return {weight_factor(inside), weight_factor(hn::IfThenElseZero(small, error)),
            weight_factor(hn::IfThenZeroElse(small, great))};
  }

  [[nodiscard]] HWY_INLINE Range weighted(Shorts first, Shorts to_second, const Weight& second,
                                          Shorts to_third, const Weight& third,
                                          Shorts at_corners) const {
    const Shorts value = hn::SaturatedSub(first - minus_times(to_second, second.value),
                                          minus_times(to_third, third.value));
    const Shorts error = hn::SaturatedAdd(second.error_in(to_second), third.error_in(to_third));
    return widened(exactly(value), hn::SaturatedAdd(error, at_corners));
  }

  const Shape& shape_;
  Position position_;
  Floats w_;
  Floats most_w_;
  Floats gradient_error_;
};

}  // namespace touchstone::bounds::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
