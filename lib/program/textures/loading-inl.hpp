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

inline bool has_one_plane(const Footprints& where) {
  return where.choice.level.is_even() && where.layer.is_even();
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
      const int first = middle - before;
      if (HWY_LIKELY(last >= 0 && static_cast<Word>(first) <= static_cast<Word>(last)))
        return first;
      return first < 0 || last < 0 ? 0 : last;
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

/// A bit for each vector of a block.
using VectorSet = std::uint64_t;
static_assert(block_lanes / lanes <= 64);

HWY_INLINE std::size_t first_lane_of(VectorSet vectors) {
  return std::countr_zero(vectors) * lanes;
}

/// Loads footprints that may lie anywhere.
class ScatteredLoads {
 public:
  HWY_INLINE ScatteredLoads(const Request& request, const Footprints& where, Corners& corners)
      : request_(request), where_(where), corners_(corners) {}

  /// Finds where their texels lie. It comes before load().
  template <int count>
  HWY_NOINLINE void locate(VectorSet vectors) {
    const std::array address{request_.address(0), request_.address(1)};
    const std::array extents{whole(request_.extent(0)), whole(request_.extent(1))};
    const bool overhangs = request_.has_border || request_.crosses_edges;
    const bool is_even = has_one_plane(where_);
    const Footprints where = where_;
    find_planes(0);
    for (; vectors != 0; vectors &= vectors - 1) {
      const std::size_t i = first_lane_of(vectors);
      const Integers width = extent_at(extents[0], where.choice.level(i));
      const Integers height = extent_at(extents[1], where.choice.level(i));
      auto x = texels_at(where.across(i), width, address[0]);
      auto y = texels_at(where.down(i), height, address[1]);
      const Integers beyond = is_even && !overhangs ? whole(0) : find_planes(i);
      if (overhangs) {
        if (note_outside(i, x, y, width, height, beyond)) overhanging_ |= vectors & -vectors;
        x = {within(x[0], width - whole(1)), within(x[1], width - whole(1))};
        y = {within(y[0], height - whole(1)), within(y[1], height - whole(1))};
      }
      const std::array rows{y[0] * width, y[1] * width};
#pragma GCC unroll 4
      for (int corner = 0; corner < count; ++corner) {
        offsets_[corner].set(i, rows[corner / 2] + x[corner % 2]);
      }
      if constexpr (count == 4) {
        const Integers left = hn::Min(x[1], hn::Min(x[0], width - whole(2)));
        offsets_[first_pair].set(i, rows[0] + left);
        offsets_[first_pair + 1].set(i, rows[1] + left);
        if (!hn::AllFalse(di, left < whole(0))) unpaired_ |= vectors & -vectors;
      }
    }
  }

  /// With `one_plane`, every lane reads the same level and layer.
  template <int count, std::size_t words, bool one_plane>
  HWY_NOINLINE void load(VectorSet vectors) const {
    const Addresses<words, one_plane> texels{*this};
    if constexpr (count == 4 && words == 1) {
      for (VectorSet left = vectors & ~unpaired_; left != 0; left &= left - 1) {
        load_pairs(texels, first_lane_of(left));
      }
      vectors &= unpaired_;
    }
    const auto pitch = hn::GetLane(extent_at(request_, 0, where_.choice.level(0))) * words;
    for (; vectors != 0; vectors &= vectors - 1) {
      const std::size_t i = first_lane_of(vectors);
      load_each<count>(texels, i);
      for (std::size_t lane = i; one_plane && words > 1 && lane < i + lanes; lane += 8) {
        fetch_ahead(texels(lane, 0), static_cast<std::ptrdiff_t>(pitch));
      }
    }
    for (VectorSet left = overhanging_; request_.crosses_edges && left != 0; left &= left - 1) {
      cross_edges(first_lane_of(left));
    }
  }

 private:
  using Two = std::array<Integers, 2>;

  /// In offsets_, after the corners: two neighbors in each of the rows, which one load gives.
  static constexpr int first_pair = 4;

  /// Gives the address of what a lane has in one of offsets_.
  template <std::size_t words, bool one_plane>
  struct Addresses {
    HWY_INLINE const std::int32_t* operator()(std::size_t lane, int which) const {
      const Word* const plane = one_plane ? first : planes[loads.planes_.values[lane]];
      return reinterpret_cast<const std::int32_t*>(plane) +
             words * static_cast<Word>(loads.offsets_[which].values[lane]);
    }

    /// Two words at each of two offsets.
    [[nodiscard]] HWY_INLINE auto halves(std::size_t i, int one, int other) const {
      return transposed([&](int lane) TOUCHSTONE_INLINED {
        const hn::Full64<std::int32_t> half;
        return hn::Combine(hn::Full128<std::int32_t>(), hn::LoadU(half, (*this)(i + lane, other)),
                           hn::LoadU(half, (*this)(i + lane, one)));
      });
    }

    const ScatteredLoads& loads;
    const Word* const* planes = loads.request_.texture.planes.data();
    const Word* first = planes[loads.planes_.values[0]];
  };

  /// Returns where the layer lies outside the level.
  HWY_INLINE Integers find_planes(std::size_t i) {
    const Integers level = where_.choice.level(i);
    const Integers layer = where_.layer(i);
    if (!request_.is(TextureShape::volume)) {
      planes_.set(i, level * whole(request_.extent(2)) + layer);
      return whole(0);
    }
    const auto first_plane = [&](std::size_t lane) {
      return request_.texture.levels[where_.choice.level.at(lane)].first_plane;
    };
    planes_.set(i, whole(first_plane(i)));
    for (std::size_t lane = i; !where_.choice.level.is_even() && lane < i + lanes; ++lane) {
      planes_.values[lane] = first_plane(lane);
    }
    const Integers inside = within(layer, extent_at(request_, 2, level) - whole(1));
    planes_.set(i, planes_(i) + inside);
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

  HWY_INLINE void put(std::size_t i, int corner, std::size_t word, Integers value) const {
    corners_.at[corner].words[word].set(i, hn::BitCast(du, value));
  }

  template <bool one_plane>
  HWY_INLINE void load_pairs(const Addresses<1, one_plane>& texels, std::size_t i) const {
    auto pairs = texels.halves(i, first_pair, first_pair + 1);
    const Integers start = offsets_[first_pair](i);
    const std::array places{offsets_[0](i) - start, offsets_[1](i) - start};
#pragma GCC unroll 4
    for (int corner = 0; corner < 4; ++corner) {
      put(i, corner, 0,
          hn::IfThenElse(places[corner % 2] == whole(0), pairs[corner & 2], pairs[corner | 1]));
    }
    // Where a row wraps around, its last texel is not in the pair.
    std::array<std::uint8_t, 8> bytes{};
    hn::StoreMaskBits(di, places[0] > whole(1), bytes.data());
    for (auto left = static_cast<unsigned>(bytes[0] | bytes[1] << 8); left != 0; left &= left - 1) {
      const std::size_t lane = i + std::countr_zero(left);
      corners_.at[0].words[0].values[lane] = *texels(lane, 0);
      corners_.at[2].words[0].values[lane] = *texels(lane, 2);
    }
  }

  template <int count, std::size_t words, bool one_plane>
  HWY_INLINE void load_each(const Addresses<words, one_plane>& texels, std::size_t i) const {
    for (int corner = 0; corner < count; corner += words == 2 ? 2 : 1) {
      if constexpr (words == 1) {
        Word* const to = corners_.at[corner].words[0].values.data();
#pragma GCC unroll 8
        for (std::size_t lane = 0; lane < lanes; ++lane) to[i + lane] = *texels(i + lane, corner);
      } else {
        const auto at = [&](int lane) TOUCHSTONE_INLINED { return texels(i + lane, corner); };
        auto loaded = words == 4 ? load_transposed(at)
                                 : texels.halves(i, corner, count == 1 ? 0 : corner + 1);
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
        const int plane = planes_.values[lane];
        const auto [face, x, y] = across_edge(
            {plane % 6, along(where_.across, number % 2), along(where_.down, number / 2)}, side);
        const Word* const from = request_.texture.planes[plane - plane % 6 + face] +
                                 words * static_cast<std::size_t>(y * side + x);
        for (std::size_t word = 0; word < words; ++word)
          corner.words[word].values[lane] = from[word];
      }
    }
  }

  Row<std::int32_t> planes_;
  std::array<Row<std::int32_t>, first_pair + 2> offsets_;  // Among the texels of the plane.
  const Request& request_;
  const Footprints& where_;
  Corners& corners_;
  VectorSet unpaired_ = 0;  // Those that read a level one texel wide.
  VectorSet overhanging_ = 0;
};

/// The end of the vectors from `first` on that read one level and layer. There may be none.
HWY_INLINE std::size_t end_of_plane(const Footprints& where, std::size_t first, std::size_t end) {
  const Varied& levels = where.choice.level;
  if (has_one_plane(where)) return end;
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
  VectorSet left = ~VectorSet{0} >> (64 - end / lanes);
  int tries = 2;  // Windows are given up after so many misses in a row.
  for (std::size_t first = 0, next = 0; words == 1 && first < end && tries > 0;
       first = std::max(next, first + lanes)) {
    next = end_of_plane(where, first, end);
    const TextureView::Level& level = texture.levels[where.choice.level.at(first)];
    const int layer = where.layer.at(first);
    if (!WindowLoads::fits_in(level.size) || layer < 0 || layer >= level.layers * texture.samples)
      continue;
    const WindowLoads window(where, texture.planes[level.first_plane + layer], level.size);
    VectorSet bit = VectorSet{1} << first / lanes;
    for (std::size_t i = first; i < next && tries > 0; i += lanes, bit <<= 1, --tries) {
      if (!window.load<count>(i, corners)) continue;
      left ^= bit;
      tries = 3;
    }
  }
  if (request.has_border) {
    for (Corner& corner : corners.at) std::fill_n(corner.outside.values.begin(), end, 0);
  }
  if (left == 0) return;
  ScatteredLoads scattered(request, where, corners);
  scattered.locate<count>(left);
  has_one_plane(where) ? scattered.load<count, words, true>(left)
                       : scattered.load<count, words, false>(left);
}

/// Loads four for each lane if it `mixes` them, and otherwise one.
inline void load_corners(const Request& request, const Footprints& where, bool mixes,
                         Corners& corners) {
  constexpr std::array<std::array<void (*)(const Request&, const Footprints&, Corners&), 3>, 2>
      loaders{{{load_corners<1, 1>, load_corners<1, 2>, load_corners<1, 4>},
               {load_corners<4, 1>, load_corners<4, 2>, load_corners<4, 4>}}};
  corners.count = mixes ? 4 : 1;
  loaders[corners.count / 4][texel_words(request.format) / 2](request, where, corners);
}
