// Loads the texels of each lane's footprint. A part of look_up_kernel.cpp.

/// One texel for each lane.
struct Corner {
  Row<std::int32_t> outside;  ///< All ones for the border. Only if there is one.
  std::array<Row<Word>, 4> words;
};

/// Top left, top right, bottom left and bottom right; or, with no linear lane, the first alone.
struct Corners {
  std::array<Corner, 4> at;
  int count;
};

/// A pass over a whole target reads it a tile at a time, which the processor does not foresee. This
/// starts to fetch the two rows that the pixels a little further down will need.
HWY_INLINE void fetch_ahead(const void* texel, std::ptrdiff_t row_words) {
  for (const int row : {5, 6}) {
    // It may be past the plane, where a pointer cannot be formed by a sum.
    const std::uintptr_t address =
        std::bit_cast<std::uintptr_t>(texel) + row * row_words * sizeof(Word);
    TOUCHSTONE_PREFETCH(std::bit_cast<const void*>(address));
  }
}

/// Neighboring pixels mostly read neighboring texels. If a vector's lie in four rows as long as the
/// vector, and clear of the edges, a few loads and shuffles fetch them all.
class WindowLoads {
 public:
  HWY_INLINE WindowLoads(const Footprints& where, const Word* plane, Size size)
      : across_(where.across),
        down_(where.down),
        plane_(plane),
        pitch_(size.width),
        last_left_(size.width - width),
        last_top_(size.height - 4),
        rows_(std::min(size.height, 4)) {}

  static bool fits_in(Size size) { return size.width >= width; }

  /// Returns whether they do lie so.
  template <int count>
  HWY_INLINE bool load(std::size_t i, Corners& corners) const {
    const auto start = [i](const Positions& positions, int before, int last) {
      const int middle = (positions.values[i] + positions.values[i + lanes - 1]) >> 9;
      return std::max(std::min(middle - before, last), 0);
    };
    const int left = start(across_, width / 2 - 1, last_left_);
    const int top = start(down_, 1, last_top_);
    const Integers x = hn::ShiftRight<8>(across_(i)) - whole(left);
    const Integers y = hn::ShiftRight<8>(down_(i)) - whole(top);
    constexpr int reach = count > 1 ? 1 : 0;
    const auto under = [](Integers value, int limit) TOUCHSTONE_INLINED {
      return hn::BitCast(du, value) < hn::Set(du, static_cast<Word>(limit));
    };
    if (!hn::AllTrue(du, hn::And(under(x, width - reach), under(y, std::min(rows_ - reach, 3)))))
      return false;

    const Word* const first = plane_ + top * pitch_ + left;
    const auto row_at = [&](int number) TOUCHSTONE_INLINED {
      return hn::LoadU(du, first + std::min(number, rows_ - 1) * pitch_);
    };
    const std::array rows{row_at(0), row_at(1), row_at(2), row_at(3)};
    fetch_ahead(first + width, pitch_);
    const auto in_first = hn::RebindMask(du, y == whole(0));
    const auto in_second = hn::RebindMask(du, y == whole(1));
    const auto load_column = [&](int side) TOUCHSTONE_INLINED {
      const auto columns = hn::IndicesFromVec(du, x + whole(side));
      const auto from = [&](int row) TOUCHSTONE_INLINED {
        const auto at = [&](int k) TOUCHSTONE_INLINED {
          return hn::TableLookupLanes(rows[row + k], columns);
        };
        return hn::IfThenElse(in_first, at(0), hn::IfThenElse(in_second, at(1), at(2)));
      };
      corners.at[side].words[0].set(i, from(0));
      if (count > 1) corners.at[2 + side].words[0].set(i, from(1));
    };
    load_column(0);
    if (count > 1) load_column(1);
    return true;
  }

 private:
  static constexpr int width = static_cast<int>(lanes);

  const Positions& across_;
  const Positions& down_;
  const Word* plane_;
  std::ptrdiff_t pitch_;
  int last_left_;
  int last_top_;
  int rows_;
};

/// Loads a vector of footprints that may lie anywhere.
class ScatteredLoads {
 public:
  HWY_INLINE ScatteredLoads(const Request& request, const Footprints& where, Corners& corners)
      : request_(request),
        where_(where),
        corners_(corners),
        planes_(request.texture.planes.data()),
        address_{request.address(0), request.address(1)},
        overhangs_(request.has_border || request.crosses_edges) {}

  /// With `one_plane`, every lane reads the same level and layer.
  template <int count, std::size_t words, bool one_plane>
  HWY_NOINLINE void load(std::size_t i) {
    const Integers level = where_.choice.level(i);
    const Integers width = extent_at(request_, 0, level);
    const Integers height = extent_at(request_, 1, level);
    auto x = texels_at(where_.across(i), width, address_[0]);
    auto y = texels_at(where_.down(i), height, address_[1]);
    const Integers beyond = find_planes(level, where_.layer(i));
    bool any_outside = false;
    if (overhangs_) {
      any_outside = note_outside(i, x, y, width, height, beyond);
      x = {within(x[0], width - whole(1)), within(x[1], width - whole(1))};
      y = {within(y[0], height - whole(1)), within(y[1], height - whole(1))};
    }
    const std::array rows{y[0] * width, y[1] * width};
    if (count != 4 || words != 1 || !load_pairs<one_plane>(i, x, rows, width)) {
#pragma GCC unroll 4
      for (int corner = 0; corner < count; ++corner) {
        hn::Store(rows[corner / 2] + x[corner % 2], di, offsets_[corner].data());
      }
      load_each<count, words, one_plane>(i);
      for (int lane = 0; one_plane && words > 1 && lane < static_cast<int>(lanes); lane += 8) {
        fetch_ahead(texel<true>(lane, 0, words), hn::GetLane(width) * std::ptrdiff_t{words});
      }
    }
    if (any_outside && request_.crosses_edges) cross_edges(i);
  }

 private:
  struct alignas(64) Lanes : std::array<std::int32_t, lanes> {};
  using Two = std::array<Integers, 2>;

  /// Returns where the layer lies outside the level.
  HWY_INLINE Integers find_planes(Integers level, Integers layer) {
    if (!request_.is(TextureShape::volume)) {
      hn::Store(level * whole(request_.extent(2)) + layer, di, plane_.data());
      return whole(0);
    }
    hn::Store(level, di, plane_.data());
    for (std::int32_t& each : plane_) each = request_.texture.levels[each].first_plane;
    const Integers inside = within(layer, extent_at(request_, 2, level) - whole(1));
    hn::Store(hn::Load(di, plane_.data()) + inside, di, plane_.data());
    return hn::VecFromMask(di, inside != layer);
  }

  HWY_INLINE bool note_outside(std::size_t i, Two x, Two y, Integers width, Integers height,
                               Integers beyond) {
    Integers any = whole(0);
#pragma GCC unroll 4
    for (int corner = 0; corner < 4; ++corner) {
      const Integers column = x[corner % 2];
      const Integers row = y[corner / 2];
      const Integers outside = beyond | hn::BroadcastSignBit(column | row) |
                               hn::VecFromMask(di, hn::Or(column == width, row == height));
      corners_.at[corner].outside.set(i, outside);
      any = any | outside;
    }
    return !hn::AllTrue(di, any == whole(0));
  }

  template <bool one_plane>
  [[nodiscard]] HWY_INLINE const std::int32_t* texel(int lane, int corner,
                                                     std::size_t words) const {
    return reinterpret_cast<const std::int32_t*>(planes_[plane_[one_plane ? 0 : lane]]) +
           words * static_cast<Word>(offsets_[corner][lane]);
  }

  /// Two words at each of two corners.
  template <bool one_plane>
  [[nodiscard]] HWY_INLINE auto load_halves(int first, int second, std::size_t words) const {
    return transposed([&](int lane) TOUCHSTONE_INLINED {
      const hn::Full64<std::int32_t> half;
      return hn::Combine(hn::Full128<std::int32_t>(),
                         hn::LoadU(half, texel<one_plane>(lane, second, words)),
                         hn::LoadU(half, texel<one_plane>(lane, first, words)));
    });
  }

  HWY_INLINE void put(std::size_t i, int corner, std::size_t word, Integers value) const {
    corners_.at[corner].words[word].set(i, hn::BitCast(du, value));
  }

  /// One load gives both texels of a row, unless they wrap around. Returns whether that will do.
  template <bool one_plane>
  HWY_INLINE bool load_pairs(std::size_t i, Two x, Two rows, Integers width) {
    const Integers left = hn::Min(hn::Min(x[0], x[1]), width - whole(2));
    if (!hn::AllFalse(di, hn::Or(hn::Max(x[0], x[1]) > left + whole(1), left < whole(0)))) {
      return false;
    }
    hn::Store(rows[0] + left, di, offsets_[0].data());
    hn::Store(rows[1] + left, di, offsets_[1].data());
    auto pairs = load_halves<one_plane>(0, 1, 1);
#pragma GCC unroll 4
    for (int corner = 0; corner < 4; ++corner) {
      put(i, corner, 0,
          hn::IfThenElse(x[corner % 2] == left, pairs[corner & 2], pairs[corner | 1]));
    }
    return true;
  }

  template <int count, std::size_t words, bool one_plane>
  HWY_INLINE void load_each(std::size_t i) const {
    for (int corner = 0; corner < count; corner += words == 2 ? 2 : 1) {
      if constexpr (words == 1) {
        Word* const to = &corners_.at[corner].words[0].values[i];
#pragma GCC unroll 8
        for (int lane = 0; lane < static_cast<int>(lanes); ++lane)
          to[lane] = *texel<one_plane>(lane, corner, 1);
      } else {
        const auto at = [&](int lane)
                            TOUCHSTONE_INLINED { return texel<one_plane>(lane, corner, words); };
        auto loaded = words == 4 ? load_transposed(at)
                                 : load_halves<one_plane>(corner, count == 1 ? 0 : corner + 1, 2);
        constexpr std::size_t filled = std::min<std::size_t>(4, count * words);
#pragma GCC unroll 4
        for (std::size_t k = 0; k < filled; ++k) {
          put(i, corner + static_cast<int>(k / words), k % words, loaded[k]);
        }
      }
    }
  }

  /// Replaces what linear lanes have loaded for the texels past a face's edge.
  HWY_NOINLINE void cross_edges(std::size_t i) const {
    const std::size_t words = texel_words(request_.format);
    for (int number = 0; number < corners_.count; ++number) {
      Corner& corner = corners_.at[number];
      for (std::size_t lane = i; lane < i + lanes; ++lane) {
        if ((corner.outside.values[lane] & where_.choice.linear.at(lane)) == 0) continue;
        const int side = request_.texture.levels[where_.choice.level.at(lane)].size.width;
        const auto along = [&](const Positions& positions, int step) {
          return std::clamp((positions.values[lane] >> 8) + step, -1, side);
        };
        const int plane = plane_[lane - i];
        const auto [face, x, y] = across_edge(
            {plane % 6, along(where_.across, number % 2), along(where_.down, number / 2)}, side);
        const Word* const from =
            planes_[plane - plane % 6 + face] + words * static_cast<std::size_t>(y * side + x);
        for (std::size_t word = 0; word < words; ++word)
          corner.words[word].values[lane] = from[word];
      }
    }
  }

  Lanes plane_;
  std::array<Lanes, 4> offsets_;  // Among the texels of the plane.
  const Request& request_;
  const Footprints& where_;
  Corners& corners_;
  const Word* const* planes_;
  std::array<Address, 2> address_;
  bool overhangs_;
};

/// The end of the vectors from `first` on that read one level and layer. There may be none.
HWY_INLINE std::size_t end_of_plane(const Footprints& where, std::size_t first, std::size_t end) {
  const Varied& levels = where.choice.level;
  if (levels.is_even() && where.layer.is_even()) return end;
  const Integers level = whole(levels.at(first));
  const Integers layer = whole(where.layer.at(first));
  while (first < end &&
         hn::AllTrue(di, ((levels(first) ^ level) | (where.layer(first) ^ layer)) == whole(0))) {
    first += lanes;
  }
  return first;
}

template <int count, std::size_t words>
void load_corners(const Request& request, const Footprints& where, Corners& corners) {
  const TextureView& texture = request.texture;
  const std::size_t end = request.block.count;
  static_assert(block_lanes / lanes <= 64);
  std::uint64_t left = ~std::uint64_t{0} >> (64 - end / lanes);  // A bit for each vector.
  for (std::size_t first = 0, next = 0; words == 1 && first < end;
       first = std::max(next, first + lanes)) {
    next = end_of_plane(where, first, end);
    const TextureView::Level& level = texture.levels[where.choice.level.at(first)];
    const int layer = where.layer.at(first);
    if (!WindowLoads::fits_in(level.size) || layer < 0 || layer >= level.layers * texture.samples)
      continue;
    const WindowLoads window(where, texture.planes[level.first_plane + layer], level.size);
    std::uint64_t bit = std::uint64_t{1} << first / lanes;
    for (std::size_t i = first; i < next; i += lanes, bit <<= 1) {
      if (window.load<count>(i, corners)) left ^= bit;
    }
  }
  if (request.has_border) {
    for (Corner& corner : corners.at) std::fill_n(corner.outside.values.begin(), end, 0);
  }
  ScatteredLoads scattered(request, where, corners);
  const bool is_even = where.choice.level.is_even() && where.layer.is_even();
  const auto load = is_even ? &ScatteredLoads::load<count, words, true>
                            : &ScatteredLoads::load<count, words, false>;
  for (; left != 0; left &= left - 1) (scattered.*load)(std::countr_zero(left) * lanes);
}

inline void load_corners(const Request& request, const Footprints& where, Corners& corners) {
  constexpr std::array<std::array<void (*)(const Request&, const Footprints&, Corners&), 3>, 2>
      loaders{{{load_corners<1, 1>, load_corners<1, 2>, load_corners<1, 4>},
               {load_corners<4, 1>, load_corners<4, 2>, load_corners<4, 4>}}};
  corners.count = where.choice.any_linear ? 4 : 1;
  loaders[corners.count / 4][texel_words(request.format) / 2](request, where, corners);
}
