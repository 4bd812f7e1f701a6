// The range of colors that a correct filter may return from one mip level.
#if defined(TOUCHSTONE_BOUNDS_FILTERING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_BOUNDS_FILTERING_INL
#undef TOUCHSTONE_BOUNDS_FILTERING_INL
#else
#define TOUCHSTONE_BOUNDS_FILTERING_INL
#endif

#include "bounds/kernels/interpolation-inl.hpp"
#include "core/hints.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::bounds::HWY_NAMESPACE {

/// One axis of one level.
struct Axis {
  float side;
  Address address;

  /// The texel that stands at `index`, a whole number below 2^21 in size. In a border, it is -1.
  [[nodiscard]] HWY_INLINE Ints texel(Floats index) const {
    if (address == Address::border) {
      return hn::ConvertTo(di, select(index < splat(side), at_least(index, -1), splat(-1.0F)));
    }
    if (address != Address::clamp) {
      const float period = address == Address::wrap ? side : 2 * side;
      index = index - splat(period) * hn::Floor((index + splat(0.5F)) * splat(1 / period));
      if (address == Address::mirror) index = hn::Min(index, splat(period - 1) - index);
    }
    return hn::ConvertTo(di, hn::Clamp(index, hn::Zero(df), splat(side - 1)));
  }
};

/// A coordinate: u or v, or within a level a number of texels from the first one's center.
struct Spot {
  Floats at;
  Floats error;
};

/// The texels along one axis that have weight somewhere within a spot's error.
struct Footprint {
  HWY_INLINE Footprint(const Spot& spot, Mask live) {
    const Floats at = hn::IfThenElseZero(live, spot.at);
    const Floats reach = hn::IfThenElseZero(live, spot.error);
    nearest = hn::Round(at);
    const Floats offset = hn::Abs(at - nearest);
    forward = at >= nearest;
    reaches_behind = offset < reach;
    share = weight_factor(offset);
    error = weight_factor(reach);
  }

  /// The neighbor on the spot's side of the nearest texel.
  [[nodiscard]] HWY_INLINE Floats next() const { return nearest + toward_next(); }
  /// The other neighbor if the error reaches there, or else the nearest.
  [[nodiscard]] HWY_INLINE Floats behind() const {
    return nearest - hn::IfThenElseZero(reaches_behind, toward_next());
  }
  [[nodiscard]] HWY_INLINE Floats toward_next() const {
    return hn::IfThenElse(forward, splat(1.0F), splat(-1.0F));
  }

  Floats nearest;
  Shorts share;  ///< Of the next.
  Shorts error;
  Mask forward;
  Mask reaches_behind;
};

/// The texels of one row at a footprint's columns.
struct TexelRow {
  Bytes nearest;
  Bytes next;
  Bytes behind;
};

HWY_INLINE Bytes distance(Bytes a, Bytes b) {
  return hn::Or(hn::SaturatedSub(a, b), hn::SaturatedSub(b, a));
}

HWY_INLINE Bytes slope_along(const TexelRow& row) {
  return hn::Max(distance(row.nearest, row.next), distance(row.nearest, row.behind));
}

HWY_INLINE Bytes slope_between(const TexelRow& a, const TexelRow& b) {
  return hn::Max(hn::Max(distance(a.nearest, b.nearest), distance(a.next, b.next)),
                 distance(a.behind, b.behind));
}

HWY_INLINE Bytes gather(const Image& image, Ints column, Ints row) {
  const auto* pixels = reinterpret_cast<const std::int32_t*>(image.pixels().data());
  return bytes(hn::GatherIndex(di, pixels, row * splat(image.width()) + column));
}

/// One level, and the color around it if an axis has a border.
struct LevelTexels {
  [[nodiscard]] HWY_INLINE Bytes at(Ints column, Ints row) const {
    if (HWY_LIKELY(!has_border)) return gather(image, column, row);
    const IntMask outside = (column | row) < splat(0);
    const Bytes inside =
        gather(image, hn::IfThenZeroElse(outside, column), hn::IfThenZeroElse(outside, row));
    return bytes(select(outside, splat(std::bit_cast<std::int32_t>(border)), words(inside)));
  }

  const Image& image;
  bool has_border;
  Rgba8 border;
};

/// Fetches rows of texels at the columns of one footprint.
class RowReader {
 public:
  HWY_INLINE RowReader(const LevelTexels& texels, const Axis& axis, const Footprint& x, Mask live)
      : texels_(texels),
        axis_(axis),
        x_(x),
        nearest_(select(live, axis.texel(x.nearest), splat(1))) {
    is_inside_ =
        axis.address != Address::mirror && !texels.has_border &&
        hn::AllTrue(di, hn::And(nearest_ > splat(0), nearest_ < splat(texels.image.width() - 2)));
  }

  [[nodiscard]] HWY_INLINE TexelRow read(Ints row) const {
    if (!is_inside_) {
      const Bytes nearest = texels_.at(axis_.texel(x_.nearest), row);
      return {nearest, texels_.at(axis_.texel(x_.next()), row),
              any(x_.reaches_behind) ? texels_.at(axis_.texel(x_.behind()), row) : nearest};
    }
    // One load for each pixel takes all three, which is several times quicker.
    std::array<std::int32_t, lanes> first;
    store(row * splat(texels_.image.width()) + nearest_ - splat(1), first[0]);
    TOUCHSTONE_KEEP_IN_MEMORY(first);
    const Rgba8* pixels = texels_.image.pixels().data();
    const auto [left, center, right, unused] =
        load_transposed([&](int lane) { return pixels + first[lane]; });
    return {bytes(center), bytes(select(x_.forward, right, left)),
            bytes(select(x_.reaches_behind, select(x_.forward, left, right), center))};
  }

 private:
  const LevelTexels& texels_;
  const Axis& axis_;
  const Footprint& x_;
  Ints nearest_;
  bool is_inside_;  // Whether all texels lie side by side, with one more to their right.
};

class LevelReader {
 public:
  HWY_INLINE LevelReader(const Sampler& sampler, int level, TexelFilter filter)
      : texels_{sampler.levels[level],
                sampler.address.u == Address::border || sampler.address.v == Address::border,
                sampler.border},
        block_errors_(sampler.block_errors.empty() ? nullptr : &sampler.block_errors[level]),
        across_{static_cast<float>(texels_.image.width()), sampler.address.u},
        down_{static_cast<float>(texels_.image.height()), sampler.address.v},
        // A point sampler first rounds to 1/256 of a texel.
        texel_error_(sampler.tolerances.texel + (filter == TexelFilter::nearest ? 0x1p-9F : 0)) {}

  [[nodiscard]] HWY_INLINE ColorRange point(const Spot& u, const Spot& v, Mask live) const {
    return texel_hull(*this, spot(u, across_), spot(v, down_), 0.5F, live);
  }

  /// One of four parts of that: the first column or the rest, in the first row or the rest.
  [[nodiscard]] HWY_INLINE ColorRange point_part(const Spot& u, const Spot& v, Mask live,
                                                 int part) const {
    const auto narrowed = [](const Spot& whole, bool is_first) HWY_ATTR {
      const Floats half = splat(0.5F);
      const Floats first = hn::Ceil(whole.at - whole.error - half);
      if (is_first) return Spot{first, hn::Zero(df)};
      const Floats last = hn::Floor(whole.at + whole.error + half);
      const Floats second = hn::Min(first + splat(1.0F), last);
      return Spot{(second + last) * half, (last - second) * half};
    };
    return texel_hull(*this, narrowed(spot(u, across_), part % 2 == 0),
                      narrowed(spot(v, down_), part / 2 == 0), 0.5F, live);
  }

  [[nodiscard]] HWY_INLINE ColorRange bilinear(const Spot& u, const Spot& v, Mask live) const {
    const Spot x = spot(u, across_);
    const Spot y = spot(v, down_);
    const Mask narrow = hn::And(live, hn::And(x.error < splat(0.5F), y.error < splat(0.5F)));
    const ColorRange color = filtered({x, narrow}, {y, narrow}, narrow);
    const Mask wide = hn::AndNot(narrow, live);
    return HWY_LIKELY(!any(wide)) ? color : choose(wide, texel_hull(*this, x, y, 1, wide), color);
  }

 private:
  [[nodiscard]] HWY_INLINE Spot spot(const Spot& uv, const Axis& axis) const {
    const Spot spot{uv.at * splat(axis.side) - splat(0.5F),
                    uv.error * splat(axis.side) + splat(texel_error_)};
    if (axis.address == Address::wrap || axis.address == Address::mirror) return spot;
    // Beyond the last texel that differs from its neighbors, it matters not how far.
    const float margin = axis.address == Address::border ? 1 : 0;
    const Mask before = spot.at + spot.error < splat(-margin);
    const Mask after = spot.at - spot.error > splat(axis.side - 1 + margin);
    return {select(before, splat(-1 - margin), select(after, splat(axis.side + margin), spot.at)),
            hn::IfThenZeroElse(hn::Or(before, after), spot.error)};
  }

  /// The filtered texel, give or take the steepest slope nearby times the coordinates' error.
  [[nodiscard]] HWY_INLINE ColorRange filtered(const Footprint& x, const Footprint& y,
                                               Mask live) const {
    const RowReader rows(texels_, across_, x, live);
    const TexelRow nearest = rows.read(down_.texel(y.nearest));
    const TexelRow next = rows.read(down_.texel(y.next()));
    Bytes slope_x = hn::Max(slope_along(nearest), slope_along(next));
    Bytes slope_y = slope_between(nearest, next);
    if (any(y.reaches_behind)) {
      const TexelRow behind = rows.read(down_.texel(y.behind()));
      slope_x = hn::Max(slope_x, slope_along(behind));
      slope_y = hn::Max(slope_y, slope_between(nearest, behind));
    }
    const Color value =
        mix(mix(unpack(words(nearest.nearest)), unpack(words(nearest.next)), x.share),
            mix(unpack(words(next.nearest)), unpack(words(next.next)), x.share), y.share);
    const Color across = times(unpack(words(slope_x)), Color{x.error, x.error});
    const Color down = times(unpack(words(slope_y)), Color{y.error, y.error});
    Color error{hn::SaturatedAdd(across.red_blue, down.red_blue),
                hn::SaturatedAdd(across.green_alpha, down.green_alpha)};
    if (block_errors_ != nullptr) {
      const Color decoding = unpack(words(decoding_error(x, y)));
      error = {hn::SaturatedAdd(error.red_blue, decoding.red_blue),
               hn::SaturatedAdd(error.green_alpha, decoding.green_alpha)};
    }
    return {widened(exactly(value.red_blue), error.red_blue),
            widened(exactly(value.green_alpha), error.green_alpha)};
  }

  [[nodiscard]] HWY_INLINE Bytes decoding_error(Ints column, Ints row) const {
    return gather(*block_errors_, hn::ShiftRight<2>(hn::Max(column, splat(0))),
                  hn::ShiftRight<2>(hn::Max(row, splat(0))));
  }

  // The nearest texel shares a block with one of its neighbors.
  [[nodiscard]] HWY_INLINE Bytes decoding_error(const Footprint& x, const Footprint& y) const {
    Bytes error = bytes(hn::Zero(di));
    for (const Floats row : {y.next(), y.behind()}) {
      for (const Floats column : {x.next(), x.behind()}) {
        error = hn::Max(error, decoding_error(across_.texel(column), down_.texel(row)));
      }
    }
    return error;
  }

  /// The extremes of all texels whose centers lie within `radius` of where the spots may be; or any
  /// color, if those are too many to read. Copies keep the caller's values in registers.
  static HWY_NOINLINE ColorRange texel_hull(LevelReader self, Spot x, Spot y, float radius,
                                            Mask live) {
    const Floats most_error = splat(4.0F);
    const Mask known = hn::And(hn::And(live, hn::Abs(x.at) + hn::Abs(y.at) < splat(0x1p21F)),
                               hn::And(x.error < most_error, y.error < most_error));
    const auto span = [&](const Spot& spot) HWY_ATTR {
      return FloatRange{hn::IfThenElseZero(known, hn::Ceil(spot.at - spot.error - splat(radius))),
                        hn::IfThenElseZero(known, hn::Floor(spot.at + spot.error + splat(radius)))};
    };
    const FloatRange columns = span(x);
    const FloatRange rows = span(y);
    Bytes high = bytes(select(known, splat(0), splat(-1)));
    Bytes low = hn::Not(high);
    for (Floats j = rows.low; any(j <= rows.high); j = j + splat(1.0F)) {
      const Ints row = self.down_.texel(hn::Min(j, rows.high));
      for (Floats i = columns.low; any(i <= columns.high); i = i + splat(1.0F)) {
        const Ints column = self.across_.texel(hn::Min(i, columns.high));
        const Bytes texel = self.texels_.at(column, row);
        const Bytes error =
            self.block_errors_ == nullptr ? bytes(splat(0)) : self.decoding_error(column, row);
        low = hn::Min(low, hn::SaturatedSub(texel, error));
        high = hn::Max(high, hn::SaturatedAdd(texel, error));
      }
    }
    return between(unpack(words(low)), unpack(words(high)));
  }

  LevelTexels texels_;
  const Image* block_errors_;
  Axis across_;
  Axis down_;
  float texel_error_;
};

}  // namespace touchstone::bounds::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
