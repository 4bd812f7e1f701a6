// All that a filter may give anywhere in a box of coordinates and levels. A part of look_up.cpp.
//
// A filter works along one axis after another: x, y, the layer or depth, and the level. Along each
// it is linear between texels, so its extremes lie at the ends of the range or on a texel.

/// Past this many texels in a level, a look-up may give anything that its format holds.
constexpr float most_texels = 400;

/// Where to filter. Lanes that do not matter have zeros.
struct Footprint {
  std::array<Range, 3> coordinates;  ///< From 0 to 1 across the texture.
  std::array<Range, 3> offsets;      ///< In texels.
  Range layer;                       ///< Of an array, a cube in an array, or a sample.
  Range level;
  TexelFilter filter = TexelFilter::nearest;
  bool mixes_levels = false;
  int face = 0;
  /// A gather's cube is seamless, though it takes one texel.
  bool crosses_edges = false;
};

/// `read` gives the texel at a whole number.
template <typename Read>
HWY_INLINE void filter_along(const TexelLoader& loader, const Range& at, bool is_linear,
                             const Read& read, Texel& result) {
  Floats index = is_linear ? round_down(at.low) : round_up(at.low - real(0.5F));
  const Floats last = is_linear ? round_up(at.high) : round_down(at.high + real(0.5F));
  std::array<Texel, 2> texels;
  read(index, result);
  const Texel* before = &result;
  for (std::size_t turn = 0; any(index < last); ++turn) {
    const Mask goes_on = index < last;
    const Range shares = clamped({at.low - index, at.high - index}, between(0, 1));
    index = hn::Min(index + real(1), last);
    Texel& next = texels[turn % 2];
    read(index, next);
    if (!is_linear) {
      loader.join(result, next);
      continue;
    }
    for (std::size_t i = 0; i < loader.channels; ++i) {
      const Range from = (*before)[i];
      const Range change{next[i].low - from.low, next[i].high - from.high};
      const Range part{from.low + hn::Min(change.low * shares.low, change.low * shares.high),
                       from.high + hn::Max(change.high * shares.low, change.high * shares.high)};
      result[i] = turn == 0 ? part : pick(goes_on, hull(result[i], part), result[i]);
    }
    before = &next;
  }
}

/// One axis of each lane's level.
struct Axis {
  Floats side;
  Address address;

  /// In texels from the first one's center. Where all are alike, it matters not how far.
  [[nodiscard]] HWY_INLINE Range locate(const Range& coordinate, const Range& offset,
                                        float texel_error) const {
    const Range scaled{coordinate.low * side, coordinate.high * side};
    const Floats error = real(texel_error) + magnitude(scaled) * real(rounding);
    const Range at =
        anything_unless(is_finite(scaled), {scaled.low + offset.low - real(0.5F) - error,
                                            scaled.high + offset.high - real(0.5F) + error});
    if (address == Address::clamp) return clamped(at, {real(0), side - real(1)});
    if (address == Address::border) return clamped(at, {real(-1), side});
    return pick(hn::And(at.high - at.low < side, magnitude(at) < real(0x1p21F)), at,
                {real(0), side});
  }

  /// The texel that stands at a whole number. It is outside the level only in a border.
  [[nodiscard]] HWY_INLINE Floats texel(Floats index) const {
    if (address == Address::clamp || address == Address::border) return index;
    const Floats period = address == Address::wrap ? side : side + side;
    index = index - period * round_down((index + real(0.5F)) / period);
    return address == Address::wrap ? index : hn::Min(index, period - real(1) - index);
  }

  [[nodiscard]] HWY_INLINE Floats inside(Floats texel) const {
    return hn::Clamp(texel, real(0), side - real(1));
  }
};

class RangeFilter {
 public:
  RangeFilter(const LookUpRun& run, TexelLoader& loader, const Footprint& footprint)
      : run_(run), view_(run.texture.low), loader_(loader), footprint_(footprint) {}

  HWY_NOINLINE void filter(Texel& result) {
    const auto level = [&](Floats index, Texel& texel) HWY_ATTR { filter_level(index, texel); };
    filter_along(loader_, footprint_.level, footprint_.mixes_levels, level, result);
  }

  /// What one lane reads at its finest level.
  TextureRead box(std::size_t lane) {
    const Floats level = footprint_.mixes_levels ? round_down(footprint_.level.low)
                                                 : round_up(footprint_.level.low - real(0.5F));
    enter_level(level);
    const auto of_lane = [&](Floats x) HWY_ATTR {
      alignas(64) std::array<float, lanes> values;
      hn::Store(x, df, values.data());
      return static_cast<int>(values[lane]);
    };
    const auto span = [&](std::size_t axis) HWY_ATTR {
      const auto texel = [&](Floats index) HWY_ATTR {
        return of_lane(axes_[axis].inside(axes_[axis].texel(index)));
      };
      const float reach = is_linear() ? 0 : 0.5F;
      const Range ends{round_down(at_[axis].low + real(reach)),
                       round_up(at_[axis].high - real(reach))};
      const auto [first, last] = std::minmax({texel(ends.low), texel(ends.high)});
      const bool repeats =
          axes_[axis].address == Address::wrap || axes_[axis].address == Address::mirror;
      const bool turns = repeats && last - first != of_lane(hn::Abs(ends.high - ends.low));
      return turns ? std::pair(0, of_lane(axes_[axis].side)) : std::pair(first, last - first + 1);
    };
    const auto [x, width] = span(0);
    const auto [y, height] = span(1);
    return {.level = of_lane(level),
            .layer = span(2).first * (is_cube() ? 6 : 1) + footprint_.face,
            .texels = {x, y, width, height}};
  }

 private:
  [[nodiscard]] bool is_linear() const { return footprint_.filter == TexelFilter::linear; }
  [[nodiscard]] bool is_cube() const { return view_.shape == TextureShape::cube; }
  [[nodiscard]] bool is_volume() const { return view_.shape == TextureShape::volume; }

  HWY_INLINE void enter_level(Floats level_number) {
    const Integers level = hn::ConvertTo(di, level_number);
    const auto halved = [&](int side) HWY_ATTR {
      return hn::ConvertTo(df, hn::Max(whole(side) >> level, whole(1)));
    };
    const program::TextureView::Level& base = view_.levels[0];
    const Sampling& sampling = run_.sampling;
    const auto address = [&](Address given) {
      if (!is_cube() || !sampling.seamless) return given;
      return footprint_.crosses_edges ? Address::border : Address::clamp;
    };
    const int layers = base.layers * view_.samples / (is_cube() ? 6 : 1);
    axes_ = {Axis{halved(base.size.width), address(sampling.address.u)},
             Axis{halved(base.size.height), address(sampling.address.v)},
             is_volume() ? Axis{halved(base.layers), sampling.address_w}
                         : Axis{real(static_cast<float>(layers)), Address::clamp}};
    // A sampler that takes the nearest texel first rounds to 1/256 of one.
    const float error = run_.latitude.texel_error + (is_linear() ? 0 : 0x1p-9F);
    at_[2] = clamped(footprint_.layer, {real(0), axes_[2].side - real(1)});
    Floats texels = real(1);
    for (std::size_t i = 0; i < 3; ++i) {
      if (i < 2 || is_volume()) {
        at_[i] = axes_[i].locate(footprint_.coordinates[i], footprint_.offsets[i], error);
      }
      texels = texels * (at_[i].high - at_[i].low + real(i < 2 ? 2 : 1));
    }
    too_many_ = texels > real(most_texels);
    first_plane_ = level * whole(base.layers);
    if (!is_volume()) return;
    alignas(64) std::array<Word, lanes> planes;
    store_row(level, planes.data());
    for (Word& plane : planes) plane = view_.levels[plane].first_plane;
    first_plane_ = load_row(planes.data());
  }

  HWY_NOINLINE void filter_level(Floats level, Texel& result) {
    enter_level(level);
    loader_.unbounded = hn::Or(loader_.unbounded, too_many_);
    for (Range& at : at_) at.high = pick(too_many_, at.low, at.high);
    const auto layer = [&](Floats index, Texel& texel) HWY_ATTR { filter_layer(index, texel); };
    filter_along(loader_, at_[2], is_linear() && is_volume(), layer, result);
  }

  HWY_NOINLINE void filter_layer(Floats index, Texel& result) {
    const Floats layer = axes_[2].texel(index);
    const Floats inside = axes_[2].inside(layer);
    outside_layers_ = inside != layer;
    plane_ = first_plane_ + hn::ConvertTo(di, inside * real(is_cube() ? 6 : 1));
    const auto row = [&](Floats y, Texel& texel) HWY_ATTR { filter_row(axes_[1].texel(y), texel); };
    filter_along(loader_, at_[1], is_linear(), row, result);
  }

  HWY_NOINLINE void filter_row(Floats y, Texel& result) {
    const auto column = [&](Floats x, Texel& texel) HWY_ATTR { read(axes_[0].texel(x), y, texel); };
    filter_along(loader_, at_[0], is_linear(), column, result);
  }

  HWY_INLINE void read(Floats x, Floats y, Texel& texel) {
    const Floats column = axes_[0].inside(x);
    const Floats row = axes_[1].inside(y);
    const Mask outside = hn::Or(hn::Or(column != x, row != y), outside_layers_);
    if (HWY_UNLIKELY(footprint_.crosses_edges && any(outside)))
      return read_across_edges(x, y, texel);
    const Integers offset =
        hn::ConvertTo(di, row) * hn::ConvertTo(di, axes_[0].side) + hn::ConvertTo(di, column);
    loader_.load({plane_ + whole(footprint_.face), offset}, outside, texel);
  }

  /// Past a corner, a GPU may mix the three texels that meet there in any way.
  HWY_NOINLINE void read_across_edges(Floats x, Floats y, Texel& texel) {
    const Floats column = axes_[0].inside(x);
    const Floats row = axes_[1].inside(y);
    const Mask corner = hn::And(column != x, row != y);
    read_on_any_face(x, y, texel);
    if (!any(corner)) return;
    Texel other;
    read_on_any_face(pick(corner, column, x), y, other);
    loader_.join(texel, other);
    read_on_any_face(pick(corner, column, x), pick(corner, row, y), other);
    loader_.join(texel, other);
  }

  HWY_NOINLINE void read_on_any_face(Floats x, Floats y, Texel& texel) {
    alignas(64) std::array<std::array<std::int32_t, lanes>, 5> rows;
    auto& [columns, lines, sides, faces, offsets] = rows;
    hn::Store(hn::ConvertTo(di, x), di, columns.data());
    hn::Store(hn::ConvertTo(di, y), di, lines.data());
    hn::Store(hn::ConvertTo(di, axes_[0].side), di, sides.data());
    for (std::size_t i = 0; i < lanes; ++i) {
      const auto found = program::across_edge({footprint_.face, columns[i], lines[i]}, sides[i]);
      faces[i] = found.face;
      offsets[i] = found.y * sides[i] + found.x;
    }
    loader_.load({plane_ + hn::Load(di, faces.data()), hn::Load(di, offsets.data())}, nowhere(),
                 texel);
  }

  const LookUpRun& run_;
  const program::TextureView& view_;
  TexelLoader& loader_;
  const Footprint& footprint_;
  // Of the level that is being read.
  std::array<Axis, 3> axes_;
  std::array<Range, 3> at_;
  Mask too_many_;
  Integers first_plane_;
  // Of the layer.
  Integers plane_;
  Mask outside_layers_;
};
