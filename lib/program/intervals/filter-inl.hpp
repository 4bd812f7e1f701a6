// All that a filter may give anywhere in a box of coordinates and levels. A part of look_up.cpp.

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
    const Floats level = reached(footprint_.level, footprint_.mixes_levels).low;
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
      const Range ends = reached(axes_[axis].at, is_linear() && (axis < 2 || is_volume()));
      const auto [first, last] = std::minmax({texel(ends.low), texel(ends.high)});
      const bool turns =
          axes_[axis].repeats() && last - first != of_lane(hn::Abs(ends.high - ends.low));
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
    axes_[2].at = clamped(footprint_.layer, {real(0), axes_[2].side - real(1)});
    Floats texels = real(1);
    for (std::size_t i = 0; i < 3; ++i) {
      Axis& axis = axes_[i];
      if (i < 2 || is_volume())
        axis.locate(footprint_.coordinates[i], footprint_.offsets[i], error);
      texels = texels * (axis.at.high - axis.at.low + real(i < 2 ? 2 : 1));
    }
    too_many_ = texels > real(run_.most_texels);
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
    for (Axis& axis : axes_) axis.at.high = pick(too_many_, axis.at.low, axis.at.high);
    const auto layer = [&](Floats index, Texel& texel) HWY_ATTR { filter_layer(index, texel); };
    filter_along(loader_, axes_[2].at, is_linear() && is_volume(), layer, result);
  }

  HWY_NOINLINE void filter_layer(Floats index, Texel& result) {
    const Floats layer = axes_[2].texel(index);
    const Floats inside = axes_[2].inside(layer);
    outside_layers_ = inside != layer;
    plane_ = first_plane_ + hn::ConvertTo(di, inside * real(is_cube() ? 6 : 1));
    if (loader_.is_plain() && !any(outside_layers_) && filter_few(result)) return;
    const auto row = [&](Floats y, Texel& texel) HWY_ATTR { filter_row(axes_[1].texel(y), texel); };
    filter_along(loader_, axes_[1].at, is_linear(), row, result);
  }

  /// The same results, several times sooner. False if there are too many texels, or a border.
  HWY_INLINE bool filter_few(Texel& result) const {
    const ShortFilter across(loader_, axes_[0], is_linear());
    const ShortFilter down(loader_, axes_[1], is_linear());
    if (!across.fits || !down.fits) return false;
    std::array<std::array<TexelWords, 3>, 3> square;
    const Integers width = hn::ConvertTo(di, axes_[0].side);
    for (std::size_t y = 0; y < down.count; ++y) {
      for (std::size_t x = 0; x < across.count; ++x) {
        loader_.load_words(
            {plane_ + whole(footprint_.face), down.texels[y] * width + across.texels[x]},
            square[y][x]);
      }
    }
    loader_.for_each_channel([&](std::size_t channel, const auto& decode) HWY_ATTR {
      result[channel] = down([&](std::size_t y) TOUCHSTONE_INLINED {
        return across([&](std::size_t x) TOUCHSTONE_INLINED { return decode(square[y][x]); });
      });
    });
    return true;
  }

  HWY_NOINLINE void filter_row(Floats y, Texel& result) {
    const auto column = [&](Floats x, Texel& texel) HWY_ATTR { read(axes_[0].texel(x), y, texel); };
    filter_along(loader_, axes_[0].at, is_linear(), column, result);
  }

  HWY_INLINE void read(Floats x, Floats y, Texel& texel) {
    const Floats column = axes_[0].inside(x);
    const Floats row = axes_[1].inside(y);
    const Mask outside = hn::Or(hn::Or(column != x, row != y), outside_layers_);
    if (HWY_UNLIKELY(footprint_.crosses_edges && any(outside)))
      return read_across_edges(x, y, texel);
    const Integers offset =
        hn::ConvertTo(di, row) * hn::ConvertTo(di, axes_[0].side) + hn::ConvertTo(di, column);
    const TexelPlace place{plane_ + whole(footprint_.face), offset};
    if (!loader_.is_plain() || any(outside)) return loader_.load(place, outside, texel);
    TexelWords words;
    loader_.load_words(place, words);
    loader_.for_each_channel([&](std::size_t channel, const auto& decode)
                                 TOUCHSTONE_INLINED { texel[channel] = decode(words); });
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
  std::array<Axis, 3> axes_{Axis{real(1), Address::clamp}, Axis{real(1), Address::clamp},
                            Axis{real(1), Address::clamp}};
  Mask too_many_;
  Integers first_plane_;
  // Of the layer.
  Integers plane_;
  Mask outside_layers_;
};
